spdz:
  summary: Authenticated tuples modulo a prime from BGV (Damgård, Keller, Larraia, Pastro, Scholl, Smart)
  task: field-triples
  output: authenticated-triples
  adversary: covert # key generation is covert under either `security`
  max_corrupt: all-but-one
  dealer: false
  keys:
    parties: {type: integer, default: 2, min: 2, max: 16}
    bits: {type: integer, default: 64, choices: [64, 128], help: the width of the prime}
    security:
      {type: choice, default: active, choices: [covert, active], help: that of EncCommit}
    covert:
      {type: integer, default: 20, min: 2, max: 10000, help: "c: a cheater escapes once in c times"}
    tuples: {type: choice, default: triples, choices: [triples, squares, bits, inputs, all]}
    count: {type: integer, default: 65536, min: 1, max: 1099511627776}
    input_masks:
      {type: integer, default: 0, min: 0, max: 1099511627776, help: input masks for each party}
    commit_batch:
      type: integer
      default: null
      min: 1
      max: 1024
      help: the most ciphertexts under one active EncCommit; unset, 1024, or the paper's 12
    threads: {type: integer, default: 1, min: 1, max: 8}
    preset: {type: choice, default: default, choices: [default, paper]}
  needs:
    memory: &memory "2**27 + 2**16 * (bits + 64) * (3 * parties + (8 + parties) * threads) + 2**11 * covert * parties"
    disk: "8 * ((bits + 63) // 64) * (6 * (count + 16384) + (2 * parties + 1) * input_masks)"
  cases:
    - when: {tuples: squares}
      task: field-squares
      output: authenticated-squares
      needs:
        memory: *memory
        disk: "8 * ((bits + 63) // 64) * (4 * (count + 16384) + (2 * parties + 1) * input_masks)"
    - when: {tuples: bits}
      task: field-bits
      output: authenticated-bits
      needs:
        memory: *memory
        disk: "8 * ((bits + 63) // 64) * (2 * (count + 32768) + (2 * parties + 1) * input_masks)"
    - when: {tuples: inputs}
      task: field-masks
      output: input-masks
      keys: {input_masks: {max: 0}}
      needs:
        memory: *memory
        disk: "8 * ((bits + 63) // 64) * (2 * parties + 1) * count"
    - when: {tuples: all}
      task: field-tuples
      output: authenticated-tuples
      keys: {input_masks: {default: 1000}}
      needs:
        memory: *memory
        disk: "8 * ((bits + 63) // 64) * (12 * (count + 32768) + (2 * parties + 1) * input_masks)"
    - when: {preset: paper}
      keys: {bits: {choices: [32, 64, 128]}, covert: {max: 40}}
