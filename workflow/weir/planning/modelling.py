"""A simulated experiment's `cpu_speed` and `extrapolate`."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass

from weir.reading.document import Node, read_distinct
from weir.reading.values import one_of, parse_boolean

MODELLING_KEYS = ("cpu_speed", "extrapolate")


@dataclass(frozen=True)
class Modelling:
    cpu_speed: float = 1.0
    extrapolate: bool | None = None  # None: where the run is too large to trace


def read_modelling(fields: Mapping[str, Node], is_simulated: bool) -> list[Modelling]:
    for key in MODELLING_KEYS:
        if key in fields and not is_simulated:
            raise fields[key].error(f"'{key}' needs 'testbed: simulated'")
    speeds = read_distinct(fields, "cpu_speed", parse_speed, 1.0)
    ways = read_distinct(fields, "extrapolate", _parse_extrapolate, None)
    return list(itertools.starmap(Modelling, itertools.product(speeds, ways)))


def parse_speed(text: str) -> float:
    number = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?[xX]?", text.strip())
    if not number or not 0.01 <= float(number[1]) <= 100:
        raise ValueError(f"'{text}' is not a factor from 0.01 to 100, such as 2 or 0.5")
    return float(number[1])


def _parse_extrapolate(text: str) -> bool | None:
    word = one_of(("auto", "yes", "no", "true", "false", "on", "off"))(text)
    return None if word == "auto" else parse_boolean(word)
