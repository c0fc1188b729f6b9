# Rows on aby need ABY_ROOT.
name: benchmark-small
description: What a small count costs, setup included, on every native backend
testbed: local
repetitions: 1
experiments:
  - &small
    protocol: [triple-rlwe, triple-ot, ole-sk, ole-pk, ole-ahe, multipars, spdz2k, spdz]
    backend: [rust, seal, aby]
    count: [1, 1000]
  - {<<: *small, protocol: [ole-sk, ole-pk, ole-ahe], backend: rust, security: active}
  - {<<: *small, protocol: spdz, backend: rust, security: covert}
  - {<<: *small, protocol: online, preprocessing: triple-rlwe}
  - {<<: *small, protocol: [triple-paillier, triple-dgk], backend: rust}
  - {<<: *small, protocol: [triple-paillier, triple-dgk], backend: [seal, aby], count: 1}
  - {protocol: [bmr, bmr-ddh, bmr-rlwe], backend: [rust, seal, aby], circuit: "and:1"}
  - {protocol: [bmr, bmr-ddh, bmr-rlwe], circuit: "and:1000"}
