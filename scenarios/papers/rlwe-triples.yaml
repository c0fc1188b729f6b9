name: paper-rlwe-triples
description: Rathee, Schneider and Shukla (CANS 2019), Tables 1 to 5 and Figures 4 to 6.
# The paper gives each party 16 cores, and the simulator gives each thread one.
testbed: simulated
repetitions: 3
experiments:
  - &tables
    protocol: [triple-rlwe, triple-ot]
    backend: rust
    preset: [paper, default]
    network: [lan10, lan1, wan]
    bits: [8, 16, 32, 64]
    count: 2^18
    threads: 2
  - {<<: *tables, count: 2^15, repetitions: 2}
  - {<<: *tables, count: 2^16, bits: [8, 64], repetitions: 1}
  - {<<: *tables, preset: paper, bits: 64, threads: 8, repetitions: 1}
  - {<<: *tables, preset: paper, bits: 64, threads: 32, repetitions: 2}
  # Measurements to hold the simulator against.
  - &measured {<<: *tables, testbed: emulated, network: lan1, preset: paper, bits: 64, repetitions: 1}
  - {<<: *measured, network: wan, count: 2^15}

full:
  experiments:
    - <<: *tables
      count: [2^15, 2^16, 2^17, 2^18, 2^19, 2^20, 2^21, 2^22]
      threads: [2, 8, 32]
    - {<<: *tables, testbed: emulated, network: [lan1, wan], count: 2^20}
