"""Checking a user's file of numbers once, however many cells name it."""

from functools import lru_cache
from pathlib import Path


def checked_length(path: Path, modulus: int, rows: int | None) -> int:
    """Raises ValueError unless the file holds residues, and `rows` of them if that is given."""
    return _length(path, path.stat().st_mtime_ns, modulus, rows)


@lru_cache(maxsize=1024)
def _length(path: Path, _version: int, modulus: int, rows: int | None) -> int:
    from weir.inputs import count_rows  # NumPy is slow to import

    return count_rows(path, modulus, rows)
