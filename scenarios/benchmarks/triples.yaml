name: benchmark-triples
description: The figures for passive triples in docs/performance.md
testbed: local
repetitions: 3
experiments:
  # CPU time and bytes, against the paper's protocol on SEAL.
  - {protocol: triple-rlwe, backend: seal, preset: paper, bits: 64, count: 2^20}
  - {protocol: triple-rlwe, backend: rust, bits: [8, 16, 32, 64], count: 2^20}
  - {protocol: triple-ot, backend: rust, bits: 64, count: 2^20}
  # The paper's Case I, against Case II.
  - {protocol: triple-rlwe, packing: [slots, interpolation], bits: [1, 4, 8, 15, 16], count: 2^20}
  # Memory.
  - &once {protocol: [triple-rlwe, triple-ot], backend: rust, bits: 64, count: 2^24, repetitions: 1}
  # Time against the link's floor.
  - {<<: *once, testbed: emulated, network: wan, count: 2^20}
