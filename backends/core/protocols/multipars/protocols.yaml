multipars:
  summary: Authenticated triples mod 2^bits from linearly homomorphic BGV
  task: authenticated-triples
  output: authenticated-triples
  adversary: active
  max_corrupt: all-but-one
  dealer: false
  keys:
    parties: {type: integer, default: 2, min: 2, max: 16}
    bits: {type: integer, default: 64, min: 1, max: 128}
    mac_bits:
      {type: integer, default: 64, min: 46, max: 64, help: "s, the width of a MAC key share"}
    count: {type: integer, default: 524288, min: 1, max: 1099511627776}
    input_masks:
      {type: integer, default: 0, min: 0, max: 1099511627776, help: input masks for each party}
    threads: {type: integer, default: 1, min: 1, max: 8}
    preset: {type: choice, default: default, choices: [default, paper]}
    keygen:
      type: choice
      default: secure
      choices: [secure, dealer]
      help: dealer trusts every key without its proof
    proof_batch:
      type: integer
      default: null
      min: 1
      max: 64
      help: U, the ciphertexts under one proof; unset, 4V or what memory allows
    modulus_switching: {type: boolean, default: true}
    rejection_sampling: {type: boolean, default: true}
  needs:
    # It levels off: a batch stops growing with the count, and shrinks as parties are added.
    memory: "5 * 2**29 * parties // (parties + 3) * (count + 2**16) // (count + 2**17) + 2**26 * (threads - 1)"
    disk: "8 * ((bits + mac_bits + 63) // 64) * (6 * (count + 32768) + (2 * parties + 1) * input_masks)"
  cases:
    - when: {keygen: dealer}
      dealer: true
    - when: {preset: paper}
      keys: {bits: {choices: [32, 64, 128]}, mac_bits: {min: 64}}
    - when: {preset: paper, bits: 32}
      keys: {mac_bits: {default: 32, min: 32, max: 32}}
