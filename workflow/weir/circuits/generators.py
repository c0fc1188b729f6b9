"""The built-in circuits, by what they compute. Their gates are the backend's business."""

from collections.abc import Callable, Sequence

from weir.circuits.circuit import Circuit, CircuitError, from_bits, to_bits

_REGISTER_HALF = 128


def _and_gates(count: int) -> Circuit:
    def evaluate(values: Sequence[int]) -> list[int]:
        register = to_bits(values, [_REGISTER_HALF] * 2)
        steps = -(-count // 3)
        for step in range(steps):
            register.append(register[step] ^ register[step + 1])

        def wire(gate: int) -> int:
            ones = register[gate // 3] + register[gate // 3 + 1]
            return int(ones == (2, 0, 1)[gate % 3])

        return [from_bits([wire(gate) for gate in range(count)[-_REGISTER_HALF:]])]

    return Circuit([_REGISTER_HALF] * 2, count, 0, evaluate)


def _adder_xor_gates(bits: int) -> int:
    return max(1, 4 * bits - 5)


def _adder(bits: int) -> Circuit:
    return Circuit([bits] * 2, bits - 1, _adder_xor_gates(bits), lambda v: [sum(v) % 2**bits])


def _multiplier(bits: int) -> Circuit:
    xor_gates = sum(map(_adder_xor_gates, range(1, bits)))
    return Circuit([bits] * 2, bits**2 - bits + 1, xor_gates, lambda v: [v[0] * v[1] % 2**bits])


def _comparison(bits: int) -> Circuit:
    return Circuit([bits] * 2, bits, 3 * (bits - 1), lambda v: [int(v[0] < v[1])])


_GENERATORS: dict[str, tuple[Callable[[int], Circuit], int]] = {
    "and": (_and_gates, 10_000_000),
    "adder": (_adder, 32_768),
    "multiplier": (_multiplier, 2_048),
    "comparison": (_comparison, 32_768),
}


def by_name(name: str) -> Circuit | None:
    """None if `name` names no generator."""
    kind, colon, size = name.partition(":")
    if not colon or kind not in _GENERATORS:
        return None
    generate, largest = _GENERATORS[kind]
    if not (size.isascii() and size.isdigit() and len(size) < 19 and 1 <= int(size) <= largest):
        raise CircuitError(f"the size in '{name}' must be from 1 to {largest}")
    return generate(int(size))
