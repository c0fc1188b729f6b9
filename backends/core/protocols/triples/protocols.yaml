triple-rlwe:
  summary: Passive triples mod 2^bits from Ring-LWE encryption
  task: triples
  output: triples
  adversary: passive
  max_corrupt: all-but-one
  dealer: false
  keys:
    parties: {type: integer, default: 2, min: 2, max: 64}
    bits: {type: integer, default: 64, min: 1, max: 64}
    count: {type: integer, default: 1048576, min: 1, max: 1099511627776}
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
    packing:
      type: choice
      default: slots
      choices: [slots, interpolation]
      help: slots of an odd plaintext modulus, or interpolation modulo a power of two
  needs:
    memory: "2**26 + 2**24 * threads + 2**23 * parties * threads"
    disk: "24 * (count + 16384)"
  cases:
    - when: {preset: paper, packing: interpolation}
      unsupported: the paper has no parameters for this packing
    # So many parties on one machine run without huge pages.
    - when: {parties: 17..1000, preset: default, packing: slots}
      needs:
        memory: "2**25 + 2**24 * threads + 2**22 * parties * threads"
        disk: "24 * (count + 16384)"

triple-ot:
  summary: Passive triples mod 2^bits from oblivious transfer
  task: triples
  output: triples
  adversary: passive
  max_corrupt: all-but-one
  dealer: false
  keys:
    parties: {type: integer, default: 2, min: 2, max: 64}
    bits: {type: integer, default: 64, min: 1, max: 64}
    count: {type: integer, default: 1048576, min: 1, max: 1099511627776}
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
  needs:
    memory: "2**27 + 2**22 * parties * threads"
    disk: "24 * (count + 128)"
  cases:
    - when: {parties: 17..1000, preset: default}
      needs:
        memory: "2**26 + 3 * 2**20 * parties * threads"
        disk: "24 * (count + 128)"
