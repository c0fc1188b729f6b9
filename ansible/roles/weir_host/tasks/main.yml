---
- name: Survey the host
  ansible.builtin.import_tasks: survey.yml

- name: Require a host that can run the backends
  ansible.builtin.assert:
    that:
      - weir_host_survey.architecture == weir_host_architecture
      - weir_host_survey.python is version('3.11', '>=')
    fail_msg: >-
      Weir needs {{ weir_host_architecture }} and Python 3.11 or later, and this host has
      {{ weir_host_survey.architecture }} and Python {{ weir_host_survey.python }}.
    quiet: true

# A host that has everything needs neither apt nor sudo.
- name: Supply what the host lacks
  when: weir_host_survey.apt and weir_host_survey.lacks | length > 0
  block:
    - name: Install the packages
      ansible.builtin.apt:
        name: "{{ weir_host_packages }}"
        install_recommends: false
        update_cache: true
        lock_timeout: 300
      vars:
        ansible_become: "{{ not weir_host_survey.root }}"

    - name: Survey the host again
      ansible.builtin.include_tasks: survey.yml

- name: Require that nothing is lacking
  ansible.builtin.assert:
    that: weir_host_survey.lacks | length == 0
    fail_msg: Install {{ weir_host_survey.lacks | join(', ') }} on this host.
    quiet: true
