"""What each candidate would cost, and where another would win."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from weir.analysis.advice.candidates import Candidate
from weir.analysis.advice.question import Question
from weir.analysis.costs.profile import MOST_ITEMS, MOST_PARTIES, timings, total_seconds

_LIMITS = {"CPU": "cpu", "bandwidth": "bandwidth", "round trips": "round_trips"}
# A rival must be this much better before the winner is said to change.
_CLEAR_LEAD = 1.05
_STRIDE = 3
_BISECTIONS = 4


@dataclass(frozen=True)
class Forecast:
    """For the whole count, setup included."""

    candidate: Candidate
    seconds: float
    bytes: float
    cpu_seconds: float
    cost: float
    limit: str

    def score(self, goal: str) -> float:
        return {"time": self.seconds, "traffic": self.bytes, "cost": self.cost}[goal]


@dataclass(frozen=True)
class TurningPoint:
    axis: str  # bandwidth (Mbit/s), round trip (seconds), count or parties
    value: float
    is_above: bool
    winner: Candidate


def forecast(candidate: Candidate, question: Question) -> Forecast:
    parties = question.parties
    profile = candidate.profile(parties, question.count)
    phases = timings(profile, parties, question.reach(parties), question.cpu_speed)
    seconds, sent = total_seconds(phases), sum(demand.bytes for demand in profile.values())
    # A rented core is paid for while it waits, too.
    core_hours = parties * int(dict(candidate.variant.keys).get("threads", 1)) * seconds / 3600
    cost = sent / 1e9 * (question.price_per_gb or 0)
    cost += core_hours * (question.price_per_core_hour or 0)
    limit = max(_LIMITS, key=lambda name: sum(getattr(p, _LIMITS[name]) for p in phases.values()))
    cpu_seconds = sum(demand.cpu_seconds for demand in profile.values()) / question.cpu_speed
    return Forecast(candidate, seconds, sent, cpu_seconds, cost, limit)


def rank(candidates: Sequence[Candidate], question: Question) -> list[Forecast]:
    able = (candidate for candidate in candidates if candidate.covers(question.parties))
    forecasts = (forecast(candidate, question) for candidate in able)
    return sorted(forecasts, key=lambda each: (each.score(question.goal), each.seconds))


def doubt(candidate: Candidate, question: Question) -> float:
    """The factor by which its time may be off, either way."""
    return max(
        model.doubt(
            question.parties, question.count, model.checks(question.reach, question.cpu_speed)
        )
        for model in set(candidate.models)
    )


def turning_points(ranking: Sequence[Forecast], question: Question) -> Iterator[TurningPoint]:
    """The nearest change of winner in each direction, with one figure changed at a time."""
    candidates, reach = [each.candidate for each in ranking], question.reach(question.parties)

    def with_bandwidth(mbit_s: float) -> Question:
        factor = mbit_s / question.mbit_s
        link, shared = reach.link_rate * factor, reach.shared_rate * factor
        return replace(question, reach=lambda _: replace(reach, link_rate=link, shared_rate=shared))

    def with_rtt(rtt: float) -> Question:
        return replace(question, reach=lambda _: replace(reach, rtt=rtt))

    axes: dict[str, tuple[float, tuple[float, float], Callable[[float], Question]]] = {
        "bandwidth": (question.mbit_s, (1, 400_000), with_bandwidth),
        "round trip": (max(reach.rtt, 1e-4), (1e-4, 2), with_rtt),
        "count": (question.count, (1, MOST_ITEMS), lambda n: replace(question, count=round(n))),
        "parties": (
            question.parties,
            (2, MOST_PARTIES),
            lambda n: replace(question, parties=round(n)),
        ),
    }
    for axis, (start, ends, changed) in axes.items() if len(candidates) > 1 else ():
        for end in ends:
            if found := _search(candidates, changed, start, end):
                yield TurningPoint(axis, found[0], end > start, found[1])


def _search(
    candidates: Sequence[Candidate], changed: Callable[[float], Question], start: float, end: float
) -> tuple[float, Candidate] | None:
    def usurper(value: float) -> Candidate | None:
        question = changed(value)
        scores = {each.candidate: each.score(question.goal) for each in rank(candidates, question)}
        best = next(iter(scores), None)
        is_beaten = best and scores[best] * _CLEAR_LEAD < scores.get(candidates[0], math.inf)
        return best if is_beaten else None

    held = start
    while held != end:
        lost = min(held * _STRIDE, end) if end > start else max(held / _STRIDE, end)
        if winner := usurper(lost):
            for _ in range(_BISECTIONS):
                middle = math.sqrt(held * lost)
                if nearer := usurper(middle):
                    lost, winner = middle, nearer
                else:
                    held = middle
            return lost, winner
        held = lost
    return None
