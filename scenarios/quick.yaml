name: quick
description: Ring-LWE against oblivious transfer, on a fast and a slow network
repetitions: 3
experiments:
  - protocol: [triple-rlwe, triple-ot]
    backend: [rust, seal]
    network: [lan1, wan]
    parties: [2, 3]
    bits: [32, 64]
    count: 2^16
