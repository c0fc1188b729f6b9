---
# `weir cloud` sets these. In the environment, no user's text is read as a template.
deployment: "{{ lookup('ansible.builtin.env', 'WEIR_CLOUD_RECORD', default=undef('Run `weir cloud`.')) | from_json }}"
folder: "{{ lookup('ansible.builtin.env', 'WEIR_CLOUD_FOLDER') }}"
security_group: weir-{{ deployment.id }}

# Every task is a call to Amazon's API from this machine.
ansible_connection: local
ansible_python_interpreter: "{{ ansible_playbook_python }}"
