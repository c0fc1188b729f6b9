"""Oblivious linear evaluation: two parties' inputs x, and their shares z of the product."""

from collections.abc import Sequence
from pathlib import Path

from weir.inputs import InputError, read_column
from weir.verifier.claim import Claim, Coverage, Rejected
from weir.verifier.columns import Column, Shared, chunks, require_equal, require_rows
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
    given = {int(party): Path(name) for party, name in (claim.keys.get("inputs") or {}).items()}
    for party, path in given.items():
        _require_own_input(inputs[party], path)
    # A user's own inputs may be anything.
    drawn = [x for party, x in enumerate(inputs) if party not in given]
    require_random([*z.parts, *drawn], modulus)
    return "true"


def _require_own_input(used: Column, path: Path) -> None:
    rows = range(0)
    try:
        for values in read_column(path, used.modulus, used.rows):
            rows = range(rows.stop, rows.stop + len(values))
            same = (used.read(rows) == values).all(axis=1)
            require_rows(same, rows, f"{used.label} is not its input")
    except InputError as problem:
        raise Rejected(str(problem)) from None
