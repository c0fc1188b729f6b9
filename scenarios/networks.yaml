name: networks
description: Where each way of making triples wins, over bandwidth and round trip
repetitions: 3
experiments:
  - protocol: [triple-rlwe, triple-ot]
    network:
      - lan10
      - lan1
      - wan500
      - wan
      - wan50
      - {bandwidth: 1 Gbit/s, rtt: 20 ms}
      - {bandwidth: 100 Mbit/s, rtt: 20 ms}
      - {bandwidth: 1 Gbit/s, rtt: 100 ms}
      - {bandwidth: 100 Mbit/s, rtt: 0.5 ms}
    bits: 64
    count: 2^17
