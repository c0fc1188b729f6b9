"""Share files, checked and read a chunk at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from weir.verifier.claim import Rejected
from weir.verifier.rings import MAX_BITS, Residues, Words, ring_of, rows_below, word_count

# Small enough that the limbs of a product stay in the processor's cache.
CHUNK_ROWS = 8192


def chunks(rows: int, size: int = CHUNK_ROWS) -> Iterator[range]:
    """Covers the row numbers below `rows`."""
    return (range(start, min(start + size, rows)) for start in range(0, rows, size))


def require_rows(holds: NDArray[np.bool_], rows: range, failure: str) -> None:
    """Rejects the run at the first row for which `holds` is false."""
    if not holds.all():
        raise Rejected(f"{failure} at row {rows[int(holds.argmin())]}")


def require_equal(left: Residues, right: Residues, rows: range, failure: str) -> None:
    """Rejects the run at the first row in which the two sides differ."""
    require_rows((left == right).all(axis=0), rows, failure)


class Source(Protocol):
    """A column of values below `modulus`, with a `label` for messages."""

    label: str
    rows: int
    modulus: int

    def read(self, rows: range) -> Words: ...


class Column:
    """One party's file. Opening checks its type, shape and length; reading checks the range."""

    def __init__(self, folder: Path, party: int, name: str, rows: int, modulus: int) -> None:
        self.label = f"party {party}'s {name}"
        self.rows = rows
        self.modulus = modulus
        if modulus > 2**MAX_BITS:
            raise Rejected(f"the modulus of {name} has more than {MAX_BITS} bits")
        self._path = folder / f"{name}.npy"
        self._words = word_count(modulus)
        self._offset = self._check_header()

    def _check_header(self) -> int:
        if not self._path.is_file():
            raise Rejected(f"{self.label} is missing")
        try:
            array = np.lib.format.open_memmap(self._path, mode="r")
        except Exception:
            # NumPy's parser raises many types, with messages that quote the file.
            raise Rejected(f"{self.label} is truncated or not a NumPy file") from None
        shape = (self.rows, self._words)
        if array.dtype != np.dtype("<u8") or not array.flags.c_contiguous:
            raise Rejected(f"{self.label} is not a row-major array of <u8")
        if array.shape != shape:
            raise Rejected(f"{self.label} has shape {array.shape}, not {shape}")
        return int(array.offset)

    def read(self, rows: range) -> Words:
        # Plain reads, since mapped pages would count as this process's memory.
        offset = self._offset + 8 * self._words * rows.start
        flat = np.fromfile(self._path, "<u8", count=len(rows) * self._words, offset=offset)
        if len(flat) != len(rows) * self._words:
            raise Rejected(f"{self.label} shrank while it was read")
        words = flat.reshape(len(rows), self._words)
        if self.modulus != 1 << 64 * self._words:
            in_range = rows_below(words, self.modulus)
            require_rows(in_range, rows, f"{self.label} is not below the modulus")
        return words


class Shared:
    """An additively shared column. `parts` are the parties' files; reading gives their sum."""

    def __init__(self, folders: Sequence[Path], name: str, rows: int, modulus: int) -> None:
        self.name = name
        self.label = f"the opened {name}"
        self.rows = rows
        self.modulus = modulus
        self.parts = [
            Column(folder, party, name, rows, modulus) for party, folder in enumerate(folders)
        ]
        self.ring = ring_of(modulus)

    def open(self, rows: range) -> Residues:
        """The shared values, ready for arithmetic in `ring`."""
        return self.ring.sum(self.ring.from_words(part.read(rows)) for part in self.parts)

    def read(self, rows: range) -> Words:
        return self.ring.to_words(self.open(rows))
