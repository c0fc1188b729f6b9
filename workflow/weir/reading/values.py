"""Numbers, truth values and choices as people type them. Each parser raises ValueError."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from weir.errors import suggest
from weir.reading.document import match

T = TypeVar("T")

_MAX_LENGTH = 120
_MAX_BITS = 4096
_SUFFIXES = {"k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}
_SUFFIXED = re.compile(rf"([\d._]+) ?({'|'.join(_SUFFIXES)})")
# `64,128` may be two numbers, so one separator counts only before 000.
_GROUPED = re.compile(r"\d{1,3}(?:([, '\u00a0\u202f])\d{3}(?:\1\d{3})+|[, '\u00a0\u202f]000)")
# `2-5` and `64/32` look like several values, and arithmetic would quietly make one of them.
_SEVERAL = re.compile(r"\d+( ?(-|/|\.\.+|to) ?\d+)+")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@lru_cache(maxsize=4096)
def parse_integer(text: str) -> int:
    """Reads 1048576, 1_000_000, 1,000,000, 1e6, 2^20, 2**20, 3*2^10, 0x40 or 10k."""
    formula = text
    if _GROUPED.fullmatch(text):
        formula = re.sub(r"\D", "", text)
    elif suffixed := _SUFFIXED.fullmatch(text):
        formula = f"{suffixed[1]} * {_SUFFIXES[suffixed[2]]}"
    elif re.fullmatch(r"0\d+|\d{1,3}\.000", text):
        raise ValueError(f"'{text}' is ambiguous; write the number as in 1000 or 1_000")
    elif "," in text:
        raise ValueError(f"'{text}' is not one number; write a list as [{text}]")
    elif _SEVERAL.fullmatch(text):
        raise ValueError(f"'{text}' is not one number; list each value, as in [2, 3, 4]")
    try:
        number = evaluate(formula, {})
    except ValueError:
        raise ValueError(f"'{text[:40]}' is not a number such as 1000, 1e6 or 2^20") from None
    if number.denominator != 1:
        raise ValueError(f"'{text}' is not a whole number")
    return number.numerator


def integer_within(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        number = parse_integer(text)
        if not low <= number <= high:
            raise ValueError(f"{text} is outside the limits of {low:,} to {high:,}")
        return number

    return parse


def parse_boolean(text: str) -> bool:
    return _TRUTH[one_of(_TRUTH)(text)]


def one_of(choices: Iterable[T]) -> Callable[[str], T]:
    options = list(choices)

    def parse(text: str) -> T:
        choice = match(text, options)
        if choice is None:
            raise ValueError(f"'{text}' is unknown; {suggest(text, options)}")
        return choice

    return parse


def evaluate(formula: str, names: Mapping[str, int]) -> Fraction:
    """The exact value of arithmetic on numbers and `names`."""
    source = formula.strip().replace("^", "**")
    if len(source) > _MAX_LENGTH:
        raise ValueError(f"a formula has at most {_MAX_LENGTH} characters")

    def value(node: ast.expr) -> Fraction:
        match node:
            case ast.Constant(number) if type(number) is int:
                return Fraction(number)
            case ast.Constant(float()):
                decimal = Decimal(ast.get_source_segment(source, node) or "")
                if abs(decimal.adjusted()) < _MAX_LENGTH:
                    return Fraction(decimal)
            case ast.Name(name) if name in names:
                return Fraction(names[name])
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return -value(operand) if isinstance(sign, ast.USub) else value(operand)
            case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
                return Fraction(_OPERATIONS[type(operation)](value(left), value(right)))
        raise ValueError(f"cannot evaluate '{ast.unparse(node)}'")

    try:
        return value(ast.parse(source, mode="eval").body)
    except (SyntaxError, ZeroDivisionError):
        raise ValueError(f"cannot evaluate '{formula}'") from None


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    width = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator != 1 or width * abs(exponent) > _MAX_BITS:
        raise ValueError("the power is too large, or not whole")
    return base**exponent.numerator


_OPERATIONS: dict[type, Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: _power,
}
