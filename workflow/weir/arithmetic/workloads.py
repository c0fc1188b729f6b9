"""What each workload takes from the parties, and what it computes."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from weir.arithmetic import language

# How much wider a comparison's mask is than the difference that it hides.
MASK_BITS = 40

Inputs = Sequence[Iterator[int]]


@dataclass(frozen=True)
class Workload:
    job: Any  # as a party is told of it
    inputs: list[int]  # how many each party gives
    limit: int  # every input is below this
    produced: int
    tuples: int  # at least as many as it spends of any one kind
    evaluate: Callable[[Inputs], Iterable[int]]
    count_is_rows: bool = False
    keys: dict[str, Any] = field(
        default_factory=lambda: {"value_bits": None}
    )  # as a row shows them

    def rows_of(self, party: int) -> int:
        return self.inputs[party] if party < len(self.inputs) else 0


def load(keys: Mapping[str, Any], key: str, modulus: int) -> Workload:
    """The workload that `keys[key]` names. Raises ValueError if it cannot run."""
    builtin = _BUILTIN.get(keys[key])
    return builtin(keys, modulus) if builtin else _circuit(Path(keys[key]), modulus)


def _multiply(keys: Mapping[str, Any], modulus: int) -> Workload:
    chains = keys["width"] * keys["threads"]
    rounds = -(-keys["count"] // chains)

    def evaluate(inputs: Inputs) -> list[int]:
        (x,), (y,) = inputs
        return [sum(range(x, x + chains)) * pow(2 * y + 1, rounds, modulus) % modulus]

    return Workload("multiply", [1, 1], modulus, rounds * chains, rounds * chains + 1, evaluate)


def _inner_product(keys: Mapping[str, Any], modulus: int) -> Workload:
    def evaluate(inputs: Inputs) -> list[int]:
        return [sum(map(operator.mul, *inputs)) % modulus]

    count = keys["count"]
    return Workload("inner-product", [count] * 2, modulus, count, count + 1, evaluate, True)


def _comparison(keys: Mapping[str, Any], modulus: int) -> Workload:
    count, bits = keys["count"], keys["value_bits"]
    if not modulus % 2:
        raise ValueError("a comparison spends shared bits, which exist modulo a prime alone")
    if (needed := bits + MASK_BITS + 2) > modulus.bit_length():
        raise ValueError(
            f"a field of {modulus.bit_length()} bits is too narrow to mask values of {bits}: "
            f"that takes {needed} bits"
        )

    def evaluate(inputs: Inputs) -> Iterator[int]:
        return map(int, map(operator.lt, *inputs))

    tuples = count * max(needed, 2 * bits)
    return Workload("comparison", [count] * 2, 1 << bits, count, tuples, evaluate, True, {})


def _circuit(path: Path, modulus: int) -> Workload:
    circuit = language.read(path)
    produced = max(circuit.products, 1)
    return Workload(
        job={"circuit": circuit.compiled()},
        inputs=circuit.inputs,
        limit=modulus,
        produced=produced,
        tuples=produced + circuit.outputs,
        evaluate=lambda inputs: circuit.evaluate(inputs, modulus),
        keys={"count": produced, "width": None, "value_bits": None},
    )


_BUILTIN = {"multiply": _multiply, "inner-product": _inner_product, "comparison": _comparison}
