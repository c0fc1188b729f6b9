contract: 1
name: aby
summary: The OT extension, Paillier and DGK of your installation of ABY
build:
  command: [cargo, build, --release, --locked, --target-dir, "{target}"]
  keep: [release/weir-aby]
  sources: [., ../core, ../../Cargo.toml, ../../Cargo.lock]
  programs: [cargo, c++]
  environment:
    ABY_ROOT: install ABY, and set this to the prefix that holds its include and lib folders
command: ["{build}/release/weir-aby"]
samples:
  [triples, authenticated-triples, authenticated-squares, authenticated-bits, input-masks,
   authenticated-tuples]
include: [../core/protocols/*/protocols.yaml]
