triple-paillier:
  summary: Passive triples mod 2^bits from Paillier encryption, with packed replies
  task: triples
  output: triples
  adversary: passive
  keys:
    parties: {type: integer, default: 2, min: 2, max: 64}
    bits: {type: integer, default: 64, min: 1, max: 64}
    count: {type: integer, default: 1024, min: 1, max: 1099511627776}
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
    key_bits: {type: integer, default: 3072, choices: [2048, 3072, 4096], help: "2048 gives 112-bit security"}
  needs:
    memory: "3 * 2**25 + 2**23 * (parties + 2 * threads)"
    disk: "24 * (count + 1024)"

triple-dgk:
  summary: Passive triples mod 2^bits from DGK encryption
  task: triples
  output: triples
  adversary: passive
  keys:
    parties: {type: integer, default: 2, min: 2, max: 64}
    bits: {type: integer, default: 64, min: 1, max: 64}
    count: {type: integer, default: 4096, min: 1, max: 1099511627776}
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
    key_bits: {type: integer, default: 3072, choices: [2048, 3072, 4096], help: "2048 gives 112-bit security"}
  needs:
    memory: "2**26 + 2**23 * parties + 2**22 * threads"
    disk: "24 * (count + 64)"
