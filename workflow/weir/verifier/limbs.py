"""Columns of wide integers as (limbs, rows) arrays, so that each step is one NumPy call."""

import numpy as np
from numpy.typing import NDArray

Limbs = NDArray[np.int64]

# Products of two limbs take 56 bits, so 127 of them add up without overflow.
BITS = 28
MASK = (1 << BITS) - 1


def length(value: int) -> int:
    """How many limbs `value` takes."""
    return -(-value.bit_length() // BITS)


def of(value: int, count: int | None = None) -> Limbs:
    """One row that holds `value`."""
    digits = [[value >> BITS * index & MASK] for index in range(count or length(value))]
    return np.array(digits, dtype=np.int64)


def split(words: NDArray[np.uint64], count: int) -> Limbs:
    """Cuts (rows, words) into `count` limbs."""
    columns = np.ascontiguousarray(words.T)
    limbs = np.empty((count, len(words)), dtype=np.uint64)
    for index, limb in enumerate(limbs):
        word, shift = divmod(BITS * index, 64)
        np.right_shift(columns[word], shift, out=limb)
        if shift + BITS > 64 and word + 1 < len(columns):
            limb |= columns[word + 1] << (64 - shift)
    limbs &= MASK
    return limbs.view(np.int64)


def join(limbs: Limbs, count: int) -> NDArray[np.uint64]:
    """The inverse of `split`."""
    columns = np.zeros((count, limbs.shape[1]), dtype=np.uint64)
    for index, limb in enumerate(limbs.view(np.uint64)):
        word, shift = divmod(BITS * index, 64)
        columns[word] |= limb << shift
        if shift + BITS > 64 and word + 1 < count:
            columns[word + 1] |= limb >> (64 - shift)
    return columns.T


def widen(limbs: Limbs, count: int) -> Limbs:
    """The same values in `count` limbs."""
    return np.concatenate([limbs, np.zeros((count - len(limbs), limbs.shape[1]), np.int64)])


def carry(limbs: Limbs) -> Limbs:
    """Normalises in place. The top limb keeps the excess and the sign."""
    for index in range(len(limbs) - 1):
        limbs[index + 1] += limbs[index] >> BITS
    limbs[:-1] &= MASK
    return limbs


def multiply(left: Limbs, right: Limbs, count: int) -> Limbs:
    """The low `count` limbs of the product."""
    product = np.zeros((count, max(left.shape[1], right.shape[1])), dtype=np.int64)
    for index, limb in enumerate(left[:count]):
        reach = min(len(right), count - index)
        product[index : index + reach] += limb * right[:reach]
    carry(product)[-1] &= MASK
    return product
