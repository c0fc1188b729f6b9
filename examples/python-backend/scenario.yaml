name: dealer
backend_paths: [.]
experiments:
  - protocol: [triple-dealer, triple-rlwe]
    network: [lan1, wan]
    count: 2^16
