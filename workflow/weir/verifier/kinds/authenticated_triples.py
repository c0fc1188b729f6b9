"""Triples with MACs, modulo 2^bits or a prime: a, b, c, mac_a, mac_b, mac_c and mac_key."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier import tuples
from weir.verifier.claim import Claim, Coverage


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    return tuples.check_tuples(folders, claim, tuples.triples)
