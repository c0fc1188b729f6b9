---
# Party i is the i-th host of the group. docs/hosts.md lists the variables.
parties:
  hosts:
    frankfurt:
      ansible_host: frankfurt.example.org
    virginia:
      ansible_host: virginia.example.org
    tokyo:
      ansible_host: tokyo.example.org
      weir_address: 192.0.2.30
  vars:
    ansible_user: admin
    weir_port: 7000
