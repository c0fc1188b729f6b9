"""Who wins in one setting, and from which count on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from weir.analysis.cells import Cell, group
from weir.analysis.estimates import Ratio, ratio
from weir.analysis.measures import SECONDS_IN, TIME, Measure
from weir.analysis.studies import Study


@dataclass(frozen=True)
class Contest:
    """The cells of one task, security level and setting, best first."""

    measure: Measure
    ranking: list[Cell]

    @property
    def best(self) -> Cell:
        return self.ranking[0]

    @cached_property
    def rivals(self) -> list[Cell]:
        """Each other protocol at its best; failing those, the same protocol's other forms."""
        protocols = group(self.ranking, lambda cell: cell.keys["protocol"]).values()
        return [cells[0] for cells in protocols][1:] or self.ranking[1:]

    def behind(self, cell: Cell) -> Ratio:
        return ratio(cell[self.measure], self.best[self.measure])

    def against(self, rival: Cell) -> str:
        lead = self.behind(rival)
        if lead.clearly_above_one:
            return "clear win"
        return "within noise" if lead.bounded else "too few runs"

    @cached_property
    def outcome(self) -> str:
        """A win must hold against every rival."""
        doubts = (each for each in map(self.against, self.rivals) if each != "clear win")
        return next(doubts, "clear win" if self.rivals else "no rival")

    @property
    def won(self) -> bool:
        return self.outcome == "clear win"


def _rank(cells: Sequence[Cell], measure: Measure) -> Contest:
    return Contest(measure, sorted(cells, key=lambda cell: cell[measure].median))


def contests(study: Study, measure: Measure) -> list[Contest]:
    """One per setting."""
    entrants = (cell for cell in study.cells if cell.get(measure) and cell not in study.redundant)
    return [_rank(cells, measure) for cells in group(entrants, study.setting).values()]


def backend_contests(study: Study) -> list[Contest]:
    """One per protocol and setting in which the libraries of several backends did the work."""
    cells = (cell for cell in study.cells if cell.get(TIME) and not cell.borrows_all_engines)
    groups = group(cells, lambda cell: (study.variant(cell), study.setting(cell)))
    return [_rank(members, TIME) for members in groups.values() if len(members) > 1]


@dataclass(frozen=True)
class BreakEven:
    """Below `count` items `early` finishes first, by its shorter setup; above it, `late` does."""

    early: Cell
    late: Cell
    count: float
    low: float
    high: float


def break_evens(contest: Contest) -> Iterator[BreakEven]:
    """Where the lines setup + count · time cross, if both differences are beyond noise."""
    late, setup = contest.best, SECONDS_IN["setup"]
    for early in contest.rivals:
        if not (late.get(setup) and early.get(setup) and contest.behind(early).clearly_above_one):
            continue
        long, short, slow, fast = late[setup], early[setup], early[TIME], late[TIME]
        if long.low > short.high and slow.low > fast.high:
            yield BreakEven(
                early,
                late,
                count=(long.median - short.median) / (slow.median - fast.median),
                low=(long.low - short.high) / (slow.high - fast.low),
                high=(long.high - short.low) / (slow.low - fast.high),
            )
