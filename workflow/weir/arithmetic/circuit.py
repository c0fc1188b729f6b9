"""An arithmetic circuit on vectors."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

MAX_GATES = 2**20
MAX_VALUES = 2**22
MAX_OUTPUTS = 2**20

_OPERATIONS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


@dataclass
class Circuit:
    """Gate i sets wire i. Each method adds a gate and returns its wire, or raises ValueError."""

    gates: list[tuple[str, tuple[int, ...]]] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    inputs: list[int] = field(default_factory=list)  # how many each party gives
    products: int = 0  # of two secret values
    outputs: int = 0
    _is_secret: list[bool] = field(default_factory=list)
    _values: int = 0

    def input(self, party: int, length: int) -> int:
        wire = self._add("input", (party, length), length, is_secret=True)
        self.inputs += [0] * (party + 1 - len(self.inputs))
        self.inputs[party] += length
        return wire

    def constant(self, value: int) -> int:
        if value >> 128:
            raise ValueError("a constant has at most 128 bits")
        return self._add("constant", (value % 2**64, value >> 64), 1, is_secret=False)

    def combine(self, operation: str, left: int, right: int) -> int:
        short, long = sorted((self.lengths[left], self.lengths[right]))
        if short not in (1, long):
            raise ValueError(f"vectors of {short} and {long} values do not pair up")
        secrets = self._is_secret[left] + self._is_secret[right]
        self.products += long if operation == "mul" and secrets == 2 else 0
        return self._add(operation, (left, right), long, secrets > 0)

    def sum(self, wire: int) -> int:
        return self._add("sum", (wire,), 1, self._is_secret[wire])

    def slice(self, wire: int, rows: range) -> int:
        return self._add("slice", (wire, rows.start, len(rows)), len(rows), self._is_secret[wire])

    def output(self, wire: int) -> int:
        self.outputs += self.lengths[wire]
        if self.outputs > MAX_OUTPUTS:
            raise ValueError(f"more than {MAX_OUTPUTS:,} output values")
        return self._add("output", (wire,), self.lengths[wire], is_secret=False)

    def compiled(self) -> list[dict[str, Any]]:
        """The gates as a job holds them."""
        return [{kind: terms if len(terms) > 1 else terms[0]} for kind, terms in self.gates]

    def evaluate(self, inputs: Sequence[Iterator[int]], modulus: int) -> Iterator[int]:
        wires: list[list[int]] = []
        for (kind, terms), length in zip(self.gates, self.lengths, strict=True):
            match kind:
                case "input":
                    values = list(itertools.islice(inputs[terms[0]], length))
                case "constant":
                    values = [terms[0] + (terms[1] << 64)]
                case "sum":
                    values = [sum(wires[terms[0]])]
                case "slice":
                    values = wires[terms[0]][terms[1] : terms[1] + length]
                case "output":
                    values = wires[terms[0]]
                    yield from values
                case _:
                    left, right = (wires[wire] * (length // len(wires[wire])) for wire in terms)
                    values = list(map(_OPERATIONS[kind], left, right))
            wires.append([value % modulus for value in values])

    def _add(self, kind: str, terms: tuple[int, ...], length: int, is_secret: bool) -> int:
        self._values += length
        if length < 1:
            raise ValueError("a vector needs one value or more")
        if len(self.gates) == MAX_GATES or self._values > MAX_VALUES:
            raise ValueError(f"more than {MAX_GATES:,} gates, or {MAX_VALUES:,} values on wires")
        self.gates.append((kind, terms))
        self.lengths.append(length)
        self._is_secret.append(is_secret)
        return len(self.gates) - 1
