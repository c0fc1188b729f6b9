# Parties in Europe, North America and Asia. The figures are typical of public clouds, not measured.
name: three-continents
repetitions: 3
experiments:
  - protocol: [triple-rlwe, triple-ot]
    backend: rust
    parties: [3, 6]             # dealt to the regions in turn
    bits: 64
    count: 2^14
    network:
      name: three-continents
      bandwidth: 1 Gbit/s       # each party's link
      rtt: 2 ms                 # within a region
      regions: [europe, america, asia]
      routes:                   # shared by the parties of both regions
        - {between: [europe, america], rtt: 90 ms, bandwidth: 500 Mbit/s}
        - {between: [america, asia], rtt: 150 ms, bandwidth: 300 Mbit/s}
        - {between: [europe, asia], rtt: 230 ms, bandwidth: 200 Mbit/s, jitter: 2 ms}
      links:
        - {party: 5, bandwidth: 100 Mbit/s, extra_rtt: 10 ms}
