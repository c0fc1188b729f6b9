"""Reading the YAML that people type: scenarios and backend files."""
