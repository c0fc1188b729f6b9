"""Oblivious linear evaluation: two parties' inputs x, and their shares z of the product."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage, Rejected
from weir.verifier.columns import Column, Shared, chunks, require_equal
from weir.verifier.randomness import require_random


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    if len(folders) != 2:
        raise Rejected(f"an OLE has two parties, not {len(folders)}")
    modulus = claim.modulus_of_asked_width()
    inputs = [Column(folders[party], party, "x", claim.rows(), modulus) for party in (0, 1)]
    z = Shared(folders, "z", claim.rows(), modulus)
    for rows in chunks(claim.rows()):
        product = z.ring.multiply(*(z.ring.from_words(x.read(rows)) for x in inputs))
        require_equal(z.open(rows), product, rows, "wrong OLE: z is not the product of the inputs")
    # A user's own inputs may be anything.
    given = {int(party) for party in claim.keys.get("inputs") or {}}
    drawn = [x for party, x in enumerate(inputs) if party not in given]
    require_random([*z.parts, *drawn], modulus)
    return "true"
