contract: 1
name: toy
summary: Triples from a shared seed, and parties that misbehave on request
command: ["{python}", -IS, "{backend}/party.py"]
protocols:
  toy-triples:
    task: triples
    output: triples
    adversary: passive
    dealer: true
    keys:
      parties: {type: integer, default: 2, min: 2, max: 8}
      bits: {type: integer, default: 64, min: 1, max: 64}
      count: {type: integer, default: 100, min: 1}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default, paper]}
      culprit: {type: integer, default: 1, min: 0}
      fault:
        type: choice
        default: none
        choices:
          [none, wrong-triple, crash, exit, hang, freeze, deadlock, spin, rubbish, babble,
           bad-result, no-result, disagree, own-error, orphan, decline, flaky]
      gate: {type: text, default: null, help: A file without which `flaky` crashes and `spin` spins}
    cases:
      - when: {preset: paper}
        adversary: covert
        keys: {bits: {default: 32, choices: [16, 32]}}
      - when: {preset: paper, parties: [7, 8]}
        unsupported: the paper stops at six parties
  toy-echo:
    task: echo
    output: none
    adversary: passive
    keys:
      parties: {type: integer, default: 2, min: 2, max: 1000}
      circuit: {type: path, default: "and:1", builtin: 'and:\d+'}
      inputs: {type: mapping, default: null, private: true}
      files: {type: files, default: null, private: true}
      hosted: {type: boolean, default: true}
    needs: {memory: "parties * 2**20"}
    cases:
      - when: {hosted: false}
        processes: 1
