"""Quantities as people type them. A missing or ambiguous unit is an error."""

import re
from decimal import Decimal

_QUANTITY = re.compile(
    r"((?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?)\s*([^\d.,]*)", re.IGNORECASE
)
_RATE = re.compile(r"([kmgt]?)\s*(bits?|bytes?|b)\s*(/\s*s|/\s*sec|ps|)", re.IGNORECASE)
_SIZE = re.compile(r"(?:([kmg])(i?))?(bytes?|b)", re.IGNORECASE)
_POWERS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}
_SECONDS = {
    name: Decimal(scale)
    for scale, names in {
        "3600": "h hr hour hours",
        "60": "min mins minute minutes",
        "1": "s sec secs second seconds",
        "1e-3": "ms msec millisecond milliseconds",
        "1e-6": "us \u03bcs usec microsecond microseconds",
    }.items()
    for name in names.split()
}


def _split(value: object, example: str) -> tuple[Decimal, str]:
    match = _QUANTITY.fullmatch(str(value).strip())
    if not match:
        raise ValueError(f"{value!r} is not a quantity such as {example}")
    if not match[2]:
        raise ValueError(f"{value!r} has no unit; write, for example, {example}")
    return Decimal(match[1]), match[2]


def parse_bandwidth(value: object) -> int:
    """Bits per second, from `100Mbps`, `100 Mbit/s`, `1 gbit` or `12.5 MB/s`."""
    number, unit = _split(value, "100 Mbit/s")
    match = _RATE.fullmatch(unit)
    if not match:
        raise ValueError(f"{value!r} is not a bandwidth; use kbit/s, Mbit/s or Gbit/s")
    prefix, noun, per_second = match.groups()
    # Only the case of one letter tells MB/s from Mb/s, so that letter counts only where
    # the rest of the unit shows that case was typed with care.
    as_bits = noun == "b" and per_second and (per_second == "ps" or prefix not in ("m", "g"))
    as_bytes = noun == "B" and per_second.startswith("/") and per_second.islower()
    if len(noun) == 1 and not (as_bits or as_bytes or unit[1:] == "BPS"):
        scale = prefix.upper().replace("K", "k")
        raise ValueError(f"{value!r} is ambiguous; write {scale}bit/s or {scale}byte/s")
    bits = 8 if as_bytes or noun.lower().startswith("byte") else 1
    return round(number * bits * Decimal(1000) ** _POWERS[prefix.lower()])


def parse_time(value: object) -> float:
    """Seconds, from `100ms`, `0.1 s`, `500 us` or `2 h`."""
    number, unit = _split(value, "100 ms")
    if unit.casefold() not in _SECONDS:
        raise ValueError(f"{value!r} is not a time; use h, min, s, ms or us")
    return float(number * _SECONDS[unit.casefold()])


def parse_size(value: object) -> int:
    """Bytes, from `4 MiB` or `500 kB`."""
    number, unit = _split(value, "4 MiB")
    match = _SIZE.fullmatch(unit)
    if not match or (match[3] == "b" and not match[2]):
        raise ValueError(f"{value!r} is not a size in bytes; use B, kB, KiB, MB or MiB")
    return round(number * Decimal(1024 if match[2] else 1000) ** _POWERS[(match[1] or "").lower()])


def parse_percentage(value: object) -> float:
    """A fraction of one, from `0.1%`."""
    number, unit = _split(value, "0.1%")
    if unit != "%":
        raise ValueError(f"{value!r} is not a percentage such as 0.1%")
    return float(number / 100)


def format_bandwidth(bits_per_second: float) -> str:
    for scale, unit in ((1e9, "Gbit/s"), (1e6, "Mbit/s")):
        if bits_per_second >= scale:
            return f"{bits_per_second / scale:.12g} {unit}"
    return f"{bits_per_second / 1e3:.12g} kbit/s"


def format_time(seconds: float) -> str:
    return f"{seconds * 1e3:.12g} ms"


def format_size(size: int) -> str:
    return f"{size // 1024} KiB" if size % 1024 == 0 else f"{size} B"


def format_percentage(fraction: float) -> str:
    return f"{fraction * 100:.12g}%"
