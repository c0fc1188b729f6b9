# Rows on mp-spdz need MP_SPDZ_HOME.
name: benchmark-spdz
description: The figures for SPDZ's preprocessing in docs/performance.md
testbed: local
repetitions: 1
experiments:
  # Covert speed and bytes. The default c = 20 follows.
  - {protocol: spdz, backend: rust, security: covert, covert: 5, bits: 64, count: 2^18}
  - {protocol: spdz, backend: mp-spdz, security: covert, covert: 5, bits: 64, count: 2^14}
  - {protocol: spdz, backend: rust, security: covert, covert: 20, bits: 64, count: 2^16}
  # Active speed and memory, from the paper's batches of 12 ciphertexts up.
  - {protocol: spdz, backend: rust, security: active, covert: 2, count: 2^15, commit_batch: 12}
  - {protocol: spdz, backend: rust, security: active, covert: 2, count: 2^19, commit_batch: 192}
  - {protocol: spdz, backend: mp-spdz, security: active, bits: 64, count: 2^14}
