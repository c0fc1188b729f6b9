"""Triples with MACs, modulo 2^bits or a prime: a, b, c, mac_a, mac_b, mac_c and mac_key."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage
from weir.verifier.columns import chunks
from weir.verifier.macs import Authentication
from weir.verifier.masks import require_masks
from weir.verifier.randomness import require_random


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    scheme = Authentication(folders, claim)
    (a, mac_a), (b, mac_b), (c, mac_c) = (scheme.columns(name, claim.rows()) for name in "abc")
    for rows in chunks(claim.rows()):
        product = scheme.ring.multiply(scheme.open(a, mac_a, rows), scheme.open(b, mac_b, rows))
        opened = scheme.open(c, mac_c, rows)
        scheme.require_congruent(opened, product, rows, "wrong triple: c is not a·b")
    require_random([*a.parts, *b.parts, *c.parts, a, b], scheme.modulus)
    require_random([*mac_a.parts, *mac_b.parts, *mac_c.parts], scheme.mac_modulus)
    if masks := claim.keys.get("input_masks"):
        require_masks(folders, scheme, masks)
    return "true"
