---
- name: List the parties
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Add each party
      ansible.builtin.add_host:
        name: party-{{ index }}
        groups: parties
        place: "{{ item }}"
        region: "{{ deployment.regions[index] }}"
        first_in_region: "{{ deployment.regions[index] not in deployment.regions[:index] }}"
      loop: "{{ deployment.places }}"
      loop_control:
        index_var: index
      changed_when: false

- name: Create the parties' hosts
  hosts: parties
  gather_facts: false
  any_errors_fatal: true
  vars:
    purpose: The parties of one deployment of Weir
  module_defaults:
    group/amazon.aws.aws:
      region: "{{ region }}"
    amazon.aws.ec2_security_group:
      tags:
        weir-deployment: "{{ deployment.id }}"
  tasks:
    - name: Find Debian's images
      amazon.aws.ec2_ami_info:
        owners: ["{{ deployment.image_owner }}"]
        filters:
          name: "{{ deployment.image_name }}"
          state: available
      register: found

    - name: Require an image
      ansible.builtin.assert:
        that: found.images | length > 0
        fail_msg: "{{ region }} has no image {{ deployment.image_name }}."
        quiet: true

    - name: Record the deployment, before anything exists  # noqa: run-once[task]
      ansible.builtin.copy:
        content: "{{ deployment | to_nice_json }}"
        dest: "{{ folder }}/deployment.json"
        mode: "0644"
      run_once: true

    - name: Create the region's security group, still closed
      amazon.aws.ec2_security_group:
        name: "{{ security_group }}"
        description: "{{ purpose }}"
        purge_rules: false
      when: first_in_region

    - name: Create the instance
      block:
        - name: Launch it, and wait until it has booted
          vars:
            image: "{{ found.images | sort(attribute='creation_date') | last }}"
          amazon.aws.ec2_instance:
            state: started
            name: "{{ security_group }}-{{ inventory_hostname }}"
            tags:
              weir-deployment: "{{ deployment.id }}"
              weir-party: "{{ inventory_hostname }}"
              weir-ends: "{{ deployment.ends }}"
            purge_tags: false
            filters:
              tag:weir-deployment: "{{ deployment.id }}"
              tag:weir-party: "{{ inventory_hostname }}"
              instance-state-name: [pending, running, stopping, stopped]
            availability_zone: "{{ omit if place == region else place }}"
            image_id: "{{ image.image_id }}"
            instance_type: "{{ deployment.instance_type }}"
            security_group: "{{ security_group }}"
            volumes:
              - device_name: "{{ image.root_device_name }}"
                ebs:
                  volume_size: "{{ deployment.disk_gib }}"
                  volume_type: gp3
                  encrypted: true
                  delete_on_termination: true
            metadata_options:
              http_tokens: required
            instance_initiated_shutdown_behavior: terminate
            user_data: "{{ lookup('ansible.builtin.template', 'user-data.j2') }}"
          register: launched
          # The user data holds the host's SSH key.
          no_log: true
      rescue:
        - name: Say why it failed
          ansible.builtin.fail:
            msg: "{{ launched.msg }}"

    # The module takes another zone if the one asked for has no default subnet.
    - name: Require that it stands where it was asked for
      ansible.builtin.assert:
        that: launched.instances[0].placement.availability_zone.startswith(place)
        fail_msg: "{{ place }} is no zone with a default subnet."
        quiet: true

    - name: Note its address
      ansible.builtin.set_fact:
        address: "{{ launched.instances[0].public_ip_address }}"

    - name: Open SSH to the operator, and the parties' port to the parties
      amazon.aws.ec2_security_group:
        name: "{{ security_group }}"
        description: "{{ purpose }}"
        rules:
          - proto: tcp
            ports: [22]
            cidr_ip: "{{ deployment.ssh_from }}"
          - proto: tcp
            ports: ["{{ deployment.port }}"]
            cidr_ip: "{{ groups.parties | map('extract', hostvars, 'address') | map('regex_replace', '$', '/32') }}"
      when: first_in_region

- name: Describe the hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the host keys and the inventory
      ansible.builtin.template:
        src: "{{ item }}.j2"
        dest: "{{ folder }}/{{ item }}"
        mode: "0644"
      loop: [known_hosts, inventory.yml]
