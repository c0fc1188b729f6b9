"""The text of an arithmetic circuit: one assignment or output a line. Nothing in it is run."""

import ast
from functools import lru_cache
from pathlib import Path

from weir.arithmetic.circuit import Circuit
from weir.errors import suggest

MAX_FILE_BYTES = 2**25
LONGEST_LINE = 10_000
MAX_PARTIES = 1000

_OPERATORS: dict[type, str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_CALLS = {"input": "input(PARTY) or input(PARTY, LENGTH)", "output": "output(x)", "sum": "sum(x)"}


def read(path: Path) -> Circuit:
    """Raises ValueError, with the file and the line."""
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as problem:
        raise ValueError(f"{path}: {problem.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path}: the file is not UTF-8 text") from None


@lru_cache(maxsize=16)
def _read(path: Path, _version: int) -> Circuit:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path}: longer than {MAX_FILE_BYTES:,} bytes")
    compiler = _Compiler()
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            compiler.line(line)
        except SyntaxError as problem:
            raise ValueError(f"{path}:{number}: {problem.msg}") from None
        except (RecursionError, MemoryError):
            raise ValueError(f"{path}:{number}: too many terms; split the line") from None
        except ValueError as problem:
            raise ValueError(f"{path}:{number}: {problem}") from None
    if not compiler.circuit.outputs:
        raise ValueError(f"{path}: the circuit has no output; add a line such as output(x)")
    return compiler.circuit


class _Compiler:
    def __init__(self) -> None:
        self.circuit = Circuit()
        self._wires: dict[str, int] = {}

    def line(self, text: str) -> None:
        if len(text) > LONGEST_LINE:
            raise ValueError(f"longer than {LONGEST_LINE:,} characters")
        for statement in ast.parse(" ".join(text.split())).body:
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    self._wires[name] = self._wire(value)
                case ast.AugAssign(ast.Name(name) as target, operator, value):
                    self._wires[name] = self._wire(ast.BinOp(target, operator, value))
                case ast.Expr(ast.Call(ast.Name(name)) as call) if name.lower() == "output":
                    self._wire(call)
                case _:
                    raise ValueError("expected NAME = EXPRESSION, or output(EXPRESSION)")

    def _wire(self, node: ast.expr) -> int:
        circuit = self.circuit
        match node:
            case ast.Name(name) if name in self._wires:
                return self._wires[name]
            case ast.Name(name):
                hint = suggest(name, list(self._wires)[-20:])
                raise ValueError(f"'{name[:40]}' is used before it is set; {hint}")
            case ast.Constant():
                return circuit.constant(_whole(node))
            case ast.UnaryOp(ast.USub(), operand):
                return circuit.combine("sub", circuit.constant(0), self._wire(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._wire(operand)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return circuit.combine(_OPERATORS[type(operator)], *map(self._wire, (left, right)))
            case ast.BinOp(base, ast.Pow(), exponent):
                return self._power(self._wire(base), _whole(exponent))
            case ast.Subscript(vector, place):
                wire = self._wire(vector)
                return circuit.slice(wire, _rows(place, circuit.lengths[wire]))
            case ast.Call(ast.Name(name), arguments, []) if name.lower() in _CALLS:
                return self._call(name.lower(), arguments)
            case ast.Call(ast.Name(name), _, []):
                raise ValueError(f"there is no function '{name[:40]}'; {suggest(name, _CALLS)}")
        raise ValueError(
            f"cannot compute '{ast.unparse(node)[:40]}': a circuit has +, -, *, ** for a power, "
            f"x[i], x[i:j], {', '.join(_CALLS.values())}"
        )

    def _call(self, name: str, arguments: list[ast.expr]) -> int:
        match name, arguments:
            case "input", [party] | [party, _] if _whole(party) < MAX_PARTIES:
                return self.circuit.input(*[*map(_whole, arguments), 1][:2])
            case "output", [vector]:
                return self.circuit.output(self._wire(vector))
            case "sum", [vector]:
                return self.circuit.sum(self._wire(vector))
        raise ValueError(f"expected {_CALLS[name]}")

    def _power(self, base: int, exponent: int) -> int:
        if not 1 <= exponent < 2**128:
            raise ValueError("an exponent runs from 1 to below 2^128")
        power = base
        for bit in f"{exponent:b}"[1:]:
            power = self.circuit.combine("mul", power, power)
            power = self.circuit.combine("mul", power, base) if bit == "1" else power
        return power


def _whole(node: ast.expr) -> int:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    raise ValueError(f"'{ast.unparse(node)[:40]}' is not a whole number from 0, in digits")


def _rows(place: ast.expr, length: int) -> range:
    if isinstance(place, ast.Slice) and place.step is None:
        first = _whole(place.lower) if place.lower else 0
        rows = range(first, _whole(place.upper) if place.upper else length)
    else:
        rows = range(_whole(place), _whole(place) + 1)
    if rows.stop > length:
        raise ValueError(f"the vector has the places 0 to {length - 1}")
    return rows
