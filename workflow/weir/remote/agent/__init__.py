"""What runs on a party's host. It imports only what the role weir_host installs."""
