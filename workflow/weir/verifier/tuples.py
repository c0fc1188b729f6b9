"""Authenticated tuples. Each kind checks its relation, and names the columns that are random."""

from collections.abc import Callable, Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage
from weir.verifier.columns import Source, chunks
from weir.verifier.macs import Authentication
from weir.verifier.masks import require_masks
from weir.verifier.randomness import require_random

# Those that are uniform modulo `modulus`, and those that are modulo `mac_modulus`.
RandomColumns = tuple[list[Source], list[Source]]
Kind = Callable[[Authentication, int], RandomColumns]


def check_tuples(folders: Sequence[Path], claim: Claim, *kinds: Kind) -> Coverage:
    """`produced` tuples of each kind, and any `input_masks`, all under one key."""
    scheme = Authentication(folders, claim)
    columns = [kind(scheme, claim.rows()) for kind in kinds]
    require_random([column for values, _ in columns for column in values], scheme.modulus)
    require_random([column for _, macs in columns for column in macs], scheme.mac_modulus)
    if masks := claim.keys.get("input_masks"):
        require_masks(folders, scheme, masks)
    return "true"


def triples(scheme: Authentication, count: int) -> RandomColumns:
    (a, mac_a), (b, mac_b), (c, mac_c) = (scheme.columns(name, count) for name in "abc")
    for rows in chunks(count):
        product = scheme.ring.multiply(scheme.open(a, mac_a, rows), scheme.open(b, mac_b, rows))
        opened = scheme.open(c, mac_c, rows)
        scheme.require_congruent(opened, product, rows, "wrong triple: c is not a·b")
    macs = [*mac_a.parts, *mac_b.parts, *mac_c.parts]
    # An online phase opens x - a and y - b in every bit of a ring share.
    pads = [*a.parts, *b.parts] if scheme.modulus != scheme.mac_modulus else []
    return [*a.parts, *b.parts, *c.parts, a, b], [*macs, *pads]


def squares(scheme: Authentication, count: int) -> RandomColumns:
    (a, mac_a), (b, mac_b) = (scheme.columns(f"square_{name}", count) for name in "ab")
    for rows in chunks(count):
        root, opened = scheme.open(a, mac_a, rows), scheme.open(b, mac_b, rows)
        failure = "wrong square: square_b is not square_a²"
        scheme.require_congruent(opened, scheme.ring.multiply(root, root), rows, failure)
    return [*a.parts, *b.parts, a], [*mac_a.parts, *mac_b.parts]


def bits(scheme: Authentication, count: int) -> RandomColumns:
    bit, mac = scheme.columns("bit", count)
    for rows in chunks(count):
        opened = scheme.open(bit, mac, rows)
        square = scheme.ring.multiply(opened, opened)
        scheme.require_congruent(opened, square, rows, "wrong bit: it is neither 0 nor 1")
    require_random([bit], 2)
    return [*bit.parts], [*mac.parts]
