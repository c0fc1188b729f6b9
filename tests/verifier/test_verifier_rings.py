import itertools
import random

import pytest

from weir.verifier.rings import constant, integers_of, ring_of, word_count, words_of

WIDTHS = [2, 27, 28, 29, 56, 57, 63, 64, 65, 84, 112, 127, 128, 129, 192, 256, 448, 512]


@pytest.mark.parametrize("bits", WIDTHS)
def test_arithmetic_matches_python(bits):
    rng = random.Random(bits)
    half = 2 ** (bits - 1)
    for modulus in (half, half + 1, half + rng.randrange(half), 2 * half - 1, 2 * half):
        edges = [0, 1, modulus // 2, modulus - 2, modulus - 1]
        pairs = [*itertools.product(edges, edges)]
        pairs += [(rng.randrange(modulus), rng.randrange(modulus)) for _ in range(200)]
        ring = ring_of(modulus)
        left, right = (
            ring.from_words(words_of(side, word_count(modulus)))
            for side in zip(*pairs, strict=True)
        )
        for result, expected in [
            (ring.multiply(left, right), [x * y for x, y in pairs]),
            (ring.sum([left, right, left]), [2 * x + y for x, y in pairs]),
            (ring.sum([left] * 16 + [right]), [16 * x + y for x, y in pairs]),
            (ring.sum([left]), [x for x, _ in pairs]),
            (ring.multiply(constant(ring, -1), right), [-y for _, y in pairs]),
            (ring.sum([constant(ring, 1), right]), [1 + y for _, y in pairs]),
        ]:
            assert integers_of(ring.to_words(result)) == [each % modulus for each in expected]
