"""An arithmetic workload's outputs, against the same computation in the clear."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from weir import arithmetic
from weir.inputs import read_column
from weir.verifier.claim import Claim, Coverage, Rejected
from weir.verifier.columns import Column, chunks
from weir.verifier.randomness import require_random
from weir.verifier.rings import Words


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    modulus = claim.modulus_of_asked_width()
    files = claim.keys.get("inputs") or {}
    try:
        workload = arithmetic.load(claim.keys, "workload", modulus)
        if claim.rows() != workload.produced:
            raise Rejected(f"reported {claim.produced} items, not {workload.produced}")
        inputs = [
            _integers(_inputs_of(party, folders[party], files, workload))
            for party in range(len(workload.inputs))
        ]
        pairs = zip_longest(claim.outputs, workload.evaluate(inputs))
        for index, (text, value) in enumerate(pairs):
            if text is None or int(text, 16) != value:
                raise Rejected(f"output value {index} differs from the one computed in the clear")
    except ValueError as problem:
        raise Rejected(str(problem)) from None
    return "true"


def _inputs_of(
    party: int, folder: Path, files: Mapping[str, str], workload: arithmetic.Workload
) -> Iterator[Words]:
    """The party's file, or else the random values that it left in the column `input`."""
    rows = workload.inputs[party]
    if not rows:
        return iter(())
    if str(party) in files:
        return read_column(Path(files[str(party)]), workload.limit, rows)
    drawn = Column(folder, party, "input", rows, 1 << (workload.limit - 1).bit_length())
    require_random([drawn], drawn.modulus)
    return map(drawn.read, chunks(rows))


def _integers(column: Iterator[Words]) -> Iterator[int]:
    for words in column:
        values, *higher = words.T.tolist()
        for place, word in enumerate(higher, 1):
            values = [low | high << 64 * place for low, high in zip(values, word, strict=True)]
        yield from values
