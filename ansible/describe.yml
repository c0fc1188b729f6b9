---
# Tells Weir how Ansible would reach each party's host. It connects to none.
- name: Resolve the inventory
  hosts: parties
  gather_facts: false
  tasks:
    - name: Resolve each host's settings
      ansible.builtin.set_fact:
        weir_described:
          name: "{{ inventory_hostname }}"
          connection: "{{ ansible_connection | default('ssh') }}"
          ssh: >-
            {{ dict(weir_ssh_options | zip(query('ansible.builtin.config', *weir_ssh_options,
            plugin_type='connection', plugin_name='ssh'))) }}
          python: "{{ ansible_python_interpreter | default(none) }}"
          address: "{{ weir_address | default(none) }}"
          port: "{{ weir_port | default(none) }}"
          home: "{{ weir_home | default(none) }}"
      vars:
        weir_ssh_options:
          [host, port, remote_user, private_key_file, ssh_common_args, ssh_extra_args]

    - name: Write them down  # noqa: run-once[task]
      ansible.builtin.copy:
        content: "{{ ansible_play_hosts_all | map('extract', hostvars, 'weir_described') | to_json }}"
        dest: "{{ weir_description }}"
        mode: "0600"
      delegate_to: localhost
      run_once: true
      vars:
        ansible_become: false
        ansible_connection: local
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
