# OLE's bytes, CPU time and memory. docs/performance.md has the figures.
name: ole
testbed: local
repetitions: 3
experiments:
  # Passive, against the paper's parameters and against SEAL's ring arithmetic.
  - protocol: [ole-sk, ole-pk, ole-ahe]
    backend: [rust, seal]
    bits: [60, 120]
    preset: [default, paper]
    count: 2^21
  # The yardstick: an `ole-sk` product may cost the CPU time of 1.5 of these triples.
  - protocol: triple-rlwe
    bits: 64
    count: 2^21
  # The price of active security.
  - protocol: [ole-sk, ole-pk, ole-ahe]
    security: [passive, active]
    bits: [60, 120]
    count: 2^24
