contract: 1
name: spu
summary: SecretFlow's SPU, with Cheetah multiplication
channels: [plain]
build:
  command:
    - sh
    - -c
    - '"$0" -m venv "$1" && "$1/bin/pip" install --requirement requirements.txt'
    - "{python}"
    - "{build}"
  sources: [., ../python]
command: [env, "PYTHONPATH={backend}/../python", "{build}/bin/python", "{backend}/spu_party.py"]
protocols:
  triple-rlwe:
    summary: Cheetah's product of two shared random vectors
    task: triples
    output: triples
    adversary: passive
    keys:
      parties: {type: integer, default: 2, min: 2, max: 2}
      bits: {type: integer, default: 64, choices: [32, 64]}
      count: {type: integer, default: 2^20, min: 1}
      threads: {type: integer, default: 1, min: 1}
      preset: {type: choice, default: default, choices: [default]}
