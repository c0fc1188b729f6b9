# Parties beyond the cores wait for each other, so compare CPU time.
name: benchmark-parties
description: CPU time for each party and peer, and what a second thread costs
testbed: local
repetitions: 1
experiments:
  - {protocol: triple-rlwe, bits: 37, count: 2^17, parties: &parties [2, 5, 16]}
  - {protocol: triple-ot, bits: 37, count: 2^15, parties: *parties}
  - {protocol: spdz2k, bits: 37, count: 2^10, parties: *parties}
  - {protocol: multipars, bits: 37, count: 1000, parties: [2, 5]}
  - {protocol: spdz, security: covert, covert: 5, count: 2^14, parties: *parties}
  - {protocol: bmr, circuit: "and:5000", parties: *parties}
  - {protocol: [triple-rlwe, triple-ot, ole-sk], bits: 37, count: 2^20, threads: [1, 2]}
  - {protocol: [spdz2k, multipars], bits: 37, count: 2^16, threads: [1, 2]}
  - {protocol: spdz, security: covert, covert: 5, count: 2^17, threads: [1, 2]}
