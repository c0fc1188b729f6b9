contract: 1
name: example
summary: The protocol of the Rust tutorial
build:
  command: [cargo, build, --release, --locked, --target-dir, "{target}"]
  keep: [release/weir-example]
  sources: [., ../../backends/core, ../../Cargo.toml, ../../Cargo.lock]
  programs: [cargo]
command: ["{build}/release/weir-example"]
include: [protocols.yaml]
