"""Bristol Fashion, and the older Bristol format."""

import itertools
import re
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path

from weir.circuits.circuit import Circuit, CircuitError, from_bits, to_bits

MAX_WIRES = 2**24
MAX_VALUE_BITS = 2**16
MAX_FILE_BYTES = 2**29

# Each gate's outputs for the inputs (a, b), at bit a + 2b.
_TRUTH = {"XOR": 0b0110, "AND": 0b1000, "MAND": 0b1000, "INV": 0b0101, "NOT": 0b0101, "EQW": 0b1010}
_SHAPES = {"XOR": (2, 1), "AND": (2, 1), "INV": (1, 1), "NOT": (1, 1), "EQW": (1, 1), "EQ": (1, 1)}
_LETTER = re.compile("[A-Za-z]")

Line = tuple[int, list[str]]


class _Fault(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")


def read(path: Path) -> Circuit:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CircuitError(f"{path}: longer than {MAX_FILE_BYTES} bytes")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        try:
            return _parse((at, words) for at, text in enumerate(file, 1) if (words := text.split()))
        except _Fault as fault:
            raise CircuitError(f"{path}:{fault}") from None


def _parse(lines: Iterator[Line]) -> Circuit:
    first, sizes = _header(next(lines, None), 1, "the numbers of gates and wires")
    if len(sizes) != 2:
        raise _Fault(first, "expected the numbers of gates and wires")
    gates, wires = sizes
    if max(sizes) > MAX_WIRES:
        raise _Fault(first, f"more than {MAX_WIRES} gates or wires")

    second, widths = _header(next(lines, None), first, "the inputs' widths")
    following = next(lines, None)
    is_gate = following is not None and any(map(_LETTER.search, following[1]))
    if len(widths) == 3 and (following is None or is_gate):
        inputs, third, outputs = widths[:2], second, widths[2:]
        lines = itertools.chain([following] if following else [], lines)
    else:
        inputs = _counted(second, widths, "input")
        third, widths = _header(None if is_gate else following, second, "the outputs' widths")
        outputs = _counted(third, widths, "output")
    _check_bits(second, sum(inputs), wires, "input")
    _check_bits(third, sum(outputs), wires, "output")

    netlist = _Netlist(inputs, outputs, wires)
    found = 0
    for found, (at, words) in enumerate(lines, 1):
        if found > gates:
            raise _Fault(at, f"more gates than the {gates} declared")
        netlist.read_gate(at, words)
    if found < gates:
        raise _Fault(first, f"{gates} gates declared, but {found} found")
    if (unset := netlist.is_set.find(0, wires - sum(outputs))) >= 0:
        raise _Fault(third, f"output wire {unset} is never set")
    counts = (netlist.truths.count(_TRUTH[kind]) for kind in ("AND", "XOR"))
    return Circuit(inputs, next(counts), next(counts), netlist.evaluate)


def _header(line: Line | None, previous: int, expected: str) -> tuple[int, list[int]]:
    if line is None:
        raise _Fault(previous, f"expected {expected} next")
    return line[0], _numbers(*line)


def _numbers(at: int, words: Sequence[str]) -> list[int]:
    for word in words:
        if not (word.isdigit() and word.isascii() and len(word) <= 18):
            hint = "; save the file as UTF-8 text" if "\0" in word else ""
            raise _Fault(at, f"{word[:20]!r} is not a number{hint}")
    return list(map(int, words))


def _counted(at: int, numbers: list[int], kind: str) -> list[int]:
    declared, *widths = numbers
    if declared != len(widths):
        raise _Fault(at, f"{declared} {kind} values declared, but {len(widths)} widths found")
    return widths


def _check_bits(at: int, bits: int, wires: int, kind: str) -> None:
    if bits == 0:
        raise _Fault(at, f"no {kind} bits")
    if bits > MAX_VALUE_BITS:
        raise _Fault(at, f"more than {MAX_VALUE_BITS} {kind} bits")
    if bits > wires:
        raise _Fault(at, f"{bits} {kind} bits, but only {wires} wires")


class _Netlist:
    """Gates as truth tables on two wires."""

    def __init__(self, inputs: list[int], outputs: list[int], wires: int) -> None:
        self._inputs, self._outputs = inputs, outputs
        self.is_set = bytearray(b"\1" * sum(inputs)).ljust(wires, b"\0")
        self.truths = bytearray()
        self._wires = array("I")

    def read_gate(self, at: int, words: list[str]) -> None:
        if self._take_usual_gate(words):
            return
        name = words.pop()
        kind = name.upper() if name.isascii() else name
        if kind not in _SHAPES and kind != "MAND":
            raise _Fault(at, f"unknown gate {name[:20]!r}")
        if len(numbers := _numbers(at, words)) < 2:
            raise _Fault(at, "expected the numbers of input and output wires")
        reads, sets, *wires = numbers
        if (reads, sets) != _SHAPES.get(kind, (2 * max(sets, 1), sets or 1)):
            shape = {
                (2, 1): "2 inputs and 1 output",
                (1, 1): "1 input and 1 output",
                None: "2 inputs for each output",
            }[_SHAPES.get(kind)]
            raise _Fault(at, f"{kind} has {shape}, not {reads} and {sets}")
        if len(wires) != reads + sets:
            raise _Fault(at, f"{reads + sets} wires declared, but {len(wires)} found")
        if kind == "EQ":
            if wires[0] > 1:
                raise _Fault(at, f"EQ sets 0 or 1, not {wires[0]}")
            self._add(at, 0b1111 * wires[0], 0, 0, wires[1])
            return
        for wire in wires[:reads]:
            if not self._state(at, wire):
                raise _Fault(at, f"wire {wire} is used before it is set")
        for index in range(sets):
            self._add(
                at, _TRUTH[kind], wires[index], wires[reads - sets + index], wires[reads + index]
            )

    def evaluate(self, values: Sequence[int]) -> list[int]:
        bits = to_bits(values, self._inputs).ljust(len(self.is_set), b"\0")
        wires = iter(self._wires)
        for truth, left, right, output in zip(self.truths, wires, wires, wires, strict=True):
            bits[output] = truth >> (bits[left] + 2 * bits[right]) & 1
        edges = itertools.accumulate(self._outputs, initial=len(bits) - sum(self._outputs))
        return [from_bits(bits[start:end]) for start, end in itertools.pairwise(edges)]

    def _take_usual_gate(self, words: list[str]) -> bool:
        """A short cut for nearly every line. It leaves anything odd to `read_gate` to name."""
        match words:
            case ["2", "1", left, right, output, "XOR" | "AND" as kind]:
                digits, is_set = left + right + output, self.is_set
                if digits.isascii() and digits.isdigit() and len(digits) <= 24:
                    wires = a, b, c = int(left), int(right), int(output)
                    if max(wires) < len(is_set) and is_set[a] and is_set[b] and not is_set[c]:
                        is_set[c] = 1
                        self.truths.append(_TRUTH[kind])
                        self._wires.extend(wires)
                        return True
        return False

    def _add(self, at: int, truth: int, left: int, right: int, output: int) -> None:
        if self._state(at, output):
            raise _Fault(at, f"wire {output} is set twice")
        self.is_set[output] = 1
        self.truths.append(truth)
        self._wires.extend((left, right, output))

    def _state(self, at: int, wire: int) -> int:
        if wire >= len(self.is_set):
            raise _Fault(at, f"wire {wire} is out of range: the last is {len(self.is_set) - 1}")
        return self.is_set[wire]
