name: paper-multipars
description: Hasler, Reisert, Rivinius and Küsters (PoPETs 2024), Tables 1 to 3 and Figure 7.
repetitions: 1 # bytes and parameters need no more
experiments:
  # Tables 1 and 2. V is 3 at s = 32 and 5 at s = 64, and a ciphertext makes 21,845 triples.
  - &narrow-2v
    protocol: multipars
    backend: rust
    testbed: local
    preset: paper
    keygen: dealer
    bits: 32
    mac_bits: 32
    proof_batch: 6
    count: 131070
  - &narrow-4v {<<: *narrow-2v, proof_batch: 12, count: 262140}
  - &wide-2v {<<: *narrow-2v, bits: [64, 128], mac_bits: 64, proof_batch: 10, count: 218450}
  - &wide-4v {<<: *wide-2v, bits: 64, proof_batch: 20, count: 436900}
  - {<<: *narrow-2v, rejection_sampling: false}
  - {protocol: spdz2k, backend: rust, testbed: local, preset: [paper, default], bits: 128, count: 2^12}
  # Table 3. One ciphertext is enough to show the parameters.
  - {<<: *narrow-2v, keygen: secure}
  - {<<: *wide-2v, keygen: secure, preset: [paper, default], count: 1}
  # Figure 7, where the simulator gives each thread a core. The authors' program has no modulus
  # switching, so these runs also fill that column of Table 2b.
  - &links
    protocol: spdz2k
    backend: rust
    testbed: simulated
    network: [wan50, wan500, {bandwidth: 1 Gbit/s, rtt: 0.2 ms}]
    preset: [paper, default]
    count: 2^14
    threads: 8
    repetitions: 2
  - &rival {<<: *links, preset: paper, bits: 32, mac_bits: 32}
  - {<<: *rival, threads: 1, repetitions: 1}
  - &narrow-timed
    <<: *rival
    protocol: multipars
    keygen: dealer
    modulus_switching: false
    proof_batch: 6
    count: 131070
  - {<<: *narrow-timed, threads: 1, repetitions: 1}
  - &wide-timed {<<: *narrow-timed, bits: 64, mac_bits: 64, proof_batch: 10, count: 218450}
  - {<<: *wide-timed, preset: default, modulus_switching: true}

full:
  experiments:
    - {<<: *narrow-2v, keygen: [dealer, secure]}
    - {<<: *narrow-4v, keygen: [dealer, secure]}
    - &all-2v {<<: *wide-2v, preset: [paper, default]}
    - &all-4v {<<: *wide-4v, preset: [paper, default], bits: [64, 128]}
    - {<<: *all-2v, keygen: secure}
    - {<<: *all-4v, keygen: secure}
    - {<<: *narrow-2v, modulus_switching: false}
    - {<<: *narrow-4v, modulus_switching: false}
    - {<<: *all-2v, modulus_switching: false}
    - {<<: *all-4v, modulus_switching: false}
    - {<<: *narrow-2v, rejection_sampling: false}
    - {<<: *narrow-4v, rejection_sampling: false}
    - {<<: *all-2v, rejection_sampling: false}
    - {<<: *all-4v, rejection_sampling: false}
    - {<<: *links, bits: [64, 128], count: 2^16, threads: &threads [1, 2, 4, 8], repetitions: 3}
    - {<<: *rival, count: 2^16, threads: *threads, repetitions: 3}
    - {<<: *narrow-timed, proof_batch: 12, count: 524280, threads: *threads, repetitions: 3}
    - &all-timed
      <<: *wide-timed
      bits: [64, 128]
      proof_batch: 20
      count: 873800
      threads: *threads
      repetitions: 3
    - {<<: *all-timed, preset: default, modulus_switching: true}
