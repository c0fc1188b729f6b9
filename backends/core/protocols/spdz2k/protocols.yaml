spdz2k:
  summary: Authenticated triples modulo 2^bits from OT (Cramer, Damgård, Escudero, Scholl, Xing)
  task: authenticated-triples
  output: authenticated-triples
  adversary: active
  max_corrupt: all-but-one
  dealer: false
  keys:
    parties: {type: integer, default: 2, min: 2, max: 32}
    bits: {type: integer, default: 64, min: 1, max: 128}
    mac_bits: {type: integer, default: 64, min: 46, max: 64, help: the width of each party's MAC key}
    count: {type: integer, default: 65536, min: 1, max: 1099511627776}
    input_masks: {type: integer, default: 0, min: 0, max: 1099511627776, help: masks for each party's inputs}
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
  needs:
    memory: "2**27 + 2**25 * parties * threads"
    disk: "8 * (2 + (bits + mac_bits - 1) // 128) * (6 * (count + 128) + (2 * parties + 1) * input_masks)"
  cases:
    - when: {preset: paper}
      keys: {mac_bits: {min: 32}}
