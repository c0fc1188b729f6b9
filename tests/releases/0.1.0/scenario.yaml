name: released
testbed: local
repetitions: 1
experiments:
  - {protocol: triple-ot, count: 64}
  - {protocol: spdz2k, bits: 16, mac_bits: 48, count: 16, input_masks: 8}
  - {protocol: triple-ot, backend: aby, count: 64}
  - {protocol: online, preprocessing: runs/2206bb5118cdc526, count: 10, width: 10}
  - {protocol: online, preprocessing: runs/687047b6bc3a9993, count: [10, 1000], width: 10}
