"""The backends that exist, and what each declares in its backend.yaml."""
