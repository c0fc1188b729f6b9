"""A Boolean circuit's outputs, against its evaluation in the clear."""

from collections.abc import Sequence
from pathlib import Path

from weir import circuits
from weir.verifier.claim import Claim, Coverage, Rejected
from weir.verifier.columns import Column

_WORD_BITS = 64


def check(folders: Sequence[Path], claim: Claim) -> Coverage:
    try:
        circuit = circuits.load(claim.keys["circuit"])
        given = circuits.given_inputs(circuit, claim.keys.get("inputs"))
    except circuits.CircuitError as problem:
        raise Rejected(str(problem)) from None
    if claim.produced != max(circuit.gates, 1):
        raise Rejected(f"reported {claim.produced} gates, but the circuit has {circuit.gates}")
    inputs = [
        given[party] if party in given else _drawn_input(folders, party, width)
        for party, width in enumerate(circuit.input_widths)
    ]
    expected = circuit.evaluate(inputs)
    if len(claim.outputs) != len(expected):
        raise Rejected(f"reported {len(claim.outputs)} output values, not {len(expected)}")
    for index, (text, value) in enumerate(zip(claim.outputs, expected, strict=True)):
        if int(text, 16) != value:
            raise Rejected(f"output value {index} differs from the circuit's")
    return "true"


def _drawn_input(folders: Sequence[Path], party: int, width: int) -> int:
    """A random input, a word to a row. Party 0 holds those of the parties that were not started."""
    if width == 0:
        return 0
    holder = party if folders[party].is_dir() and any(folders[party].iterdir()) else 0
    rows = -(-width // _WORD_BITS)
    column = Column(folders[holder], holder, f"input_{party}", rows, 2**_WORD_BITS)
    value = int.from_bytes(column.read(range(rows)).tobytes(), "little")
    if value >> width:
        raise Rejected(f"{column.label} has more than {width} bits")
    if width >= _WORD_BITS and value in (0, 2**width - 1):
        raise Rejected(f"{column.label} is not random")
    return value
