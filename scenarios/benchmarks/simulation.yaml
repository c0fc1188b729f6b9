name: benchmark-simulation
description: Extrapolations against traces of sizes that their fits have not seen
testbed: simulated
extrapolate: [yes, no]
repetitions: 1
experiments:
  - {protocol: bmr, parties: 16, circuit: "and:2000", network: &networks [lan1, wan, {bandwidth: 1 Gbit/s, rtt: 100 ms, bottleneck: 2 Gbit/s}]}
  - {protocol: triple-rlwe, bits: 16, parties: 16, count: 2^16, network: *networks}
  - {protocol: triple-ot, bits: 8, count: 2^23, network: *networks}
