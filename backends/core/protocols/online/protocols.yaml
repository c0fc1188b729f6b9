online:
  summary: Arithmetic on shared values, which spends the tuples of another protocol
  task: arithmetic
  output: arithmetic
  adversary: passive # the preprocessing's replaces it
  keys:
    preprocessing:
      type: folder
      default: spdz
      builtin: spdz|spdz2k|multipars|triple-rlwe|triple-ot|triple-paillier|triple-dgk
      tuples:
        own: [preprocessing, workload, inputs, count, width, value_bits, opening, input_masks, tuples]
        primes:
          spdz:
            32: 4293918721
            64: 18446744069414584321
            128: 340282366920938463463374607393113505793
      help: the protocol that makes the tuples, or a stored run such as made/runs/RUN_ID
    workload:
      type: path
      default: multiply
      builtin: multiply|inner-product|comparison
      arithmetic: true
      help: multiply, inner-product, comparison, or the file of an arithmetic circuit
    inputs: {type: files, default: null, private: true, help: random where none is given}
    parties: {type: integer, default: 2, min: 2, max: 64}
    bits: {type: integer, default: 64, min: 1, max: 128}
    count:
      type: integer
      default: 16384
      min: 1
      max: 1099511627776
      help: multiplications, terms or comparisons in all
    width:
      type: integer
      default: 50
      min: 1
      max: 1048576
      help: how many of them share a round, on each thread
    value_bits: {type: integer, default: 16, min: 1, max: 128, help: the width of compared values}
    opening:
      type: choice
      default: all
      choices: [all, nominated]
      help: shares go to all, or to one party who sends back their sum
    threads: {type: integer, default: 1, min: 1, max: 64}
    preset: {type: choice, default: default, choices: [default, paper]}
    # These belong to the preprocessing, which has their limits and defaults.
    mac_bits: {type: integer, default: null}
    security: {type: choice, default: null, choices: [covert, active]}
    covert: {type: integer, default: null}
    commit_batch: {type: integer, default: null}
    keygen: {type: choice, default: null, choices: [secure, dealer]}
    key_bits: {type: integer, default: null}
    packing: {type: choice, default: null, choices: [slots, interpolation]}
  needs: {memory: 2^29 + 2^24 * threads} # a user's circuit, which has no `width`
  cases:
    - when: {workload: [multiply, inner-product]}
      needs:
        memory: "2**27 + 2**23 * parties + threads * (2**24 + 32 * ((bits + 63) // 64) * width * (4 + parties))"
    - {when: {parties: 5..1000}, keys: {opening: {default: nominated}}}
    - {when: {preset: paper, parties: 3..1000}, keys: {opening: {default: nominated}}}
    - {when: {workload: inner-product}, keys: {width: {default: 16384}}}
    - when: {workload: comparison}
      keys: {count: {default: 256, max: 1048576}, width: {default: 1024, max: 16384}}
      needs:
        memory: "2**28 + 2**23 * parties + threads * (2**24 + 3 * bits * width * (value_bits + 4))"
