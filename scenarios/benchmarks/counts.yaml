name: benchmark-counts
description: Ten times the count should take at most 11 times the time, and no more memory
testbed: local
repetitions: 1
experiments:
  - &fast {protocol: [triple-rlwe, triple-ot, ole-sk, ole-pk, ole-ahe], bits: 61, count: [1e6, 1e7]}
  - {protocol: online, preprocessing: triple-rlwe, width: 1000, count: [1e6, 1e7]}
  - {protocol: bmr, circuit: ["and:1e5", "and:1e6"]}
  - {protocol: spdz, security: covert, covert: 5, count: [1e5, 1e6]}
  - {protocol: spdz2k, count: [2e4, 2e5]}
  - {protocol: [triple-paillier, triple-dgk], count: [200, 2000]}
full:
  experiments:
    - *fast
    - {protocol: online, preprocessing: triple-rlwe, width: 1000, count: [1e6, 1e7]}
    - {protocol: [multipars, spdz2k, spdz], count: [1e6, 1e7]}
    - {protocol: spdz, security: covert, covert: 5, count: [1e6, 1e7]}
    - {protocol: [ole-sk, ole-pk, ole-ahe], security: active, count: [1e6, 1e7]}
    - {protocol: bmr, circuit: ["and:1e6", "and:1e7"]}
