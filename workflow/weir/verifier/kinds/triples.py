"""Passive multiplication triples modulo 2^bits: columns a, b and c."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage, Rejected
from weir.verifier.columns import Shared, chunks, require_equal
from weir.verifier.randomness import require_random
from weir.verifier.rings import is_power_of_two


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    modulus = claim.modulus_of_asked_width()
    if not is_power_of_two(modulus):
        raise Rejected(f"the reported modulus is not 2^{claim.keys['bits']}")
    a, b, c = (Shared(folders, name, claim.rows(), modulus) for name in "abc")
    for rows in chunks(claim.rows()):
        product = c.ring.multiply(a.open(rows), b.open(rows))
        require_equal(c.open(rows), product, rows, "wrong triple: c is not a·b")
    require_random([*a.parts, *b.parts, *c.parts, a, b], modulus)
    return "true"
