contract: 1
name: seal
summary: Microsoft SEAL's ring arithmetic, and its BFV API under the paper preset
build:
  command: [cargo, build, --release, --locked, --target-dir, "{target}"]
  keep: [release/weir-seal]
  sources: [., ../core, ../../Cargo.toml, ../../Cargo.lock]
  programs: [cargo, cmake, c++]
command: ["{build}/release/weir-seal"]
samples:
  [triples, authenticated-triples, authenticated-squares, authenticated-bits, input-masks,
   authenticated-tuples]
include: [../core/protocols/*/protocols.yaml]
