---
- name: List the regions
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Add each region that the deployment has ever used
      ansible.builtin.add_host:
        name: "{{ item }}"
        groups: regions
      loop: "{{ deployment.regions_ever }}"
      changed_when: false

- name: Destroy the deployment
  hosts: regions
  gather_facts: false
  module_defaults:
    group/amazon.aws.aws:
      region: "{{ inventory_hostname }}"
  tasks:
    - name: Terminate the instances that carry its tag, with their disks
      amazon.aws.ec2_instance:
        state: terminated
        filters:
          tag:weir-deployment: "{{ deployment.id }}"
          instance-state-name: [pending, running, stopping, stopped, shutting-down]
      register: ended

    - name: Delete its security group
      amazon.aws.ec2_security_group:
        name: "{{ security_group }}"
        state: absent
      register: deleted
      # An instance's network interface outlives it for a moment.
      until: "'DependencyViolation' not in deleted.msg | default('')"
      retries: 12
      delay: 10

    - name: Say what was removed
      ansible.builtin.debug:
        msg: >-
          {{ ended.terminate_success | default([]) | length }} instance(s) and
          {{ deleted.changed | int }} security group(s) removed from {{ inventory_hostname }}
