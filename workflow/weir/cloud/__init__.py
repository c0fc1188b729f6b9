"""Hosts on Amazon EC2. The playbooks in ansible/cloud make and remove them."""
