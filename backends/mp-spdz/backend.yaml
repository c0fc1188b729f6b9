contract: 1
name: mp-spdz
summary: Your installation of MP-SPDZ
channels: [plain]
build:
  sources: [., ../python]
  environment:
    MP_SPDZ_HOME: install MP-SPDZ 0.4, and set this to the folder that holds its compile.py
# The second path is for weir.mp_spdz_files, which an installed Weir has on its path already.
command:
  - env
  - "PYTHONPATH={backend}/../python:{backend}/../../workflow"
  - "{python}"
  - "{backend}/mp_spdz_party.py"
protocols:
  triple-ot:
    summary: The triples of semi2k-party.x
    task: triples
    output: triples
    adversary: passive
    needs: {disk: 2 * 24 * count} # MP-SPDZ's own file, and the share files made from it
    keys:
      parties: {type: integer, default: 2, min: 2}
      bits: {type: integer, default: 64, choices: [64]}
      count: {type: integer, default: 2^20, min: 1, max: 2^29}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default]}
  spdz2k:
    summary: The triples of spdz2k-party.x
    task: authenticated-triples
    output: authenticated-triples
    adversary: active
    needs: {disk: 2 * 96 * count}
    keys:
      parties: {type: integer, default: 2, min: 2}
      bits: {type: integer, default: 64, choices: [64]}
      mac_bits: {type: integer, default: 64, choices: [48, 64]}
      count: {type: integer, default: 2^14, min: 1, max: 2^29}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default]}
  spdz:
    summary: The benchmark cnc-offline.x, which fakes key generation and keeps no tuples
    task: field-triples
    output: none
    adversary: covert
    dealer: true
    keys:
      parties: {type: integer, default: 2, min: 2}
      bits: {type: integer, default: 64, choices: [64, 128]}
      security: {type: choice, default: active, choices: [covert, active]}
      covert: {type: integer, default: 20, min: 2}
      tuples: {type: choice, default: triples, choices: [triples, squares, bits]}
      count: {type: integer, default: 2^14, min: 1}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default]}
    cases:
      - {when: {tuples: squares}, task: field-squares}
      - {when: {tuples: bits}, task: field-bits}
  online:
    summary: Multiplications by mascot-party.x, spdz2k-party.x or semi2k-party.x, on a dealer's files
    task: arithmetic
    output: arithmetic
    adversary: active
    dealer: true
    keys:
      preprocessing: {type: choice, default: spdz, choices: [spdz, spdz2k, triple-ot]}
      workload: {type: choice, default: multiply, choices: [multiply]}
      parties: {type: integer, default: 2, min: 2}
      bits: {type: integer, default: 64, choices: [64]}
      count: {type: integer, default: 2^14, min: 1, max: 2^29}
      width: {type: integer, default: 50, min: 1, max: 2^20}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default]}
    needs: {disk: 96 * (count + width * threads + 2^14)}
    cases:
      - {when: {preprocessing: spdz}, keys: {bits: {choices: [64, 128]}}}
      - {when: {preprocessing: triple-ot}, adversary: passive}
