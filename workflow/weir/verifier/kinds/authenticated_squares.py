"""Square pairs with MACs: square_a, square_b, their MACs and mac_key."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier import tuples
from weir.verifier.claim import Claim, Coverage


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    return tuples.check_tuples(folders, claim, tuples.squares)
