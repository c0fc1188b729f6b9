"""As many triples as square pairs and bits, all with MACs under one key."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier import tuples
from weir.verifier.claim import Claim, Coverage


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    return tuples.check_tuples(folders, claim, tuples.triples, tuples.squares, tuples.bits)
