name: paper-covert-spdz
description: Damgård, Keller, Larraia, Pastro, Scholl and Smart (ESORICS 2013), Tables 1 to 3.
repetitions: 2
experiments:
  # Table 1. Each party has a machine in the paper, and each thread a core in the simulator.
  - &covert
    protocol: spdz
    backend: rust
    testbed: simulated
    network: &lan {bandwidth: 1 Gbit/s, rtt: 0.27 ms}
    preset: [paper, default]
    security: covert
    covert: [5, 10, 20]
    bits: 64
    count: 1 # one batch
  - {<<: *covert, preset: paper, bits: 32, parties: [2, 3]}
  - {<<: *covert, covert: 5, bits: 128, repetitions: 1}
  - {<<: *covert, covert: 5, parties: 3}
  - &tuples {<<: *covert, covert: 5, tuples: all, count: 100000, threads: 4, repetitions: 1}
  - {<<: *tuples, preset: paper, bits: 32}
  # Table 2, which leaves out key generation.
  - &active {<<: *covert, security: active, covert: 2, preset: paper, bits: [32, 64]}
  - {<<: *active, bits: 32, parties: 3}
  - {<<: *active, bits: 64, preset: default, count: 2^16}
  - &larger-batch {<<: *active, bits: 32, commit_batch: 120, count: 81920}
  # Table 3.
  - &online
    protocol: online
    backend: rust
    testbed: emulated
    network: *lan
    preprocessing: spdz
    security: covert
    covert: 2
    preset: [paper, default]
    width: 50
    threads: [1, 4]
    count: 16000
  - &sequential {<<: *online, width: 1, threads: 1, count: 1000}
  - {<<: *online, preset: paper, threads: 1, parties: 3}
  - {<<: *sequential, preset: paper, parties: 3}
  - {<<: *online, preset: paper, threads: 1, bits: 128}

full:
  repetitions: 3
  experiments:
    - &grid {<<: *covert, parties: [2, 3], bits: [64, 128], count: 100000}
    - &narrow {<<: *grid, preset: paper, bits: 32}
    - {<<: *grid, tuples: all, threads: 4}
    - {<<: *narrow, tuples: all, threads: 4}
    - {<<: *grid, security: active, covert: 2}
    - {<<: *narrow, security: active, covert: 2}
    - {<<: *grid, security: active, covert: 2, tuples: all, threads: 4}
    - {<<: *narrow, security: active, covert: 2, tuples: all, threads: 4}
    - {<<: *larger-batch, bits: [32, 64], count: 163840}
    - {<<: *online, parties: [2, 3], bits: [64, 128], count: 200000}
    - {<<: *online, parties: [2, 3], bits: 32, preset: paper, count: 200000}
    - {<<: *sequential, parties: [2, 3], bits: [64, 128], count: 10000}
    - {<<: *sequential, parties: [2, 3], bits: 32, preset: paper, count: 10000}
