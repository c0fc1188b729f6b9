"""For programs that cannot hand over their shares: the run stands, marked as unverified."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    claim.rows()
    return "false"
