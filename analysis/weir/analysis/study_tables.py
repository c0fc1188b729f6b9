"""The tables of one task."""

from collections.abc import Iterable

from weir.analysis import wording
from weir.analysis.cells import Cell
from weir.analysis.contests import Contest, backend_contests, break_evens, contests
from weir.analysis.estimates import ratio
from weir.analysis.measures import (
    BYTES_IN,
    CPU,
    LINK_FLOOR,
    MEMORY,
    OVER_FLOOR,
    SECONDS_IN,
    TIME,
    WHOLE_RUN,
    Measure,
)
from weir.analysis.predictions import predictions_in
from weir.analysis.studies import Study
from weir.analysis.tables import Entry, Figure, Table, Tags, figure, ratio_figure


def _setting(study: Study, cell: Cell) -> dict[str, Entry]:
    names = {"level": "Security"}
    keys = study.distinctions(cell).items()
    return {names.get(key, key.capitalize()): _key_entry(value) for key, value in keys}


def _key_entry(value: object) -> Entry:
    return value if value is None or type(value) is int else str(value)


def _figures(study: Study, cell: Cell, measures: Iterable[Measure]) -> dict[str, Entry]:
    return {study.title(measure): figure(cell.get(measure), measure) for measure in measures}


def _marks(*cells: Cell) -> Tags:
    return Tags(list(dict.fromkeys(mark for cell in cells for mark in cell.marks)))


def _duel(
    study: Study, contest: Contest, rival: Cell, verdict: str, **more: Entry
) -> dict[str, Entry]:
    best = contest.best
    return _setting(study, best) | {
        "Best": study.choice(best),
        **_figures(study, best, [contest.measure]),
        "Against": study.choice(rival),
        "Lead": ratio_figure(contest.behind(rival)),
        **more,
        "Verdict": Tags([verdict, *_marks(best, rival).words]),
    }


def winners(study: Study, measure: Measure) -> Table:
    table = Table(
        f"winners-{measure.name}",
        f"{study.title(measure)}: the best in each setting",
        "The lead, with its 95% interval, is over the best other protocol if there is one.",
        folded=measure is not TIME,
    )
    for contest in contests(study, measure):
        for rival in contest.rivals[:1]:
            table.add([contest.best, rival], _duel(study, contest, rival, contest.outcome))
    return table


def backends(study: Study) -> Table:
    table = Table(
        "backends",
        "One protocol on different backends",
        "Runs in which a backend's own library did none of the work are left out.",
    )
    for contest in backend_contests(study):
        best = contest.best
        for other in contest.rivals:
            cpu = ratio(other[CPU], best[CPU]) if other.get(CPU) and best.get(CPU) else None
            in_cpu = {"Lead in CPU time": ratio_figure(cpu)}
            table.add([best, other], _duel(study, contest, other, contest.against(other), **in_cpu))
    return table


def break_even_counts(study: Study) -> Table:
    table = Table(
        "break-even",
        "Break-even counts",
        f"Where a longer setup pays off, from setup time + count {wording.TIMES} time per"
        f" {study.item}. It is an estimate, and ignores that batches round up.",
    )
    for contest in contests(study, TIME):
        for point in break_evens(contest):
            counts = (point.count, point.low, point.high)
            interval = f"{wording.number(point.low)} {wording.DASH} {wording.number(point.high)}"
            row: dict[str, Entry] = {
                "Faster below": study.choice(point.early),
                "Break-even count": Figure(wording.number(point.count), interval, counts),
                "Faster above": study.choice(point.late),
                "Marks": _marks(point.early, point.late),
            }
            table.add([point.early, point.late], _setting(study, point.late) | row)
    return table


def predictions(study: Study) -> Table:
    table = Table(
        "predictions",
        "Predicted against measured",
        "Configurations that were both modelled and measured. A ratio of 1 is perfect. Where none"
        " was measured, an extrapolation is held against the simulation.",
    )
    for each in predictions_in(study):
        model, truth = each.model, each.truth
        row: dict[str, Entry] = {
            "Protocol": study.choice(model),
            "Predicted": figure(model[TIME], TIME),
            "Measured": figure(truth[TIME], TIME),
            "Ratio": ratio_figure(ratio(model[TIME], truth[TIME])),
            "With setup": ratio_figure(ratio(model[WHOLE_RUN], truth[WHOLE_RUN])),
            "Marks": _marks(model, truth),
        }
        table.add([model], _setting(study, model) | row)
    return table


def _listing(study: Study, table: Table, measures: list[Measure], **columns: str) -> Table:
    for cell in study.cells:
        row: dict[str, Entry] = {"Protocol": study.choice(cell), **_figures(study, cell, measures)}
        row |= {name: cell.first[column] for name, column in columns.items()}
        row |= {"Runs": len(cell.runs), "Marks": _marks(cell)}
        table.add([cell], _setting(study, cell) | row)
    return table


def all_figures(study: Study) -> Table:
    table = Table("figures", "Every configuration", "Medians, with their intervals.", folded=True)
    measures = [*study.measures, CPU, MEMORY, LINK_FLOOR, OVER_FLOOR]
    return _listing(study, table, measures, Rounds="rounds", Produced="produced")


def phases(study: Study) -> Table:
    table = Table("phases", "Time and bytes of each phase", "For the whole count.", folded=True)
    return _listing(study, table, [*SECONDS_IN.values(), WHOLE_RUN, *BYTES_IN.values()])
