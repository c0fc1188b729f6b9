build:
  command: [cargo, build, --release, --locked, --package, weir-delay-line, --target-dir, "{target}"]
  keep: [release/weir-delay-line]
  sources: [.]
  programs: [cargo]
command: ["{build}/release/weir-delay-line"]
