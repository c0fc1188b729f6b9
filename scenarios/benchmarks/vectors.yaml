# Run it once for each level, then report on the folders together:
#     WEIR_SIMD=avx2 ./weir run scenarios/benchmarks/vectors.yaml --out results/avx2
name: benchmark-vectors
description: One protocol for each family of kernels, to compare sets of vector instructions
testbed: local
repetitions: 1
experiments:
  - {protocol: [triple-rlwe, triple-ot, ole-sk], count: 2^19}
  - {protocol: [multipars, spdz2k], count: 2^14}
  - {protocol: spdz, security: covert, covert: 5, count: 2^16}
  - {protocol: triple-paillier, count: 500}
  - {protocol: [bmr, bmr-rlwe], circuit: "and:20000", offline: dealer, parties: 50}
