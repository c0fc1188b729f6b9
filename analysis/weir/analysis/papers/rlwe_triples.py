"""Rathee, Schneider and Shukla: Tables 1 to 5, Figures 4 to 6, and the findings of section 5.2."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

from weir.analysis.measures import BYTES_IN, SECONDS_IN, TIME, TRAFFIC, Measure, Run
from weir.analysis.papers.claims import Case, Claim, above_one, reaches
from weir.analysis.papers.plots import Point, plot
from weir.analysis.papers.published import paper
from weir.analysis.papers.readings import PRESETS, Ours, Reading, Readings, derived, parameter_of
from weir.analysis.papers.reproduction import Part
from weir.analysis.papers.sheets import Beside, Size, Sizes, Why, add_row
from weir.analysis.tables import Table
from weir.analysis.wording import TIMES, duration

NAME = "rlwe-triples"
PAPER = paper(NAME)

_PROTOCOLS = {"ot": "triple-ot", "rlwe": "triple-rlwe"}
_NETWORKS = ("lan10", "lan1", "wan")
_WIDTHS = (8, 16, 32, 64)
_TABLE_COUNTS = range(2**20 + 1)
_PLOT_COUNTS = range(2**15, 2**22 + 1)


def _first_batch(run: Run) -> float | None:
    slots, each = parameter_of(run, "degree"), TIME.of(run)
    return None if slots is None or each is None else run["setup_seconds"] + slots * each


_FIRST_BATCH = Measure("first_batch", "Setup and one batch", "s", _first_batch)


def _read(ours: Ours, method: str, measure: Measure, **keys: Any) -> Readings:
    keys = {"parties": 2, "threads": 2, "count": _TABLE_COUNTS} | keys
    return ours.read(measure, _PROTOCOLS[method], **keys)


def _gain(ours: Ours, measure: Measure, **keys: Any) -> Readings:
    """The paper's improvement factor: OT over RLWE."""
    return _read(ours, "ot", measure, **keys) / _read(ours, "rlwe", measure, **keys)


def exhibits(ours: Ours) -> Iterator[Part]:
    yield _parameters(ours)
    yield from _times(ours, "2", "time for a triple", TIME, "µs")
    yield _traffic(ours)
    yield from _times(ours, "4", "setup time", SECONDS_IN["setup"], "ms")
    yield _setup_traffic(ours)
    yield _break_evens(ours)
    for number, network in enumerate(_NETWORKS, 4):
        yield plot(
            _points(ours, network),
            name=f"figure-{number}",
            title=f"Figure {number}: time for a triple on {network}",
            caption="The published points are Table 2's, from other hardware.",
            context=PAPER.citation,
            over="count",
        )


def _parameters(ours: Ours) -> Sizes:
    names = {
        "log_q": ("log q", "ciphertext_bits"),
        "log_p": ("log p of an instance", "plaintext_bits"),
        "instances": ("Instances", "instances"),
        "slots": ("Slots", "degree"),
    }
    sizes = [
        Size({"Bits": bits}, label, PAPER.row("1", bits=bits).figure(column), found)
        for bits, (column, (label, name)) in product(_WIDTHS, names.items())
        for found in [ours.parameter(name, "triple-rlwe", parties=2, bits=bits)]
    ]
    caption = "The default has one instance, whose modulus holds the whole plaintext."
    return Sizes("table-1", "Table 1: parameters", caption, sizes)


def _times(ours: Ours, number: str, what: str, measure: Measure, unit: str) -> list[Table]:
    caption = "The paper made 2^20 triples." if measure is TIME else ""
    noting = ["count"] if measure is TIME else []
    gains = Table(f"table-{number}-ratios", f"Table {number}: {what}, OT over RLWE", caption)
    times = Table(f"table-{number}", f"Table {number}: {what}", caption)
    for row in PAPER.tables[number]:
        keys: dict[str, Any] = {"network": row["network"], "bits": row.whole("bits")}
        keys["threads"] = int(row.get("threads", 2))
        setting = {key.capitalize(): value for key, value in keys.items()}
        gain = Beside("Improvement", row.figure("improvement", TIMES), _gain(ours, measure, **keys))
        add_row(gains, setting, gain, noting=noting)
        both = (
            Beside(m.upper(), row.figure(m, unit), _read(ours, m, measure, **keys), duration)
            for m in _PROTOCOLS
        )
        add_row(times, setting, *both, noting=noting)
    return [gains, times]


def _traffic(ours: Ours) -> Sizes:
    sizes = []
    for bits in _WIDTHS:
        row, setting = PAPER.row("3", bits=bits), {"Bits": bits}
        for method in _PROTOCOLS:
            found = _read(ours, method, TRAFFIC, bits=bits)
            sizes.append(Size(setting, f"{method.upper()}, bytes", row.figure(method), found))
        gain = _gain(ours, TRAFFIC, bits=bits)
        sizes.append(Size(setting, "Improvement", row.figure("improvement"), gain))
    return Sizes("table-3", "Table 3: bytes for a triple", "", sizes)


def _setup_traffic(ours: Ours) -> Sizes:
    base_ots = Why.predicting(
        2 * 128 * 32 / 1024,
        "Weir's 128 base OTs each way send one Ristretto255 point of 32 bytes each, which makes"
        " 8 KiB. The paper has ABY's base OTs.",
    )
    sizes = []
    for bits in _WIDTHS:
        row = PAPER.row("4", bits=bits)
        two_keys = Why.predicting(
            2 * row.number("rlwe_kb"),
            "In the paper one party sends a public key. In Weir both do, since they own the key by"
            " turns. Each key has the published size.",
        )
        for method, why in (("ot", base_ots), ("rlwe", two_keys)):
            found = _read(ours, method, BYTES_IN["setup"], bits=bits) * (1 / 1024)
            published = row.figure(f"{method}_kb")
            sizes.append(Size({"Bits": bits}, f"{method.upper()}, KiB", published, found, why))
    return Sizes("table-4-bytes", "Table 4: setup traffic", "The same on every network.", sizes)


def break_even(ot_setup: float, ot: float, rlwe_setup: float, rlwe: float, slots: float) -> float:
    """⌈log₂⌉ of the count beyond which RLWE costs less. It pays for at least one batch."""
    if rlwe >= ot:
        return math.inf
    count = (rlwe_setup + slots * rlwe - ot_setup) / ot
    if count > slots:
        count = (rlwe_setup - ot_setup) / (ot - rlwe)
    return math.ceil(math.log2(max(count, 1)))


def _exponent(value: float) -> str:
    return "never" if value == math.inf else f"{value:.0f}"


def _break_evens(ours: Ours) -> Table:
    caption = (
        "⌈log₂⌉ of the count beyond which RLWE beats OT, setup included, with 2 threads. Ours solve"
        " for the medians of Tables 2 to 4, with at least one whole batch."
    )
    table = Table("table-5", "Table 5: break-even points", caption)
    costs = {"time": (SECONDS_IN["setup"], TIME), "bytes": (BYTES_IN["setup"], TRAFFIC)}
    for row in PAPER.tables["5"]:
        network, bits, figures = row["network"], row.whole("bits"), []
        slots = ours.parameter("degree", "triple-rlwe", parties=2, bits=bits)
        for column, measures in costs.items():
            pairs = product(_PROTOCOLS, measures)
            terms = (_read(ours, *pair, network=network, bits=bits) for pair in pairs)
            published, found = row[column].replace("-", "never"), derived(break_even, *terms, slots)
            figures.append(Beside(column.capitalize(), published, found, _exponent, as_text=True))
        add_row(table, {"Network": network, "Bits": bits}, *figures)
    return table


def _points(ours: Ours, network: str) -> Iterator[Point]:
    for row in PAPER.tables["2"]:
        keys = {"network": network, "bits": row.whole("bits"), "threads": row.whole("threads")}
        counts = ours.values("count", "triple-rlwe", count=_PLOT_COUNTS, **keys)
        if row["network"] != network or len(counts) < 2:
            continue
        panel = f"{row['bits']} bits · {row['threads']} threads"
        for method in _PROTOCOLS:
            name, published = method.upper(), Reading.exact(row.number(method) * 1e-6)
            yield Point(panel, f"{name}, published", 2**20, published)
            for count in counts:
                for preset, reading in _read(ours, method, TIME, count=count, **keys).items():
                    yield Point(panel, f"{name}, {PRESETS[preset]}", count, reading)


def claims(ours: Ours) -> Iterator[Claim]:
    def claim(text: str, test: str, cases: list[Case]) -> Claim:
        return Claim(text, "section 5.2", test, cases)

    def gains(measure: Measure, networks: tuple[str, ...], *widths: int) -> dict[str, Readings]:
        return {
            f"{network}, {bits} bits": _gain(ours, measure, network=network, bits=bits)
            for network, bits in product(networks, widths)
        }

    saving = {bits: _gain(ours, TRAFFIC, bits=bits) for bits in _WIDTHS}
    yield claim(
        "RLWE sends less than OT",
        "OT's bytes over RLWE's exceed 1",
        [above_one(f"{bits} bits", found) for bits, found in saving.items()],
    )
    yield claim(
        "The saving grows with the width",
        "It exceeds the saving at half the width",
        [
            above_one(f"{wide} bits", saving[wide] / saving[half])
            for half, wide in pairwise(_WIDTHS)
        ],
    )
    yield claim(
        f"At 64 bits RLWE sends 6.9{TIMES} less",
        "At least Table 3's 6.85, less 5%",
        [reaches("64 bits", saving[64], PAPER.row("3", bits=64).number("improvement"))],
    )
    narrow = gains(TIME, ("lan10",), 8, 16) | gains(TIME, ("lan1",), 8)
    yield claim(
        "OT is faster at small widths on fast networks",
        "RLWE's time over OT's exceeds 1, at 8 and 16 bits on lan10 and 8 on lan1",
        [above_one(where, 1 / found) for where, found in narrow.items()],
    )
    for text, rivals in {
        "RLWE is faster at 32 and 64 bits": gains(TIME, _NETWORKS, 32, 64),
        "On wan, RLWE is faster from 16 bits on": gains(TIME, ("wan",), 16, 32, 64),
        "RLWE's setup is faster on lan10 and lan1": gains(
            SECONDS_IN["setup"], _NETWORKS[:2], *_WIDTHS
        ),
    }.items():
        yield claim(
            text, "OT's time over RLWE's exceeds 1", [above_one(*r) for r in rivals.items()]
        )
    best = PAPER.row("2", network="wan", bits=64, threads=2).number("improvement")
    yield claim(
        f"On wan at 64 bits, RLWE is 3.6{TIMES} faster",
        "At least Table 2's 3.57, less 5%",
        [reaches(*rival, best) for rival in gains(TIME, ("wan",), 64).items()],
    )
    yield claim(
        "RLWE's advantage grows as the network gets worse",
        "The improvement on wan over that on lan10 exceeds 1",
        [
            above_one(f"{bits} bits", slow / _gain(ours, TIME, network="lan10", bits=bits))
            for bits, slow in zip(_WIDTHS, gains(TIME, ("wan",), *_WIDTHS).values(), strict=True)
        ],
    )
    few, many = (_gain(ours, TIME, network="lan1", bits=64, threads=t) for t in (2, 32))
    yield claim(
        "RLWE gains more from threads than OT",
        "On lan1 at 64 bits, the improvement with 32 threads over that with 2 exceeds 1",
        [above_one("lan1, 64 bits", many / few)],
    )
    yield claim(
        "OT gains more from a larger count",
        "On lan10, the improvement at 2^15 triples over that at the largest count exceeds 1",
        [above_one(f"{bits} bits", _count_gain(ours, bits)) for bits in (8, 64)],
    )
    yield claim(
        "On fast networks, RLWE's setup and one batch take less than OT's setup",
        "OT's setup over RLWE's setup and one batch exceeds 1",
        [
            above_one(
                f"{network}, {bits} bits",
                _read(ours, "ot", SECONDS_IN["setup"], network=network, bits=bits)
                / _read(ours, "rlwe", _FIRST_BATCH, network=network, bits=bits),
            )
            for network, bits in product(_NETWORKS[:2], _WIDTHS)
        ],
    )


def _count_gain(ours: Ours, bits: int) -> Readings:
    least, larger = _PLOT_COUNTS[0], _PLOT_COUNTS[1:]
    small, large = (_gain(ours, TIME, network="lan10", bits=bits, count=c) for c in (least, larger))
    return small / large
