"""Numbers, units and keys as a reader would write them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from weir.analysis.estimates import Estimate, Ratio

Formatter = Callable[[float], str]

TIMES = "\N{MULTIPLICATION SIGN}"
DASH = "\N{EN DASH}"


def number(value: float) -> str:
    """Three significant digits, without an exponent."""
    if value == 0 or not math.isfinite(value):
        return "∞" if value else "0"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{max(2 - math.floor(math.log10(abs(rounded))), 0)}f}"


def _scaled(value: float, units: Mapping[str, float]) -> str:
    rounded = float(f"{value:.3g}")
    unit = next((unit for unit, size in units.items() if rounded >= size), list(units)[-1])
    return f"{number(value / units[unit])} {unit}"


def duration(seconds: float) -> str:
    return _scaled(seconds, {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}) if seconds else "0 s"


def size(byte_count: float) -> str:
    return _scaled(byte_count, {"TB": 1e12, "GB": 1e9, "MB": 1e6, "kB": 1e3, "B": 1})


def bandwidth(mbit_s: float) -> str:
    return f"{mbit_s / 1000:g} Gbit/s" if mbit_s >= 1000 else f"{mbit_s:g} Mbit/s"


def factor(value: float) -> str:
    return number(value) + TIMES


def count(items: int) -> str:
    power_of_two = items >= 1024 and items & (items - 1) == 0
    return f"2^{items.bit_length() - 1}" if power_of_two else f"{items:,}"


def span(values: Iterable[float], show: Formatter) -> str:
    """From the least to the greatest, or one figure when they read the same."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys([show(ordered[0]), show(ordered[-1])]))


def interval(figure: Estimate | Ratio, show: Formatter) -> str:
    """The interval alone; nothing when it is unknown or too narrow to show."""
    if not math.isfinite(figure.high) or show(figure.low) == show(figure.high):
        return ""
    return f"{show(figure.low)} {DASH} {show(figure.high)}"


def plural(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def series(words: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = words
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def printable(text: str) -> str:
    """One line without control characters, which would upset a terminal, SVG or LaTeX."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def phrase(key: str, value: Any) -> str:
    """One key and its value, such as "64 bits"."""
    match key:
        case "parties":
            return f"{value} parties"
        case "bits" | "threads":
            return plural(value, key[:-1])
        case "count":
            return f"count {count(value)}"
        case "channel" | "preset":
            return f"{value} {key}"
        case "protocol" | "backend" | "network" | "testbed" | "source" | "level":
            return str(value)
    return f"{key} {str(value).lower() if isinstance(value, bool) else value}"


def alternatives(key: str, values: Sequence[Any]) -> str:
    """Several values of one key, such as "2, 3 or 4 parties"."""
    if key in ("parties", "bits", "threads"):
        *rest, last = sorted(values)
        return series([*map(str, rest), phrase(key, last)], "or")
    first, *others = (phrase(key, value) for value in values)
    return series([first, *(other.removeprefix(f"{key} ") for other in others)], "or")


def phrases(keys: Mapping[str, Any], separator: str = " · ") -> str:
    return separator.join(phrase(key, value) for key, value in keys.items() if value is not None)
