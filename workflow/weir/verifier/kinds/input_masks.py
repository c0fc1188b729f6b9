"""Input masks alone: `produced` for each party, and mac_key."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.claim import Claim, Coverage
from weir.verifier.macs import Authentication
from weir.verifier.masks import require_masks


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    require_masks(folders, Authentication(folders, claim), claim.rows())
    return "true"
