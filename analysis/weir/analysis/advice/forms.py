"""Advice for a terminal, as JSON, and as the experiments that would confirm it."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from weir.analysis import wording
from weir.analysis.advice.answer import Advice
from weir.analysis.advice.question import Question
from weir.analysis.advice.ranking import Forecast, TurningPoint
from weir.analysis.costs.catalogue import COUNT

_SUPERLATIVES = {"time": "Fastest", "traffic": "Least traffic", "cost": "Cheapest"}
_UNITS = {"days": 86_400, "h": 3600, "min": 60, "s": 1, "ms": 1e-3}
_AXES: dict[str, Callable[[float], str]] = {
    "bandwidth": lambda mbit_s: wording.bandwidth(float(f"{mbit_s:.2g}")),
    "round trip": lambda rtt: f"a round trip of {wording.duration(rtt)}",
    "count": lambda count: f"a count of {round(float(f'{count:.2g}')):,}",
    "parties": lambda parties: f"{round(parties)} parties",
}


def experiment(forecast: Forecast, question: Question) -> dict[str, Any]:
    """A scenario's keys for this protocol, but for the network."""
    candidate = forecast.candidate
    variant, given = candidate.variant, dict(candidate.variant.keys)
    keys: dict[str, Any] = {"protocol": variant.protocol, "backend": variant.backend}
    keys["parties"] = question.parties
    keys |= {"bits": question.bits} if candidate.has_width else {}
    keys |= {"count": question.count} if "circuit" not in given else {}
    return keys | {name: text.replace(COUNT, str(question.count)) for name, text in given.items()}


def as_json(advice: Advice) -> dict[str, Any]:
    question = advice.question
    return {
        "source": advice.source,
        "files": list(map(str, advice.files)),
        "machine": advice.ranking[0].candidate.variant.machine,
        "ranked_by": question.goal,
        "ranking": [
            {
                "name": each.candidate.name,
                "experiment": experiment(each, question),
                "adversary": each.candidate.variant.adversary,
                "max_corrupt": each.candidate.variant.max_corrupt,
                "seconds": each.seconds,
                "seconds_low": each.seconds / doubt,
                "seconds_high": each.seconds * doubt,
                "bytes": round(each.bytes),
                "cost": each.cost if question.is_priced else None,
                "limit": each.limit,
                "notes": each.candidate.notes,
            }
            for each, doubt in zip(advice.ranking, advice.doubts, strict=True)
        ],
        "turning_points": [vars(p) | {"winner": p.winner.name} for p in advice.turning_points],
        "excluded": advice.field.excluded,
        "notes": advice.notes,
    }


def for_terminal(advice: Advice) -> RenderableType:
    question, best = advice.question, advice.ranking[0].candidate
    asked = {"parties": question.parties, "bits": question.bits if best.has_width else None}
    size = wording.phrases(asked | {"count": question.count, "network": question.network})
    terms = (f"{key} {text}" for key, text in advice.field.terms.items())
    setting = " · ".join([size, *terms]).replace(COUNT, str(question.count))
    return Group(
        _line(f"{question.task}, {question.adversary} security · {setting}", "bold"),
        _table(advice),
        *_winners(advice),
        *(_line(_turn(point)) for point in advice.turning_points),
        *map(_line, _remarks(advice)),
    )


def _line(text: str, style: str = "") -> Text:
    return Text(wording.printable(text), style)


def _time_and_interval(seconds: float, doubt: float) -> tuple[str, str]:
    unit = next((unit for unit, size in _UNITS.items() if seconds >= 3 * size), "ms")
    low, middle, high = (
        wording.number(seconds * by / _UNITS[unit]) for by in (1 / doubt, 1, doubt)
    )
    return f"{middle} {unit}", f"{low}{wording.DASH}{high}"


def _table(advice: Advice) -> Table:
    priced = advice.question.is_priced
    table = Table(box=None, padding=(0, 1), pad_edge=False)
    for title in ("protocol", "security", "time", "interval", "traffic", "cost", "limited by"):
        if priced or title != "cost":
            is_number = title in ("time", "traffic", "cost")
            table.add_column(
                title,
                justify="right" if is_number else "left",
                no_wrap=is_number or title == "interval",
            )
    for each, doubt in zip(advice.ranking, advice.doubts, strict=True):
        variant = each.candidate.variant
        level = [variant.adversary, *["honest majority"] * (variant.max_corrupt == "minority")]
        fields = [
            each.candidate.name,
            ", ".join(level),
            *_time_and_interval(each.seconds, doubt),
            wording.size(each.bytes),
            *[wording.number(each.cost)] * priced,
            each.limit,
        ]
        table.add_row(*map(_line, fields))
    return table


def _winners(advice: Advice) -> Iterator[Text]:
    yield Text()
    for goal, superlative in _SUPERLATIVES.items():
        if goal != "cost" or advice.question.is_priced:
            scores = {each.candidate.name: each.score(goal) for each in advice.ranking}
            style = "bold green" if goal == advice.question.goal else ""
            yield _line(f"{superlative}: {min(scores, key=scores.__getitem__)}", style)
    if len(advice.ranking) > 1 and not advice.turning_points:
        yield Text("No other bandwidth, round trip, count or number of parties changes the winner.")


def _turn(point: TurningPoint) -> str:
    side = "From" if point.is_above else "Up to"
    return f"{side} {_AXES[point.axis](point.value)}, the winner is {point.winner.name}."


def _remarks(advice: Advice) -> Iterator[str]:
    yield ""
    for candidate in (each.candidate for each in advice.ranking):
        yield from (f"{candidate.name}: {note}." for note in candidate.notes)
    yield from (f"Not ranked: {name}: {why}." for name, why in advice.field.excluded.items())
    yield from advice.notes
    origin = "your results in" if advice.source == "results" else "the shipped cost models in"
    files = wording.series(map(str, advice.files))
    machine = advice.ranking[0].candidate.variant.machine
    yield f"Predicted, setup included, from {origin} {files}, made on {machine}."
