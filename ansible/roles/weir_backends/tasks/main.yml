---
- name: Make a private folder
  ansible.builtin.file:
    path: "{{ weir_backends_folder }}"
    state: directory
    mode: "0700"

# A bundle is named by its content, so one that is complete is current.
- name: Install the agent and the backends
  ansible.builtin.unarchive:
    src: "{{ item }}"
    dest: "{{ weir_backends_folder }}"
    creates: "{{ weir_backends_folder }}/{{ item | basename | splitext | first }}/.complete"
    extra_opts: [--no-same-owner]
  loop: "{{ weir_backends_bundles }}"
  loop_control:
    label: "{{ item | basename }}"
