"""Parties on real machines: through SSH from an inventory, or one alone."""
