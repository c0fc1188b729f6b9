# Rows on aby and mp-spdz need ABY_ROOT and MP_SPDZ_HOME.
name: benchmark-peers
description: Weir beside the best outside programs
testbed: local
channel: plain # SPU and MP-SPDZ pay nothing for TLS
repetitions: 3
experiments:
  - {protocol: triple-rlwe, backend: [rust, seal, spu], bits: 64, count: 2^20}
  - {protocol: triple-ot, backend: rust, bits: 64, count: 2^18}
  - {protocol: triple-ot, backend: mp-spdz, bits: 64, count: 2^18}
  - {protocol: triple-ot, backend: aby, preset: paper, bits: 64, count: 2^18}
  - {protocol: [triple-paillier, triple-dgk], backend: [rust, aby], key_bits: 2048, count: 384}
