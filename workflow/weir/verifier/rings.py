"""Arithmetic on whole columns of residues, for any modulus of up to 512 bits.

`Words` is the layout of a share file: (rows, words), least significant word first. `Residues` is
a ring's own layout, always reduced. An operand of one row broadcasts against the other.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from weir.verifier import limbs

Words = NDArray[np.uint64]
Residues = NDArray[np.int64]

MAX_BITS = 512


def is_power_of_two(number: int) -> bool:
    return number & (number - 1) == 0


def word_count(modulus: int) -> int:
    """How many 64-bit words a residue takes."""
    return -(-(modulus - 1).bit_length() // 64)


def words_of(values: Iterable[int], words: int) -> Words:
    """Non-negative integers in the layout of a share file."""
    raw = b"".join(value.to_bytes(8 * words, "little") for value in values)
    return np.frombuffer(raw, dtype="<u8").reshape(-1, words)


def integers_of(words: Words) -> list[int]:
    """The inverse of `words_of`. It is slow: use it for keys and samples."""
    return [int.from_bytes(row.tobytes(), "little") for row in words]


def rows_below(words: Words, modulus: int) -> NDArray[np.bool_]:
    """Which rows hold a residue."""
    largest = words_of([modulus - 1], word_count(modulus))[0]
    # The top word nearly always decides.
    if (words[:, -1] < largest[-1]).all():
        return np.ones(len(words), np.bool_)
    within: NDArray[np.bool_] = words[:, 0] <= largest[0]
    for word, limit in zip(words.T[1:], largest[1:], strict=True):
        within = (word < limit) | ((word == limit) & within)
    return within


def low_bits(words: Words, modulus: int) -> Words:
    """Reduces modulo a power of two."""
    count = word_count(modulus)
    return words[:, :count] & words_of([modulus - 1], count)


class Ring(Protocol):
    """The integers modulo `modulus`."""

    modulus: int

    def from_words(self, words: Words) -> Residues:
        """Takes values that are already reduced."""

    def to_words(self, residues: Residues) -> Words: ...

    def sum(self, terms: Iterable[Residues]) -> Residues: ...

    def multiply(self, left: Residues, right: Residues) -> Residues: ...


def ring_of(modulus: int) -> Ring:
    """The fastest arithmetic for this modulus."""
    if not is_power_of_two(modulus):
        return BarrettRing(modulus)
    return WordRing(modulus) if modulus <= 2**64 else PowerOfTwoRing(modulus)


def constant(ring: Ring, value: int) -> Residues:
    """One row that holds `value`."""
    return ring.from_words(words_of([value % ring.modulus], word_count(ring.modulus)))


class WordRing:
    """Powers of two up to 2^64, on the machine's wrapping arithmetic."""

    def __init__(self, modulus: int) -> None:
        self.modulus = modulus
        self._mask = np.uint64(modulus - 1).view(np.int64)

    def from_words(self, words: Words) -> Residues:
        return words.T.view(np.int64)

    def to_words(self, residues: Residues) -> Words:
        return residues.view(np.uint64).T

    def sum(self, terms: Iterable[Residues]) -> Residues:
        return reduce(np.add, terms) & self._mask

    def multiply(self, left: Residues, right: Residues) -> Residues:
        return left * right & self._mask


class _LimbRing:
    def __init__(self, modulus: int) -> None:
        self.modulus = modulus
        self._length = limbs.length(modulus - 1)

    def from_words(self, words: Words) -> Residues:
        return limbs.split(words, self._length)

    def to_words(self, residues: Residues) -> Words:
        return limbs.join(residues, word_count(self.modulus))


class PowerOfTwoRing(_LimbRing):
    """Wider powers of two: reducing is dropping the high bits."""

    def __init__(self, modulus: int) -> None:
        super().__init__(modulus)
        self._mask = limbs.of(modulus - 1)

    def sum(self, terms: Iterable[Residues]) -> Residues:
        return limbs.carry(reduce(np.add, terms, np.zeros((1, 1), np.int64))) & self._mask

    def multiply(self, left: Residues, right: Residues) -> Residues:
        return limbs.multiply(left, right, self._length) & self._mask


class BarrettRing(_LimbRing):
    """Any other modulus, by Barrett's reduction (Handbook of Applied Cryptography, 14.42)."""

    def __init__(self, modulus: int) -> None:
        super().__init__(modulus)
        self._divisor = limbs.of(modulus, self._length + 1)
        self._reciprocal = limbs.of((1 << 2 * self._length * limbs.BITS) // modulus)

    def sum(self, terms: Iterable[Residues]) -> Residues:
        total, count = np.zeros((self._length, 1), np.int64), 0
        for term in terms:
            total, count = total + term, count + 1
        total = limbs.carry(limbs.widen(total, self._length + 1))
        for doublings in reversed(range((count - 1).bit_length())):
            total = _subtract_once(total, limbs.of(self.modulus << doublings, self._length + 1))
        return total[: self._length]

    def multiply(self, left: Residues, right: Residues) -> Residues:
        length = self._length
        product = limbs.multiply(left, right, 2 * length)
        scaled = limbs.multiply(product[length - 1 :], self._reciprocal, 2 * length + 2)
        multiple = limbs.multiply(scaled[length + 1 :], self._divisor, length + 1)
        remainder = limbs.carry(product[: length + 1] - multiple)
        remainder[-1] &= limbs.MASK
        # The estimated quotient is at most two short.
        return _subtract_once(_subtract_once(remainder, self._divisor), self._divisor)[:length]


def _subtract_once(value: Residues, amount: Residues) -> Residues:
    """In the rows where that leaves no less than zero."""
    difference = limbs.carry(value - amount)
    # A mask, since `np.where` mispredicts half of its branches.
    change = value ^ difference
    change &= difference[-1] >> 63
    change ^= difference
    return change
