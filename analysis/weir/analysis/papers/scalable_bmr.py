"""Ben-Efraim, Lindell and Omri: both timing tables, Figures 1 and 8, and the crossovers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from weir.analysis import wording
from weir.analysis.measures import ONLINE
from weir.analysis.papers.claims import Case, Claim, above_one, resembles
from weir.analysis.papers.plots import Point, plot
from weir.analysis.papers.published import Row, paper
from weir.analysis.papers.readings import PRESETS, Ours, Reading, Readings, derived
from weir.analysis.papers.reproduction import Part
from weir.analysis.papers.sheets import Beside, Size, Sizes, add_row, plain_figure
from weir.analysis.tables import Table

NAME = "scalable-bmr"
PAPER = paper(NAME)

_GATES = 100_000
_ALONE = {"evaluators": "one", "threads": 1}
_PUBLISHED_SPAN = (2, 450)
_SCALED = "Our time is one evaluator's for a gate, times 100,000."


@dataclass(frozen=True)
class Version:
    name: str
    row: Row
    protocol: str
    keys: Mapping[str, Any]

    def time(self, ours: Ours, **keys: Any) -> Readings:
        return ours.read(ONLINE, self.protocol, **_ALONE, **{**self.keys, **keys}) * _GATES


def _ddh(name: str, row: Row, variant: str, group_bits: object) -> Version:
    keys = {"variant": variant, "group_bits": group_bits, "parties": 1000}
    return Version(name, row, "bmr-ddh", keys)


_RING_ROW = PAPER.tables["ring"][0]
_RING = Version("Ring-LWE", _RING_ROW, "bmr-rlwe", {"parties": _RING_ROW.whole("parties")})
_DDH = [
    _ddh(row["name"], row, row["variant"], {"paper": 1024, "default": 3072})
    for row in PAPER.tables["versions"]
]
_PRIMES = [
    _ddh(f"DLSE256, {row['group_bits']} bits", row, "short-256", row.whole("group_bits"))
    for row in PAPER.tables["primes"]
]
_VERSIONS = {version.name: version for version in (*_DDH, _RING)}


def _bmr(ours: Ours, parties: int) -> Readings:
    return ours.read(ONLINE, "bmr", parties=parties, **_ALONE) * _GATES


def _curve(ours: Ours) -> dict[int, Readings]:
    return {parties: _bmr(ours, parties) for parties in ours.values("parties", "bmr", **_ALONE)}


def exhibits(ours: Ours) -> Iterator[Part]:
    groups = "The paper preset has the paper's 1024-bit prime, and the default a 3072-bit one."
    versions = list(_VERSIONS.values())
    yield _times(
        ours, "versions", "Online time of each version", groups, versions, _VERSIONS["DLSE256"]
    )
    yield _times(ours, "primes", "Online time of DLSE256 by prime", "", _PRIMES, _PRIMES[-1])
    yield _crossovers(ours)
    sizes = [
        Size({}, label, _RING_ROW.figure(name), ours.parameter(name, "bmr-rlwe", **_RING.keys))
        for name, label in (("prime", "p"), ("degree", "N"))
    ]
    yield Sizes("ring", "Ring-LWE parameters", "For 300 parties.", sizes)
    for number, lines in ((1, versions), (8, [*_PRIMES, _RING])):
        yield plot(
            _points(ours, lines),
            name=f"figure-{number}",
            title=f"Figure {number}: online time for 100,000 AND gates",
            caption=f"{_SCALED} A level line rests on one number of parties. The published panel"
            " is from other hardware, and its BMR curve is lost from our copy of the text.",
            context=PAPER.citation,
            over="parties",
        )


def _times(
    ours: Ours, name: str, title: str, note: str, versions: Sequence[Version], base: Version
) -> Table:
    caption = f"For 100,000 AND gates. {_SCALED} Ratios are to {base.name}. {note}"
    table = Table(name, title, caption.strip())
    for version in versions:
        found = version.time(ours)
        ratio = plain_figure(version.row.number("seconds") / base.row.number("seconds"))
        add_row(
            table,
            {"Version": version.name},
            Beside("Ratio", ratio, found.relative_to(base.time(ours))),
            Beside("Time", version.row.figure("seconds", "s"), found, wording.duration),
            noting=["circuit"],
        )
    return table


def crossover(level: float, curve: Mapping[int, float]) -> float:
    """The parties at which BMR's `curve` passes `level`, between points on logarithmic axes.

    It is -n if that is below the least n of the curve, and infinite beyond its greatest.
    """
    if level <= curve[min(curve)]:
        return -min(curve)
    for (few, fast), (many, slow) in pairwise(sorted(curve.items())):
        if fast < level <= slow:
            return float(few * (many / few) ** math.log(level / fast, slow / fast))
    return math.inf


def _parties(value: float) -> str:
    if value == math.inf:
        return "beyond our curve"
    return f"under {-value:.0f}" if value < 0 else f"{value:.0f}"


def _crossovers(ours: Ours) -> Table:
    caption = (
        "The number of parties from which a version evaluates faster than BMR. Ours interpolate"
        " the medians of Figure 1. The paper expects these to move with the hardware."
    )
    table, curve = Table("crossovers", "Crossovers with BMR", caption), _curve(ours)
    for version in _VERSIONS.values():
        found = Readings()
        for preset, level in version.time(ours).items():
            if known := {n: times[preset].value for n, times in curve.items() if preset in times}:
                found[preset] = Reading.exact(crossover(level.value, known), level.cells)
        ends = version.row["cutoff_from"], version.row["cutoff_to"]
        published = f"near {ends[0]}" if ends[0] == ends[1] else " to ".join(ends)
        parties = Beside("Parties", published, found, _parties, as_text=True)
        add_row(table, {"Version": version.name}, parties)
    return table


def _points(ours: Ours, versions: Sequence[Version]) -> Iterator[Point]:
    curve = _curve(ours)
    span = (min(curve), max(curve)) if curve else _PUBLISHED_SPAN
    for version in versions:
        lines = {"Published": Reading.exact(version.row.number("seconds"))}
        lines |= {PRESETS[p].capitalize(): reading for p, reading in version.time(ours).items()}
        for panel, reading in lines.items():
            yield from (Point(panel, version.name, parties, reading) for parties in span)
    for parties, times in curve.items():
        for preset, reading in times.items():
            yield Point(PRESETS[preset].capitalize(), "BMR", parties, reading)


def claims(ours: Ours) -> Iterator[Claim]:
    times = {name: version.time(ours) for name, version in _VERSIONS.items()}
    yield Claim(
        "BMR's evaluation is quadratic in the parties",
        "section 1.2",
        "The time of 400 parties over that of 100 is within a factor of 1.5 of 16",
        [resembles("400 parties", _bmr(ours, 400) / _bmr(ours, 100), 16, 1.5)],
    )
    yield Claim(
        "The new schemes' evaluation does not depend on the parties",
        "section 1.2",
        "The time of 1,000 parties, or 300 for Ring-LWE, over that of 2 is within a factor of 1.5",
        [
            resembles(name, times[name] / _VERSIONS[name].time(ours, parties=2), 1, 1.5)
            for name in ("DLSE256", "Ring-LWE")
        ],
    )
    yield Claim(
        "With enough parties, every version beats BMR",
        "section 6",
        "With 1,000 parties, BMR's time over the version's exceeds 1",
        [above_one(name, _bmr(ours, 1000) / found) for name, found in times.items()],
    )
    yield Claim(
        "At 100 parties the new circuit is faster than BMR",
        "abstract",
        "BMR's time over that of DLSE160 and of Ring-LWE exceeds 1",
        [above_one(name, _bmr(ours, 100) / times[name]) for name in ("DLSE160", "Ring-LWE")],
    )
    # "Near 75" has no upper end, and the abstract's 100 parties are the claim above.
    ends = {name: v.row.whole("cutoff_to") for name, v in _VERSIONS.items()}
    yield Claim(
        "The other versions beat BMR from the published cutoffs on",
        "section 6",
        "At the upper end of each cutoff, BMR's time over the version's exceeds 1",
        [
            above_one(f"{name} at {end}", _bmr(ours, end) / times[name])
            for name, end in ends.items()
            if end > 100
        ],
    )
    for text, ladder in {
        "Precomputation and each shorter key make DDH faster": _DDH,
        "Ring-LWE beats even DLSE160": [_VERSIONS["DLSE160"], _RING],
        "Each smaller prime is faster": _PRIMES[::-1],
    }.items():
        cases = [above_one(b.name, a.time(ours) / b.time(ours)) for a, b in pairwise(ladder)]
        yield Claim(text, "section 6", "The time before each step over that after exceeds 1", cases)
    failure, gates = (
        ours.parameter(name, "bmr-rlwe", **_RING.keys)
        for name in ("failure_probability", "garbled_gates")
    )
    bits = derived(lambda chance, made: -math.log2(chance * _GATES / made), failure, gates)
    exact = Readings({"paper": Reading.exact(bits["paper"].value)} if "paper" in bits else {})
    yield Claim(
        "With 300 parties, the paper's ring errs with probability below 2^-40",
        "section 6",
        "The run's bound for Weir's binomial noise, scaled to 100,000 gates",
        [Case("300 parties", exact, least=40)],
        lambda value: f"2^-{value:.1f}",
    )
