# Rows on mp-spdz need MP_SPDZ_HOME.
name: benchmark-multipars
description: The figures for Multipars and SPDZ2k in docs/performance.md
testbed: local
repetitions: 2
experiments:
  # U = 4V, so a proof covers 16 ciphertexts of 32,768 triples, or 12 of 21,845 for the paper's s = 32.
  - {protocol: multipars, backend: rust, bits: 64, count: 2^20}
  - {protocol: multipars, backend: rust, bits: 128, count: 2^19, repetitions: 1}
  - {protocol: multipars, backend: rust, preset: paper, bits: 32, count: 262140, repetitions: 1}
  - {protocol: spdz2k, backend: [rust, mp-spdz], bits: 64, count: 2^16}
