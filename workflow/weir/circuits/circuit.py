"""What the harness knows of a circuit, and the parties' input values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_NUMBER = re.compile(r"0x([0-9a-f][0-9a-f_]*)|0b([01][01_]*)|([0-9][0-9_]{0,4000})")


class CircuitError(ValueError):
    """The message names the cause, and never quotes an input value."""


@dataclass(frozen=True)
class Circuit:
    """Input value i belongs to party i. A value's first wire is its least significant bit."""

    input_widths: Sequence[int]
    and_gates: int
    xor_gates: int
    evaluate: Callable[[Sequence[int]], list[int]]

    @property
    def gates(self) -> int:
        return self.and_gates + self.xor_gates


def given_inputs(circuit: Circuit, texts: Mapping[str, str] | None) -> dict[int, int]:
    """The values that a scenario gives, by party."""
    values = {}
    for key, text in (texts or {}).items():
        party = int(key)
        if party >= len(circuit.input_widths):
            raise CircuitError(f"the circuit takes no input from party {party}")
        if not (found := _NUMBER.fullmatch(text.strip().lower())):
            raise CircuitError(
                f"party {party}'s input is not a whole number such as 31, 0x1f or 0b11111"
            )
        base = 16 if found[1] else 2 if found[2] else 10
        values[party] = int((found[1] or found[2] or found[3]).replace("_", ""), base)
        if values[party] >> (width := circuit.input_widths[party]):
            raise CircuitError(f"party {party}'s input does not fit the circuit's {width} bits")
    return values


def to_bits(values: Sequence[int], widths: Sequence[int]) -> bytearray:
    pairs = zip(values, widths, strict=True)
    return bytearray(value >> bit & 1 for value, width in pairs for bit in range(width))


def from_bits(bits: Sequence[int]) -> int:
    return sum(bit << position for position, bit in enumerate(bits))
