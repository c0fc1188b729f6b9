---
# What `uname -m` says where the backends were built.
weir_host_architecture: x86_64
weir_host_packages:
  - iproute2
  - libgmp10
  - libstdc++6
  - procps
  - python3-cryptography
  - python3-gmpy2
  - python3-numpy
  - python3-platformdirs
  - python3-psutil
