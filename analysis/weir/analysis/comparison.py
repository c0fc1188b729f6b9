"""Two result sets side by side, and whether the newer one is really worse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Group
from rich.text import Text

from weir.analysis import run_tables, wording
from weir.analysis.cells import Cell, group, pool
from weir.analysis.estimates import Ratio, ratio
from weir.analysis.measures import BYTES_IN, ONLINE, SECONDS_IN, TIME, TRAFFIC, Measure
from weir.analysis.results import Folder, ResultsError, load

DEFAULT_TOLERANCE = 0.10
# Stricter than the report's, since one false alarm among all the cells fails the job.
CONFIDENCE = 0.99
# A shared machine's speed drifts by half. Where the build is the same, or the processor is not,
# the machine is the likelier cause of any smaller change.
MACHINE_DRIFT = 1.75
# The scheduler alone moves a phase by this much.
JITTER_SECONDS = 0.01

REGRESSION = "regression"
_MAIN_MEASURES = (TIME, TRAFFIC)
_MEASURES = (*_MAIN_MEASURES, ONLINE, SECONDS_IN["setup"], BYTES_IN["setup"])
_LINE = "  {:<15} {:>8} {:>8} {:>9} {:>15}  "
_STYLES = {REGRESSION: "bold red", "improvement": "green"}


@dataclass(frozen=True)
class Change:
    """One figure of one configuration. `ratio` is new over old."""

    configuration: str
    figure: str
    old: str
    new: str
    ratio: Ratio | None
    verdict: str

    def line(self) -> Text:
        factor = wording.factor(self.ratio.value) if self.ratio else ""
        interval = wording.interval(self.ratio, wording.number) if self.ratio else ""
        figures = _LINE.format(self.figure, self.old, self.new, factor, interval)
        return Text.assemble(figures, (self.verdict, _STYLES.get(self.verdict, "dim")))


@dataclass(frozen=True)
class Comparison:
    """Rich prints it. A CI job should fail when there are `regressions`."""

    changes: list[Change]
    notes: list[str]

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.verdict == REGRESSION]

    def __rich__(self) -> Group:
        lines = [
            Text(_LINE.format("", "old", "new", "new ÷ old", f"{CONFIDENCE:.0%} interval"), "dim")
        ]
        for configuration, changes in group(self.changes, lambda each: each.configuration).items():
            lines += [Text(configuration, "bold"), *(change.line() for change in changes)]
        worse = len(self.regressions)
        closing = Text(wording.plural(worse, REGRESSION), _STYLES[REGRESSION] if worse else "green")
        return Group(*lines, Text(), *map(Text, self.notes), closing)


def compare(old: Folder, new: Folder, tolerance: float = DEFAULT_TOLERANCE) -> Comparison:
    """Matches configurations by their keys. A figure regresses when its whole interval lies more
    than `tolerance` above the old one. Raises `ResultsError` when nothing can be compared."""
    before, after = pool(load(old)), pool(load(new))
    several_machines = any(len({c.keys["machine"] for c in side}) > 1 for side in (before, after))
    ignored = {"build"} if several_machines else {"build", "machine"}
    # A key that only one release has, at one value, is a default and tells nothing apart.
    for side, other in ((before, after), (after, before)):
        lacking = {key for cell in side[:1] for key in cell.keys} - {
            key for cell in other[:1] for key in cell.keys
        }
        ignored |= {key for key in lacking if len({cell.keys[key] for cell in side} - {None}) == 1}
    earlier, later = _by_identity(before, ignored, old), _by_identity(after, ignored, new)
    pairs = [(earlier[identity], cell) for identity, cell in later.items() if identity in earlier]
    if not pairs:
        raise ResultsError(f"{old} and {new} have no configuration in common")
    keys = run_tables.telling_keys(after)
    changes = [
        change
        for was, now in pairs
        for change in _changes(run_tables.describe(now, keys), was, now, tolerance)
    ]
    notes = [
        f"{wording.plural(len(side) - len(pairs), 'configuration')} ran only in {folder}."
        for side, folder in ((earlier, old), (later, new))
        if len(side) > len(pairs)
    ]
    if any(was.first["cpu"] != now.first["cpu"] for was, now in pairs):
        notes.append("The processors differ, so times say little about the code.")
    if any(change.verdict == "too few runs" for change in changes):
        notes.append("Times need at least two repetitions on each side to be judged.")
    return Comparison(changes, notes)


def _by_identity(cells: Sequence[Cell], ignored: set[str], folder: Folder) -> dict[Any, Cell]:
    def identity(cell: Cell) -> frozenset[tuple[str, str]]:
        keys = cell.keys.items()
        return frozenset((k, str(v)) for k, v in keys if v is not None and k not in ignored)

    found = {identity(cell): cell for cell in cells}
    if len(found) < len(cells):
        raise ResultsError(f"{folder} holds several builds of one configuration")
    return found


def _standing(cell: Cell) -> tuple[int, str]:
    """How well a cell ran, higher being better."""
    if any(run["status"] == "failed" for run in cell.attempts):
        return 0, "failed"
    if not cell.runs:
        return 0, "unsupported"
    flaws = [flaw for flaw in ("unverified", "weak parameters") if flaw in cell.caveats]
    return 3 - len(flaws), ", ".join(flaws) or "ok"


def _changes(name: str, was: Cell, now: Cell, tolerance: float) -> Iterator[Change]:
    (old_rank, old_word), (new_rank, new_word) = _standing(was), _standing(now)
    if old_word != new_word or not now.runs:
        verdict = _direction(old_rank - new_rank)
        yield Change(name, "status", old_word, new_word, None, verdict)
    for measure in _MEASURES:
        if was.get(measure) and now.get(measure):
            found = ratio(now[measure], was[measure], CONFIDENCE)
            verdict = _judge(was, now, measure, found, 1 + tolerance)
            if measure in _MAIN_MEASURES or verdict in _STYLES:
                figure = measure.title.format(item="item").lower().replace("online time", "online")
                old, new = (measure.show(cell[measure].median) for cell in (was, now))
                yield Change(name, figure, old, new, found, verdict)


def _direction(worsening: float) -> str:
    return REGRESSION if worsening > 0 else "improvement" if worsening < 0 else "unchanged"


def _judge(was: Cell, now: Cell, measure: Measure, found: Ratio, limit: float) -> str:
    if found.value == 1:
        return "unchanged"
    if not found.bounded:
        return "too few runs"
    if found.low <= 1 <= found.high:
        return "within noise"
    if found.low <= limit and found.high >= 1 / limit:
        return "within tolerance"
    if measure.unit == "s":
        items = 1 if measure is SECONDS_IN["setup"] else now.first["produced"] or 1
        if abs(now[measure].median - was[measure].median) * items < JITTER_SECONDS:
            return "within noise"
        same_build = now.keys["build"] is not None and now.keys["build"] == was.keys["build"]
        machine_suspect = same_build or now.first["cpu"] != was.first["cpu"]
        if machine_suspect and 1 / MACHINE_DRIFT < found.value < MACHINE_DRIFT:
            return "machine drift"
    return _direction(found.value - 1)
