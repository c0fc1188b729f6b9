---
- name: Run the survey
  ansible.builtin.command:
    argv: ["{{ ansible_python_interpreter | default('/usr/bin/python3') }}", -I, "-"]
    stdin: "{{ lookup('ansible.builtin.file', 'survey.py') }}"
  register: weir_host_surveyed
  changed_when: false

- name: Read the survey
  ansible.builtin.set_fact:
    weir_host_survey: "{{ weir_host_surveyed.stdout | from_json }}"
