name: benchmark-multipars
description: The figures for Multipars and the interpolation packing in docs/performance.md
testbed: local
repetitions: 3
experiments:
  # Time, traffic and memory with U = 4V, over 100 ciphertexts (96 where U is 12).
  - {protocol: multipars, backend: rust, bits: [64, 128], count: 2184500}
  - {protocol: multipars, backend: rust, bits: 32, mac_bits: 46, count: 2184500}
  - {protocol: multipars, backend: rust, preset: paper, bits: 32, count: 2097120}
  - {protocol: spdz2k, backend: [rust, mp-spdz], bits: 64, count: 2^17}
  # A small count.
  - {protocol: multipars, backend: rust, bits: 64, count: 1000}
  # The paper's Table 2b.
  - protocol: multipars
    backend: rust
    preset: paper
    keygen: dealer
    bits: 64
    count: 436900
    modulus_switching: [true, false]
    rejection_sampling: [true, false]
  # Case I against Case II of Rathee, Schneider and Shukla.
  - protocol: triple-rlwe
    backend: rust
    packing: [slots, interpolation]
    bits: [1, 4, 8, 15, 16, 32, 64]
    count: 2^20
