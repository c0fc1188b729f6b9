name: benchmark-ole
description: The figures for OLE in docs/performance.md
testbed: local
repetitions: 3
experiments:
  # Passive, and against SEAL's ring arithmetic.
  - {protocol: [ole-sk, ole-pk, ole-ahe], backend: rust, bits: 120, count: 2^21}
  - {protocol: ole-sk, backend: seal, bits: 120, count: 2^21}
  # The yardstick: an `ole-sk` product may cost the CPU time of 1.5 of these triples.
  - {protocol: triple-rlwe, bits: 64, count: 2^21}
  # The price of active security.
  - protocol: [ole-sk, ole-pk, ole-ahe]
    security: [passive, active]
    bits: 120
    count: 2^24
    repetitions: 1
