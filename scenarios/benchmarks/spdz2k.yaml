name: benchmark-spdz2k
description: The figures for SPDZ2k in docs/performance.md
testbed: local
repetitions: 3
experiments:
  # Speed and bytes, against MP-SPDZ where it is installed.
  - {protocol: spdz2k, backend: [rust, mp-spdz], bits: 64, mac_bits: 64, count: 2^16}
  - {protocol: spdz2k, backend: rust, preset: paper, bits: 64, mac_bits: 64, count: 2^16}
  # Memory.
  - {protocol: spdz2k, backend: rust, bits: 64, mac_bits: 64, count: 2^19}
  # Time against the link's floor.
  - {protocol: spdz2k, backend: rust, testbed: emulated, network: wan, count: 2^14}
