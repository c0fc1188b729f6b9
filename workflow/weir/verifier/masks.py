"""Input masks: for each owner J the shares mask_J and mac_mask_J, and the owner's own_mask."""

from collections.abc import Sequence
from pathlib import Path

from weir.verifier.columns import Column, Source, chunks, require_equal
from weir.verifier.macs import Authentication
from weir.verifier.randomness import require_random


def require_masks(folders: Sequence[Path], scheme: Authentication, count: int) -> None:
    """Each party has `count` random masks, whose shares and MACs agree with what it knows."""
    sources: list[Source] = []
    for owner, folder in enumerate(folders):
        shares, macs = scheme.columns(f"mask_{owner}", count)
        own = Column(folder, owner, "own_mask", count, scheme.mac_modulus)
        failure = f"{own.label} is not the shared mask"
        for rows in chunks(count):
            known = scheme.ring.from_words(own.read(rows))
            require_equal(scheme.open(shares, macs, rows), known, rows, failure)
        sources += [own, *shares.parts, *macs.parts]
    require_random(sources, scheme.mac_modulus)
