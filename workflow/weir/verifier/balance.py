"""The uniformity test: each bit is set as often as it is among all residues."""

import math

import numpy as np

from weir.verifier.claim import Rejected
from weir.verifier.rings import Words, word_count

_LOW_BIT_OF_EACH_NIBBLE = np.uint64(0x1111111111111111)
_LOW_NIBBLES = np.uint64(0x0F0F0F0F0F0F0F0F)
# A nibble counts to 15, and a byte holds 17 such counts.
_IN_A_NIBBLE, _IN_A_BYTE = 15, 17
GROUP_ROWS = _IN_A_NIBBLE * _IN_A_BYTE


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
        if short := -len(words) % GROUP_ROWS:
            words = np.pad(words, [(0, short), (0, 0)])
        # The nibbles of a word serve as sixteen counters, and then its bytes as eight.
        table = words.reshape(_IN_A_NIBBLE, -1)
        ones, nibbles = np.empty_like(table), np.empty((4, table.shape[1]), np.uint64)
        for bit, counters in enumerate(nibbles):
            np.right_shift(table, bit, out=ones)
            ones &= _LOW_BIT_OF_EACH_NIBBLE
            ones.sum(axis=0, out=counters)
        halves = np.stack([nibbles & _LOW_NIBBLES, nibbles >> 4 & _LOW_NIBBLES])
        counters = halves.reshape(8, _IN_A_BYTE, -1).sum(axis=1).view(np.uint8)
        per_byte = counters.reshape(8, -1, 8 * words.shape[1]).sum(axis=1, dtype=np.int64)
        self._ones += per_byte.T.reshape(self._ones.shape)

    def require_balanced(self, label: str, false_alarm: float) -> None:
        limit = math.log(2 * self._bits / false_alarm)
        for bit, ones in enumerate(self._ones.ravel()[: self._bits].tolist()):
            if surprise(ones, self._rows, share_of_ones(self._modulus, bit)) > limit:
                raise Rejected(f"{label} is not uniform: bit {bit} is biased")
