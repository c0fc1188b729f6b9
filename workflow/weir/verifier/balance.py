"""The uniformity test: each bit is set as often as it is among all residues."""

import math

import numpy as np

from weir.verifier.claim import Rejected
from weir.verifier.rings import Words, word_count

_LOW_BIT_OF_EACH_BYTE = np.uint64(0x0101010101010101)
_ROWS_PER_BYTE_COUNTER = 255


def share_of_ones(modulus: int, bit: int) -> float:
    """The fraction of the residues that have this bit set."""
    periods, rest = divmod(modulus, 2 << bit)
    return ((periods << bit) + max(rest - (1 << bit), 0)) / modulus


def surprise(ones: int, rows: int, chance: float) -> float:
    """Chernoff's exponent: a count this far out on its side has probability below e^-surprise."""
    outcomes = ((ones, chance), (rows - ones, 1 - chance))
    return sum(seen * math.log(seen / (rows * share)) for seen, share in outcomes if seen)


class BitBalance:
    """Counts the ones at each bit position of a column."""

    def __init__(self, modulus: int) -> None:
        self._modulus = modulus
        self._bits = (modulus - 1).bit_length()
        self._rows = 0
        self._ones = np.zeros((word_count(modulus), 8, 8), dtype=np.int64)  # word, byte, bit

    def add(self, words: Words) -> None:
        self._rows += len(words)
        # The eight bytes of a word serve as eight counters, which must not overflow.
        groups = -(-len(words) // _ROWS_PER_BYTE_COUNTER)
        padded = np.zeros((_ROWS_PER_BYTE_COUNTER * groups, words.shape[1]), dtype=np.uint64)
        padded[: len(words)] = words
        table = padded.reshape(_ROWS_PER_BYTE_COUNTER, -1)
        for bit in range(min(8, self._bits)):
            counters = (table >> bit & _LOW_BIT_OF_EACH_BYTE).sum(axis=0)
            per_byte = counters.view(np.uint8).reshape(groups, -1, 8)
            self._ones[:, :, bit] += per_byte.sum(axis=0, dtype=np.int64)

    def require_balanced(self, label: str, false_alarm: float) -> None:
        limit = math.log(2 * self._bits / false_alarm)
        for bit, ones in enumerate(self._ones.ravel()[: self._bits].tolist()):
            if surprise(ones, self._rows, share_of_ones(self._modulus, bit)) > limit:
                raise Rejected(f"{label} is not uniform: bit {bit} is biased")
