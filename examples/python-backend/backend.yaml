contract: 1
name: python-dealer
summary: The tutorial's backend
command: ["{python}", "{backend}/party.py"]
channels: [tls]
protocols:
  triple-dealer:
    summary: Party 0 makes the triples and deals out their shares
    task: triples
    output: triples
    adversary: passive
    dealer: true
    needs: {memory: "2**25 + 72 * count"}
    keys:
      parties: {type: integer, default: 2, min: 2, max: 16}
      bits: {type: integer, default: 64, min: 1, max: 64}
      count: {type: integer, default: 2^16, min: 1, max: 2^24}
