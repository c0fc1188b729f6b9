"""A scenario file's top level."""

from dataclasses import dataclass
from pathlib import Path

from weir.planning.modelling import MODELLING_KEYS
from weir.reading.document import Node, read_document, read_one
from weir.reading.values import integer_within
from weir.registry.backends import MANIFEST, Backend, backend_folders, find_backends
from weir.results.columns import COMMON_KEYS
from weir.testbeds.units import parse_time

MAX_RUNS = 50_000
MAX_REPETITIONS = 1000
MAX_WAIT_SECONDS = 7 * 24 * 3600

# An experiment may override these.
INHERITED = ("testbed", "channel", "inventory", "collect_shares", *MODELLING_KEYS)
TOP_LEVEL_KEYS = ("name", "description", "timeout", "deadline", "backend_paths", "experiments")
_KEYS = (*TOP_LEVEL_KEYS, "repetitions", *INHERITED)
_OF_AN_EXPERIMENT = ("protocol", "backend", "network", *COMMON_KEYS)

parse_repetitions = integer_within(1, MAX_REPETITIONS)


@dataclass(frozen=True)
class Scenario:
    name: str
    repetitions: int
    timeout: float
    deadline: float
    backends: dict[str, Backend]
    experiments: list[Node]
    inherited: dict[str, Node]
    has_full_grid: bool


def load_scenario(path: Path, full: bool = False) -> Scenario:
    """With `full`, the keys under the file's `full` replace those above it."""
    document = read_document(path)
    document.refuse_misplaced(_OF_AN_EXPERIMENT, "in an item of 'experiments'")
    fields = document.fields("a scenario", (*_KEYS, "full"))
    if full and "full" not in fields:
        raise document.error("the full grid was asked for, but this scenario has no 'full'")
    replacements = fields["full"].fields("'full'", _KEYS) if "full" in fields else {}
    fields |= replacements if full else {}
    if "experiments" not in fields or fields["experiments"].value is None:
        raise fields.get("experiments", document).error("a scenario needs a list of 'experiments'")

    return Scenario(
        name=read_one(fields, "name", str, path.stem),
        repetitions=read_one(fields, "repetitions", parse_repetitions, 3),
        timeout=read_one(fields, "timeout", _parse_wait, 60.0),
        deadline=read_one(fields, "deadline", _parse_wait, 3600.0),
        backends=find_backends(_backend_paths(fields.get("backend_paths"))),
        experiments=fields["experiments"].alternatives(),
        inherited={key: fields[key] for key in INHERITED if key in fields},
        has_full_grid="full" in fields,
    )


def _parse_wait(text: str) -> float:
    seconds = parse_time(text)
    if not 0 < seconds <= MAX_WAIT_SECONDS:
        raise ValueError(f"{text} is outside the limits: above 0 s, and at most a week")
    return seconds


def _backend_paths(listing: Node | None) -> list[Path]:
    places = []
    for node in listing.alternatives() if listing and listing.value else []:
        place = node.path("backend_paths")
        if not backend_folders(place):
            raise node.error(f"backend_paths: no {MANIFEST} in {place} or directly below it")
        places.append(place)
    return places
