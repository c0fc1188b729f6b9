name: benchmark-triples
description: The figures for passive triples in docs/performance.md
testbed: local
repetitions: 3
experiments:
  # CPU time and bytes, against the paper's protocol on SEAL.
  - {protocol: triple-rlwe, backend: seal, preset: paper, bits: 64, count: 2^20}
  - {protocol: triple-rlwe, backend: rust, bits: [8, 16, 32, 64], count: 2^20}
  - {protocol: triple-ot, backend: rust, bits: 64, count: 2^20}
  # Memory.
  - {protocol: [triple-rlwe, triple-ot], backend: rust, bits: 64, count: 2^24}
  # Time against the link's floor.
  - protocol: [triple-rlwe, triple-ot]
    backend: rust
    testbed: emulated
    network: wan
    bits: 64
    count: 2^20
