# Regenerates the cost models that `./weir advise` falls back on:
#     ./weir run scenarios/cost-models.yaml
#     ./weir models results/cost-models results/reference/costs.csv
# One width of each protocol runs at several sizes, and lends its shape to the other widths.
# A count of 1 shows the smallest batch. A trace serves every network, so the network is idle here.
name: cost-models
testbed: simulated
extrapolate: no
repetitions: 1
experiments:
  - {protocol: triple-rlwe, packing: [slots, interpolation], parties: [2, 3, 5], count: [1, 2^17]}
  - {protocol: triple-rlwe, packing: [slots, interpolation], count: 2^21}
  - {protocol: triple-rlwe, packing: [slots, interpolation], bits: [1, 8, 16, 32], count: [1, 2^18]}
  - {protocol: triple-ot, parties: [2, 3, 5], count: [1, 2^15]}
  - {protocol: triple-ot, count: 2^19}
  - {protocol: triple-ot, bits: [1, 8, 16, 32], count: [1, 2^18]}
  - {protocol: [triple-paillier, triple-dgk], parties: [2, 3], count: [1, 200]}
  - {protocol: [triple-paillier, triple-dgk], bits: [8, 32], count: 200}

  - {protocol: [ole-sk, ole-pk, ole-ahe], bits: [32, 64, 128], count: [1, 2^19]}
  - {protocol: [ole-sk, ole-pk, ole-ahe], security: active, bits: [64, 128], count: [1, 2^19]}

  - {protocol: spdz2k, parties: [2, 3, 4], count: [1, 2^12]}
  - {protocol: spdz2k, count: 2^15}
  - {protocol: spdz2k, bits: [32, 128], count: [1, 2^13]}
  - {protocol: multipars, count: [1, 100000, 2^19]}
  - {protocol: multipars, parties: 3, count: 1}
  - {protocol: multipars, bits: [32, 128], count: 1}

  - {protocol: spdz, security: covert, count: [1, 50000]}
  - {protocol: spdz, security: covert, parties: 3, count: 1}
  - {protocol: spdz, security: covert, bits: 128, count: 1}

  # The larger count spans several of the preprocessing's batches.
  - {protocol: online, preprocessing: triple-rlwe, parties: [2, 3], count: [50, 2^17]}
  - {protocol: online, preprocessing: [triple-ot, spdz2k], parties: [2, 3], count: [50, 10000]}
  - {protocol: online, preprocessing: multipars, count: [50, 50000]}
  - {protocol: online, preprocessing: multipars, parties: 3, count: 50}
  - {protocol: online, preprocessing: spdz, security: covert, count: [50, 50000]}
  - {protocol: online, preprocessing: spdz, security: covert, parties: 3, count: 50}

  - {protocol: bmr, offline: ot, parties: [2, 3, 4, 6], circuit: ["and:100", "and:20000"]}
  - {protocol: bmr, offline: bgw, parties: [3, 5, 7, 9], circuit: ["and:100", "and:5000"]}
  - {protocol: bmr-rlwe, offline: ot, parties: [2, 3, 4], circuit: ["and:10", "and:100"]}
  - {protocol: bmr-rlwe, offline: bgw, parties: [3, 5, 7], circuit: ["and:10", "and:100"]}
  - {protocol: bmr-ddh, offline: ot, parties: [2, 3, 4, 5], circuit: ["and:4", "and:16"]}
  - {protocol: bmr-ddh, offline: bgw, parties: [3, 5, 7, 9], circuit: ["and:4", "and:16"]}
