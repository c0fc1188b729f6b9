contract: 1
name: rust
summary: Weir's own engines, on AVX-512, AVX2 or scalar code
build:
  command: [cargo, build, --release, --locked, --target-dir, "{target}"]
  keep: [release/weir-rust]
  sources: [., ../core, ../../Cargo.toml, ../../Cargo.lock]
  programs: [cargo, cc]
command: ["{build}/release/weir-rust"]
samples:
  [triples, authenticated-triples, authenticated-squares, authenticated-bits, input-masks,
   authenticated-tuples]
include: [../core/protocols/*/protocols.yaml]
