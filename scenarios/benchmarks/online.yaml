# Compare online_seconds. Rows on mp-spdz need MP_SPDZ_HOME.
name: benchmark-online
description: Multiplications in wide rounds beside MP-SPDZ's, and one at a time on a LAN
testbed: local
channel: plain # MP-SPDZ pays nothing for TLS
repetitions: 3
experiments:
  - {protocol: online, preprocessing: spdz, security: covert, covert: 2, count: 2^19, width: 2^13}
  - {protocol: online, backend: mp-spdz, preprocessing: spdz, count: 2^19, width: 2^13}
  - protocol: online
    preprocessing: spdz
    security: covert
    covert: 2
    testbed: emulated
    network: lan1
    channel: tls
    count: 4000
    width: 1
