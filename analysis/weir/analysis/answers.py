"""The answer in words: which protocol wins where, by how much, and how sure that is."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from weir.analysis import wording
from weir.analysis.cells import group
from weir.analysis.contests import Contest, contests
from weir.analysis.estimates import CONFIDENCE
from weir.analysis.measures import ONLINE, TIME, TRAFFIC, WHOLE_RUN, Measure
from weir.analysis.studies import Study

_PRAISE = {
    TIME: ("is fastest", "faster"),
    TRAFFIC: ("sends least", "fewer bytes"),
    ONLINE: ("is fastest online", "faster"),
}
_MOST_VALUES_NAMED = 4


@dataclass(frozen=True)
class Finding:
    """Of a clear win, `lead` is the margin, and begins the sentence that `detail` ends."""

    headline: str
    detail: str
    lead: str = ""


@dataclass(frozen=True)
class Answer:
    """The findings on each measure, for one task at one security level."""

    study: Study
    level: str
    findings: dict[Measure, list[Finding]]


def answers(study: Study) -> list[Answer]:
    by_level: dict[str, dict[Measure, list[Finding]]] = {}
    for measure in study.measures:
        levels = group(contests(study, measure), lambda contest: str(contest.best.keys["level"]))
        for level, held in levels.items():
            by_level.setdefault(level, {})[measure] = list(_findings(study, held))
    return [Answer(study, level, findings) for level, findings in by_level.items()]


def _findings(study: Study, held: Sequence[Contest]) -> Iterator[Finding]:
    outcomes = group(held, lambda contest: contest.outcome)
    wins = group(outcomes.get("clear win", []), lambda contest: _winner_name(study, contest))
    for winner, won in sorted(wins.items(), key=lambda entry: -len(entry[1])):
        yield _win(study, winner, won, _scope(study, won, held))
    if close := outcomes.get("within noise"):
        yield _undecided(study, close, f"No clear winner {_scope(study, close, held)}")
    if unsure := outcomes.get("too few runs"):
        yield _undecided(study, unsure, f"Too few runs to tell {_scope(study, unsure, held)}")
    unopposed = group(outcomes.get("no rival", []), lambda contest: study.choice(contest.best))
    for choice, alone in unopposed.items():
        detail = f"It has no rival at this security level {_scope(study, alone, held)}."
        yield Finding(f"{choice}: {_figures(study, alone)}", detail + _caveats(alone))


def _winner_name(study: Study, contest: Contest) -> str:
    protocol: str = contest.best.keys["protocol"]
    return (
        study.choice(contest.best) if contest.rivals[0].keys["protocol"] == protocol else protocol
    )


def _win(study: Study, winner: str, won: Sequence[Contest], scope: str) -> Finding:
    measure = won[0].measure
    superlative, comparative = _PRAISE[measure]
    margins = [contest.behind(contest.rivals[0]) for contest in won]
    rivals = _some([study.choice(contest.rivals[0]) for contest in won], "the next best")
    backends = _some([contest.best.keys["backend"] for contest in won], "its best backend")
    lead = f"{wording.span((margin.value for margin in margins), wording.factor)} {comparative}"
    detail = f"than {rivals}"
    if measure is not TRAFFIC:
        least = wording.factor(min(margin.low for margin in margins))
        detail += f", and at least {least} with {CONFIDENCE:.0%} confidence"
    named_by_protocol = winner == won[0].best.keys["protocol"]
    detail += f". It takes {_figures(study, won)}" + (
        f" on {backends}." if named_by_protocol else "."
    )
    if measure is TIME and (overtaken := sum(map(_loses_the_whole_run, won))):
        detail += (
            " Counting setup and whole batches, a rival finishes the asked count first"
            f" in {wording.plural(overtaken, 'setting')}."
        )
    return Finding(f"{winner} {superlative} {scope}", detail + _caveats(won), lead)


def _undecided(study: Study, held: Sequence[Contest], headline: str) -> Finding:
    gaps = wording.span((each.behind(each.rivals[0]).value for each in held), wording.factor)
    cause = {
        "within noise": "which is too little to tell from noise",
        "too few runs": "but judging the noise takes two repetitions of each",
    }
    detail = f"{_leaders(study, held)} differ by {gaps}, {cause[held[0].outcome]}."
    if gaps == wording.factor(1):
        detail = f"{_leaders(study, held)} are level."
    return Finding(headline, f"{detail} The best take {_figures(study, held)}.{_caveats(held)}")


def _loses_the_whole_run(contest: Contest) -> bool:
    best = contest.best
    alike = (rival for rival in contest.rivals if rival.keys["count"] == best.keys["count"])
    return any(rival[WHOLE_RUN].high < best[WHOLE_RUN].low for rival in alike)


def _figures(study: Study, held: Sequence[Contest]) -> str:
    measure = held[0].measure
    medians = (contest.best[measure].median for contest in held)
    return f"{wording.span(medians, measure.show)} per {study.item}"


def _some(names: Sequence[str], otherwise: str) -> str:
    distinct = list(dict.fromkeys(names))
    return " or ".join(distinct) if len(distinct) <= 2 else otherwise


def _leaders(study: Study, held: Sequence[Contest]) -> str:
    names = {study.choice(cell) for each in held for cell in (each.best, each.rivals[0])}
    return wording.series(sorted(names)) if len(names) <= 3 else "The two best"


def _caveats(held: Sequence[Contest]) -> str:
    cells = [cell for contest in held for cell in (contest.best, *contest.rivals[:1])]
    notes = dict.fromkeys(caveat for cell in cells for caveat in cell.caveats)
    crowded = sum(contest.best.oversubscribed for contest in held)
    if crowded and held[0].measure is not TRAFFIC:
        notes[f"oversubscribed in {wording.plural(crowded, 'setting')}"] = None
    if any(len(cell.runs) < len(cell.attempts) for cell in cells):
        notes["some repetitions failed"] = None
    return f" Note: {', '.join(notes)}." if notes else ""


def _scope(study: Study, chosen: Sequence[Contest], held: Sequence[Contest]) -> str:
    """Names the chosen settings by the fewest keys that pick out exactly them."""
    if len(chosen) == len(held):
        return f"in all {len(held):,} settings" if len(held) > 1 else "in this setting"
    tally = f"{len(chosen):,} of {len(held):,} settings"
    keys = [key for key in study.varied if key != "level"]
    for size in (1, 2, 3):
        for subset in itertools.combinations(keys, size):
            values = {key: dict.fromkeys(each.best.keys[key] for each in chosen) for key in subset}
            if any(None in each or len(each) > _MOST_VALUES_NAMED for each in values.values()):
                continue
            covered = sum(all(c.best.keys[key] in values[key] for key in subset) for c in held)
            if covered == len(chosen):
                named = (wording.alternatives(key, list(values[key])) for key in subset)
                opening = "on" if subset[0] == "network" else "with"
                return f"{opening} {', with '.join(named)} ({tally})"
    return f"in {tally}"
