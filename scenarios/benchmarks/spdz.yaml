# Rows on mp-spdz need MP_SPDZ_HOME.
name: benchmark-spdz
description: The figures for SPDZ's preprocessing in docs/performance.md
testbed: local
repetitions: 1
experiments:
  # Covert speed and bytes.
  - {protocol: spdz, backend: rust, security: covert, covert: 5, bits: 64, count: 2^18}
  - {protocol: spdz, backend: mp-spdz, security: covert, covert: 5, bits: 64, count: 2^14}
  # Active speed and memory: the paper's batches of 12 ciphertexts, and one of 96.
  - {protocol: spdz, backend: rust, security: active, covert: 2, count: 2^15, commit_batch: 12}
  - {protocol: spdz, backend: rust, security: active, covert: 2, count: 2^18}
  - {protocol: spdz, backend: mp-spdz, security: active, bits: 64, count: 2^14}
