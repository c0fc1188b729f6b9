"""Users' own inputs: one column of residues, from a .npy or a text file.

This is the one place that reads them. Values are secret, so errors name the row alone.
"""

from weir.inputs.column import count_rows, read_column, stage_column
from weir.inputs.problems import InputError

__all__ = ["InputError", "count_rows", "read_column", "stage_column"]
