"""The repeated-block test: no run of rows occurs twice, at any offset, in any two columns."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from weir.verifier.claim import Rejected
from weir.verifier.columns import Source
from weir.verifier.rings import Words

Fingerprints = NDArray[np.uint64]

# Memory is bounded by keeping about this many fingerprints. They are chosen by value, so both
# copies of a block are kept or neither is.
KEPT_FINGERPRINTS = 1 << 20
# A short cycle has so few distinct blocks that all might be dropped: keep each column's start.
_KEPT_PREFIX = 1024

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def window_rows(modulus: int, total_rows: int, false_alarm: float) -> int:
    """The shortest block that honest columns repeat with probability below `false_alarm`."""
    # Two shares of one product agree more often than independent residues do.
    bits_per_row = max(math.log2(modulus) - 1, math.log2(4 / 3))
    pairs = max(total_rows, 2) ** 2 / 2
    return math.ceil(math.log2(pairs / false_alarm) / bits_per_row)


def _combine(left: Fingerprints, right: Fingerprints) -> Fingerprints:
    mixed = left * _MIXER
    mixed ^= mixed >> 29
    mixed += right
    return mixed


def fingerprints(words: Words, window: int) -> Fingerprints:
    """A hash of each run of `window` rows, by doubling the length of the runs."""
    hashes = words[:, 0]
    for word in words.T[1:]:
        hashes = _combine(hashes, word)
    covered = 1
    while covered < window:
        step = min(covered, window - covered)
        hashes = _combine(hashes[:-step], hashes[step:])
        covered += step
    return hashes * _MIXER


class RepeatFinder:
    """Collects fingerprints of blocks. A match counts only once the rows prove to be equal."""

    def __init__(self, sources: Sequence[Source], modulus: int, false_alarm: float) -> None:
        total_rows = sum(source.rows for source in sources)
        self.window = window_rows(modulus, total_rows, false_alarm)
        self._sources = sources
        self._threshold = min(2**64 * KEPT_FINGERPRINTS // max(total_rows, 1), 2**64 - 1)
        self._hashes: list[Fingerprints] = []
        self._places: list[NDArray[np.intp]] = []
        self._room = 2 * KEPT_FINGERPRINTS + _KEPT_PREFIX * len(sources)

    def add(self, source: int, first_row: int, words: Words) -> None:
        """Takes every block that lies wholly within `words`."""
        if len(words) < self.window:
            return
        hashes = fingerprints(words, self.window)
        keep = hashes <= self._threshold
        keep[: max(_KEPT_PREFIX - first_row, 0)] = True
        kept = np.flatnonzero(keep)
        self._hashes.append(hashes[kept])
        self._places.append((kept + first_row) * len(self._sources) + source)
        self._room -= len(kept)
        if self._room < 0:  # only repeats fill the table, so stop before it grows further
            self.require_none()

    def require_none(self) -> None:
        if not self._hashes:
            return
        hashes, places = np.concatenate(self._hashes), np.concatenate(self._places)
        ordered = np.sort(hashes)
        for suspect in np.unique(ordered[1:][ordered[1:] == ordered[:-1]]):
            self._compare(places[hashes == suspect])

    def _compare(self, places: NDArray[np.intp]) -> None:
        seen: dict[bytes, str] = {}
        for place in places:
            row, index = divmod(int(place), len(self._sources))
            source = self._sources[index]
            block = source.read(range(row, row + self.window)).tobytes()
            here = f"{source.label} at row {row}"
            if block in seen:
                raise Rejected(f"randomness is reused: {here} repeats {seen[block]}")
            seen[block] = here
