---
# `weir cloud` writes this record, and the keys beside it, before it calls a playbook.
folder: "{{ lookup('ansible.builtin.env', 'WEIR_CLOUD_FOLDER', default=undef('Run `weir cloud`.')) }}"
deployment: "{{ lookup('ansible.builtin.file', folder ~ '/deployment.json') | from_json }}"
security_group: weir-{{ deployment.id }}

# Every task is a call to Amazon's API from this machine.
ansible_connection: local
ansible_python_interpreter: "{{ ansible_playbook_python }}"
