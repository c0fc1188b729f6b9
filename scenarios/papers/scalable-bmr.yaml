name: paper-scalable-bmr
description: Ben-Efraim, Lindell and Omri (Asiacrypt 2017), section 6 and Figures 1 and 8.
# As in the paper, one core evaluates a circuit, and nothing is sent.
testbed: local
repetitions: 3
experiments:
  - &ddh
    protocol: bmr-ddh
    backend: rust
    offline: dealer
    evaluators: one
    preset: paper
    parties: 1000
    circuit: and:10000
    variant: [short-160, short-256, short-500]
  - {<<: *ddh, variant: [random-oracle, precomputed], circuit: "and:1000"}
  - &primes {<<: *ddh, variant: short-256, group_bits: [1536, 2048, 3072]}
  - {<<: *ddh, variant: short-256, preset: default}
  - &pair {<<: *ddh, variant: short-256, parties: 2}
  - &ring
    protocol: bmr-rlwe
    backend: rust
    offline: dealer
    evaluators: one
    preset: [paper, default]
    parties: [2, 300]
    circuit: and:10000
  - &bmr {<<: *ring, protocol: bmr, parties: [10, 25, 50, 100, 125, 175], circuit: "and:5000"}
  - {<<: *bmr, parties: [400, 450, 1000], circuit: "and:300"}

full:
  repetitions: 5
  experiments:
    - <<: *ddh
      variant: [random-oracle, precomputed, short-160, short-256, short-500]
      circuit: &whole and:100000
    - {<<: *primes, circuit: *whole}
    - {<<: *pair, preset: [paper, default], circuit: *whole}
    - {<<: *ddh, preset: default, variant: [short-256, short-500], circuit: *whole}
    - {<<: *ddh, preset: default, variant: [random-oracle, precomputed], circuit: "and:1000"}
    - {<<: *ring, circuit: *whole}
    - {<<: *bmr, parties: [2, 10, 25, 50, 75, 100, 125, 150, 175, 200], circuit: *whole}
    - {<<: *bmr, parties: [300, 350, 400, 450, 700, 1000], circuit: "and:10000"}
