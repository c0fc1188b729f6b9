"""A column of either format, a chunk at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from weir.inputs.arrays import read_array
from weir.inputs.problems import InputError
from weir.inputs.text import read_text
from weir.verifier.rings import Words, word_count


def read_column(path: Path, modulus: int, rows: int | None = None) -> Iterator[Words]:
    """The file's values, laid out like shares. There must be `rows` of them, if that is given."""
    try:
        yield from _with_length(_chunks(path, modulus, rows), rows)
    except InputError as problem:
        raise InputError(f"{path}: {problem}") from None
    except OSError as problem:
        raise InputError(f"{path}: {problem.strerror}") from None


def count_rows(path: Path, modulus: int, rows: int | None = None) -> int:
    """Checks the whole file, and returns its length."""
    return sum(map(len, read_column(path, modulus, rows)))


def stage_column(path: Path, modulus: int, rows: int, staged: Path) -> None:
    """Copies the values to a new private file, in the one layout that backends read."""
    header = {"descr": "<u8", "fortran_order": False, "shape": (rows, word_count(modulus))}
    staged.touch(mode=0o600, exist_ok=False)
    with staged.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for chunk in read_column(path, modulus, rows):
            file.write(chunk.tobytes())


def _chunks(path: Path, modulus: int, rows: int | None) -> Iterator[Words]:
    with path.open("rb") as file:
        is_array = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
    if is_array:
        return read_array(path, modulus)
    return read_text(path, modulus, allow_gaps=rows is not None)


def _with_length(chunks: Iterator[Words], rows: int | None) -> Iterator[Words]:
    seen = 0
    for chunk in chunks:
        seen += len(chunk)
        if rows is not None and seen > rows:
            raise InputError(f"row {rows} (from 0) is one too many: the length must be {rows}")
        yield chunk
    if rows is not None and seen < rows:
        raise InputError(f"row {seen} (from 0) is missing: the length must be {rows}, not {seen}")
    if not seen:
        raise InputError("row 0 is missing: the file holds no values")
