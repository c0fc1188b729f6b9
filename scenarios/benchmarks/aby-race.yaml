# Needs ABY_ROOT. Every run must pass the verifier.
name: benchmark-aby-race
description: Many small runs, in which a stock ABY on its own often gives wrong products
testbed: local
repetitions: 250
experiments:
  - {protocol: triple-ot, backend: aby, preset: paper, bits: [8, 16, 32, 64], count: 1000}
