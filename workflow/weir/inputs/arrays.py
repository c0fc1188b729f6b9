"""NumPy files: a vector of whole numbers, or rows of 64-bit words like a share file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weir.inputs.problems import InputError, out_of_range
from weir.verifier.rings import Words, rows_below, word_count

CHUNK_ROWS = 1 << 18


def read_array(path: Path, modulus: int) -> Iterator[Words]:
    words = word_count(modulus)
    for start in range(0, len(_open(path, words)), CHUNK_ROWS):
        # Mapped anew for each chunk, since mapped pages count as this process's memory.
        values = np.array(_open(path, words)[start : start + CHUNK_ROWS])
        negative = (values < 0).any(axis=1)
        if values.dtype.kind == "f":
            _require_exact(values[:, 0], start)
        chunk = np.zeros((len(values), words), "<u8")
        chunk[:, : values.shape[1]] = np.abs(values)
        wrong = negative | ~rows_below(chunk, modulus)
        if wrong.any():
            raise out_of_range(f"row {start + wrong.argmax()} (from 0)", modulus)
        yield chunk


def _open(path: Path, words: int) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.lib.format.open_memmap(path, mode="r")
    except Exception:
        # NumPy's parser raises many types, with messages that quote the file.
        raise InputError(
            "the array is truncated, or holds Python objects; save large numbers as text"
        ) from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"the array holds {array.dtype.name}, not whole numbers")
    if array.ndim == 1:
        return array[:, None]
    widest = words if array.dtype.name == "uint64" else 1
    if array.ndim != 2 or not 1 <= array.shape[1] <= widest:
        also = f", or (rows, {words}) of uint64, low word first" if words > 1 else ""
        raise InputError(f"the array has shape {array.shape}; expected (rows,){also}")
    return array


def _require_exact(values: NDArray[Any], start: int) -> None:
    exact = (values == np.floor(values)) & (
        np.abs(values) < 2 ** (np.finfo(values.dtype).nmant + 1)
    )
    if not exact.all():
        raise InputError(
            f"row {start + exact.argmin()} (from 0) is not a whole number that"
            f" {values.dtype.name} holds exactly; save the array as integers"
        )
