---
# `weir deploy SCENARIO` runs this, as does `weir run` when a host lacks something.
- name: Prepare the parties' hosts
  hosts: "{{ weir_homes | default({'parties': none}) | list }}"
  gather_facts: false
  vars:
    # All but the system's packages belongs to the user who logs in.
    ansible_become: false
  pre_tasks:
    - name: Require what Weir passes
      ansible.builtin.assert:
        that: weir_homes is defined
        fail_msg: Run `weir deploy SCENARIO`, which builds the backends and then calls this playbook.
        quiet: true
  roles:
    - role: weir_host
      weir_host_architecture: "{{ weir_architecture }}"
    - role: weir_backends
      weir_backends_folder: "{{ weir_homes[inventory_hostname] }}/bundles"
      weir_backends_bundles: "{{ weir_bundles }}"
