triple-and:
  summary: Passive Boolean triples from two random OTs each
  task: triples
  output: triples
  adversary: passive
  keys:
    parties: {type: integer, default: 2, min: 2, max: 2}
    bits: {type: integer, default: 1, min: 1, max: 1}
    count: {type: integer, default: 1048576, min: 1}
    threads: {type: integer, default: 1, min: 1, max: 1}
