bmr:
  summary: A Boolean circuit, garbled with fixed-key AES and free XOR
  task: circuit
  output: circuit
  adversary: passive
  needs: {memory: 2^27 + 2^23 * parties + 96 * gates + 64 * parties * and_gates}
  keys:
    parties: &parties {type: integer, default: 2, min: 2, max: 1000}
    circuit: &circuit
      type: path
      default: and:1000
      builtin: (and|adder|multiplier|comparison):.*
      circuit: {inputs: inputs}
      help: a Bristol file, or and:N, adder:BITS, multiplier:BITS, comparison:BITS
    inputs: &inputs
      type: mapping
      default: null
      private: true
      help: each party's input value; random where none is given
    offline: &offline {type: choice, default: ot, choices: [ot, bgw, dealer]}
    evaluators: &evaluators
      type: choice
      default: all
      choices: [all, one]
      help: with a dealer, one process may stand for all parties; from 17 parties on it does
    threads: &threads {type: integer, default: 1, min: 1, max: 64}
    preset: &preset {type: choice, default: default, choices: [default, paper]}
  cases:
    - &honest-majority {when: {offline: bgw}, max_corrupt: minority, keys: {parties: {default: 3}}}
    - &too-few
      when: {offline: bgw, parties: 2}
      unsupported: an honest majority needs 3 parties or more
    - &too-many
      when: {offline: [ot, bgw], parties: 65..1000}
      unsupported: "more than 64 parties need `offline: dealer`"
    - &dealer {when: {offline: dealer}, dealer: true}
    - &crowd {when: {offline: dealer, parties: 17..1000}, keys: {evaluators: {default: one}}}
    - &alone {when: {evaluators: one}, task: circuit-evaluation, processes: 1}
    - &not-alone
      when: {evaluators: one, offline: [ot, bgw]}
      unsupported: "one evaluator alone needs `offline: dealer`"

bmr-ddh:
  summary: A Boolean circuit, garbled with a key-homomorphic PRF from DDH
  task: circuit
  output: circuit
  adversary: passive
  needs: {memory: 2^27 + (128 + group_bits / 2) * gates}
  keys:
    parties: *parties
    circuit: *circuit
    inputs: *inputs
    offline: *offline
    evaluators: *evaluators
    variant:
      type: choice
      default: short-256
      choices: [random-oracle, precomputed, short-160, short-256, short-500]
    group_bits: {type: integer, default: 3072, choices: [1024, 1536, 2048, 3072]}
    threads: *threads
    preset: *preset
  cases:
    - *honest-majority
    - *too-few
    - *too-many
    - *dealer
    - *crowd
    - *alone
    - *not-alone
    - when: {offline: ot, preset: paper}
      needs: {memory: 2^27 + (128 + group_bits / 2) * gates + 256 * group_bits * parties * parties}
    - when: {preset: paper}
      keys: {group_bits: {default: 1024}}
    - when: {preset: default, group_bits: [1024, 1536, 2048]}
      unsupported: "groups below 3072 bits need `preset: paper`"
    - when: {preset: default, variant: short-160}
      unsupported: "keys of 160 bits need `preset: paper`"

bmr-rlwe:
  summary: A Boolean circuit, garbled with Ring-LWE
  task: circuit
  output: circuit
  adversary: passive
  needs: {memory: 2^27 + 12288 * gates}
  keys:
    parties: *parties
    circuit: *circuit
    inputs: *inputs
    offline: *offline
    evaluators: *evaluators
    sized_for:
      type: integer
      default: null
      min: 2
      max: 1000
      help: takes parameters that would serve this many parties
    threads: *threads
    preset: *preset
  cases:
    - *honest-majority
    - *too-few
    - *too-many
    - *dealer
    - *crowd
    - *alone
    - *not-alone
    - when: {preset: paper}
      needs: {memory: 2^27 + 6144 * gates}
