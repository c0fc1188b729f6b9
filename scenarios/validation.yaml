# The simulator against Mininet. The report's "Predictions" has the median and the worst error.
# The model's constants were set on other links: 80 Mbit/s at 5 ms, 500 Mbit/s at 20 and 60 ms.
# Three parties run only where they mostly wait, so that two cores are enough.
name: validation
testbed: [emulated, simulated]
repetitions: 3
experiments:
  - protocol: [triple-rlwe, triple-ot]
    count: 2^17
    network: &fast
      - &near {bandwidth: 1 Gbit/s, rtt: 1 ms}
      - &far {bandwidth: 1 Gbit/s, rtt: 300 ms}
  - {protocol: ole-sk, count: 2^19, network: *fast}
  - {protocol: spdz2k, count: 2^12, network: *near}
  - {protocol: multipars, bits: 32, count: 1, network: *near}
  - {protocol: online, preprocessing: spdz2k, count: 2000, width: 4, network: *near}
  - {protocol: bmr, circuit: "and:100000", network: *fast}
  # Short keys, since the search for primes takes a random time that no trace predicts.
  - {protocol: triple-dgk, key_bits: 2048, count: 4000, network: *fast}

  - {protocol: triple-ot, count: 2^15, network: &middle {bandwidth: 200 Mbit/s, rtt: 30 ms}}
  - {protocol: ole-pk, count: 2^18, network: *middle}
  - {protocol: ole-sk, security: active, bits: 60, count: 1, network: *middle}
  - {protocol: spdz2k, count: 1000, network: *middle}
  - {protocol: spdz, security: covert, covert: 2, count: 1, network: *middle}
  - {protocol: online, preprocessing: triple-rlwe, count: 2000, network: *middle}
  - {protocol: bmr-rlwe, circuit: "and:100", network: *middle}
  - {protocol: bmr-ddh, circuit: "and:20", network: *middle}

  - protocol: triple-ot
    count: 2^11
    network: &slow
      - &thin {bandwidth: 10 Mbit/s, rtt: 1 ms}
      - {bandwidth: 10 Mbit/s, rtt: 150 ms}
  - {protocol: ole-ahe, bits: 60, count: 2^14, network: *slow}
  - {protocol: bmr, circuit: "and:5000", network: *slow}
  - {protocol: triple-paillier, key_bits: 2048, count: 1000, network: *thin}
  - {protocol: spdz2k, count: 1, network: *thin}

  - protocol: [triple-rlwe, triple-ot]
    parties: 3
    count: 2^13
    network: &spread
      bandwidth: 300 Mbit/s
      rtt: 2 ms
      regions: [east, east, west]
      routes: [{between: [east, west], rtt: 80 ms, bandwidth: 100 Mbit/s}]
  - {protocol: bmr, offline: bgw, parties: 3, circuit: "and:20000", network: *spread}
