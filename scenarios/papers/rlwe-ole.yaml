name: paper-rlwe-ole
description: Baum, Escudero, Pedrouzo-Ulloa, Scholl and Troncoso-Pastoriza (SCN 2020), Tables 1 to 4.
repetitions: 3
experiments:
  # Tables 2 to 4. Few machines can emulate 10 Gbit/s.
  - &times
    protocol: ole-sk
    backend: rust
    preset: [paper, default]
    testbed: simulated
    network: lan10
    bits: [60, 120]
    count: 2^21
  - {<<: *times, protocol: ole-ahe, repetitions: 2}
  - {<<: *times, protocol: ole-pk, count: 2^18}
  - &links
    <<: *times
    testbed: emulated
    network: [lan1, {bandwidth: 600 Mbit/s, rtt: 0.5 ms}]
    repetitions: 2
  # Table 1. Proofs need the paper's count to pay off.
  - &bytes
    protocol: [ole-sk, ole-pk, ole-ahe]
    backend: rust
    testbed: local
    bits: [64, 128]
    count: 2^19
    repetitions: 1
  - {<<: *bytes, security: active, count: 2^21}
  - &active-paper
    <<: *bytes
    protocol: [ole-sk, ole-ahe]
    preset: paper
    security: active
    bits: [60, 120]
    count: 2^21

full:
  repetitions: 5
  experiments:
    - {<<: *times, protocol: [ole-sk, ole-pk, ole-ahe]}
    - {<<: *links, protocol: [ole-sk, ole-pk, ole-ahe], repetitions: 5}
    - {<<: *bytes, security: [passive, active], count: 2^21}
    - *active-paper
