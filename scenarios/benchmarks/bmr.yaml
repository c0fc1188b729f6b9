name: benchmark-bmr
description: >
  Time and memory of garbled circuits; memory is against `garbled_bytes` in run.json.
  `cargo bench -p weir-bmr` sets a gate against its primitive, and finds the crossovers.
testbed: local
repetitions: 1
experiments:
  # One evaluator, from few parties to many.
  - &evaluator
    protocol: bmr
    circuit: and:100000
    offline: dealer
    evaluators: one
    parties: [2, 50, 100]
  - {<<: *evaluator, protocol: bmr-rlwe, preset: paper, parties: [2, 1000], sized_for: 1000}
  - {<<: *evaluator, protocol: bmr-ddh, preset: paper, parties: [2, 1000], variant: short-160}
  # The default parameters, on two threads.
  - {<<: *evaluator, protocol: [bmr-ddh, bmr-rlwe], parties: 1000, threads: 2}
  # Garbling among the parties.
  - {protocol: bmr, circuit: and:100000, offline: [ot, bgw], parties: 3}
  - {protocol: [bmr-ddh, bmr-rlwe], circuit: and:1000, offline: ot, parties: 2}
  - {protocol: [bmr-ddh, bmr-rlwe], circuit: and:1000, offline: bgw, parties: 3}
