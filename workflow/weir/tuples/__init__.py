"""The tuples that a finished run kept: what made them, and which are spent."""
