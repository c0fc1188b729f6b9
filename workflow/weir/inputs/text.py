"""Text files: one whole number per line, after an optional heading."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import numpy as np

from weir.inputs.problems import InputError, out_of_range
from weir.verifier.rings import Words, word_count

CHUNK_CHARACTERS = 1 << 20
LONGEST_LINE = 1000

# A spreadsheet's error, such as #N/A, is a missing value and no comment.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]$|#+$)")
_DECIMAL = re.compile(r"[+-]?[0-9]+(_[0-9]+)*")
_HEXADECIMAL = re.compile(r"0x[0-9a-f]+(_[0-9a-f]+)*", re.IGNORECASE)
# As NumPy and pandas write floats. Elsewhere, 1.000 is a thousand.
_FLOAT = re.compile(r"[+-]?[0-9]+(\.0{1,2}|\.0{4,}|(\.[0-9]+)?e[+-]?[0-9]{1,3})", re.IGNORECASE)
_HEADING = re.compile(r"(?!(nan?|n/a|null|none|inf|true|false)$)[^\W\d][^,;\t]*", re.IGNORECASE)


def read_text(path: Path, modulus: int, allow_gaps: bool) -> Iterator[Words]:
    """An empty line among values may be a missing one. Allow that only if the length is checked."""
    words = word_count(modulus)
    column = _Column(modulus, allow_gaps)
    for lines in _lines(path):
        packed = b"".join([value.to_bytes(8 * words, "little") for value in column.parse(lines)])
        yield np.frombuffer(packed, "<u8").reshape(-1, words)


def _lines(path: Path) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            while text := file.read(CHUNK_CHARACTERS):
                yield (text + file.readline(LONGEST_LINE + 1)).removesuffix("\n").split("\n")
    except UnicodeDecodeError:
        raise InputError("the file is neither a .npy array nor UTF-8 text") from None


class _Column:
    """Parses lines in order, and keeps the place for errors."""

    def __init__(self, modulus: int, allow_gaps: bool) -> None:
        self._modulus = modulus
        self._allow_gaps = allow_gaps
        self._gap: str | None = None
        self._row = 0
        self._line = 0
        self._headed = False

    def parse(self, lines: list[str]) -> list[int]:
        digits = "".join(lines)
        is_plain = digits.isascii() and digits.isdigit() and all(lines) and _fit(lines)
        if is_plain and not self._gap:
            values = list(map(int, lines))
            if max(values) < self._modulus:
                self._row += len(lines)
                self._line += len(lines)
                return values
        return [value for line in lines if (value := self._parse_line(line)) is not None]

    def _parse_line(self, line: str) -> int | None:
        self._line += 1
        place = f"row {self._row} (from 0; line {self._line})"
        if not _fit([line]):
            raise InputError(f"{place} is longer than {LONGEST_LINE} characters")
        # Spreadsheets pad a column with separators, and may quote it.
        cell = line.strip().rstrip(",;\t ").strip("\"'").strip()
        if not cell and (self._row or self._headed) and not self._allow_gaps:
            self._gap = self._gap or place
        if not cell or _COMMENT.match(cell):
            return None
        if not self._row and not self._headed and _HEADING.fullmatch(cell):
            self._headed = True
            return None
        if self._gap:
            raise InputError(f"{self._gap} is empty; fill or delete the line, or set 'count'")
        value = _number(cell, place)
        if not 0 <= value < self._modulus:
            raise out_of_range(place, self._modulus)
        self._row += 1
        return value


def _fit(lines: list[str]) -> bool:
    return max(map(len, lines)) <= LONGEST_LINE


def _number(cell: str, place: str) -> int:
    if _DECIMAL.fullmatch(cell):
        return int(cell)
    if _HEXADECIMAL.fullmatch(cell):
        return int(cell, 16)
    if _FLOAT.fullmatch(cell) and (number := Decimal(cell)) == int(number):
        if abs(number) >= 2**53 or int(number.as_tuple().exponent) > 0:
            raise InputError(f"{place} may have been rounded; write all its digits, with no point")
        return int(number)
    raise InputError(
        f"{place} is not one whole number; the file must hold a single column, under at most one"
        " heading, in decimal digits with no separators or in hex after 0x"
    )
