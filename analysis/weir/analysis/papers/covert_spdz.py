"""Damgård, Keller, Larraia, Pastro, Scholl and Smart: Tables 1 to 3."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from weir.analysis import wording
from weir.analysis.measures import ONLINE, SECONDS_IN, TIME
from weir.analysis.papers.claims import Case, Claim, above_one, reaches, resembles
from weir.analysis.papers.published import Row, paper
from weir.analysis.papers.readings import Ours, Readings
from weir.analysis.papers.reproduction import Part
from weir.analysis.papers.sheets import Beside, add_row, plain_figure, rate
from weir.analysis.tables import Entry, Table

NAME = "covert-spdz"
PAPER = paper(NAME)

_TUPLES = 100_000
_KEYS = {"parties": "Parties", "bits": "Bits", "covert": "c"}
_BASE = {"parties": 2, "bits": 64, "covert": 5}
_TITLES = {"keygen": "key generation", "offline": "offline phase", "triple": "time for a triple"}
_CAPTIONS = {
    "keygen": "Ours is the setup phase, which also makes the MAC key.",
    "offline": "100,000 each of triples, squares and bits, and 1,000 input masks, on four threads.",
    "triple": "Checked triples alone, on one thread. The paper made 100,000.",
}
_MODES = {"sequential": (1, 1), "parallel": (50, 1), "threaded": (50, 4)}  # width, threads
_LIKE = 1.5


def _keys(row: Row) -> dict[str, Any]:
    return {key: row.whole(key) for key in _KEYS if key in row}


def _where(row: Row) -> str:
    return wording.phrases(_keys(row), ", ").replace("covert", "c =")


def _offline(ours: Ours, row: Row, column: str, commit_batch: int | None = None) -> Readings:
    """An entry of Table 1 or 2."""
    security = "covert" if "covert" in row else "active"
    keys = _keys(row) | {"security": security, "commit_batch": commit_batch}
    if column == "offline":
        job = {"tuples": "all", "count": _TUPLES, "threads": 4}
        return ours.read(SECONDS_IN["offline"], "spdz", **keys, **job)
    measure = SECONDS_IN["setup"] if column == "keygen" else TIME
    return ours.read(measure, "spdz", tuples="triples", threads=1, **keys)


def _online(ours: Ours, row: Row, mode: str) -> Readings:
    """An entry of Table 3."""
    width, threads = _MODES[mode]
    job = {"preprocessing": "spdz", "workload": "multiply", "width": width, "threads": threads}
    return 1 / ours.read(ONLINE, "online", **_keys(row), **job)


def exhibits(ours: Ours) -> Iterator[Part]:
    for number, column in product("12", _TITLES):
        if column in PAPER.tables[number][0]:
            yield _offline_table(ours, number, column)
    yield _online_table(ours)
    caption = "Published only. Section 7.1 scales these to checked 64-bit triples."
    table = Table("earlier-spdz", "The earlier SPDZ: time for a triple", caption, folded=True)
    for row in PAPER.tables["earlier"]:
        setting: dict[str, Entry] = {"Security": row["security"], "Parties": row.whole("parties")}
        table.add([], {**setting, "Published": row.figure("triple", "s")})
    yield table


def _offline_table(ours: Ours, number: str, column: str) -> Table:
    rows = PAPER.tables[number]
    base = PAPER.row(number, **{key: _BASE[key] for key in _keys(rows[0])})
    security = "covert" if number == "1" else "active"
    caption = f"{_CAPTIONS[column]} Ratios are to {_where(base)}. The default has no 32-bit field."
    title = f"Table {number}: {_TITLES[column]}, {security}"
    table = Table(f"table-{number}-{column}", title, caption)
    for row in rows:
        found = _offline(ours, row, column)
        ratio = plain_figure(row.number(column) / base.number(column))
        add_row(
            table,
            {_KEYS[key]: value for key, value in _keys(row).items()},
            Beside("Ratio", ratio, found.relative_to(_offline(ours, base, column))),
            Beside("Time", row.figure(column, "s"), found, wording.duration),
        )
    return table


def _online_table(ours: Ours) -> Table:
    caption = (
        "Ratios are to one multiplication a round. The paper does not give its bandwidth; ours is"
        " 1 Gbit/s, with its round trip of 0.27 ms."
    )
    table = Table("table-3", "Table 3: multiplications a second, online", caption)
    for row, (mode, (width, threads)) in product(PAPER.tables["3"], _MODES.items()):
        found, setting = _online(ours, row, mode), {_KEYS[k]: v for k, v in _keys(row).items()}
        ratio = plain_figure(row.number(mode) / row.number("sequential"))
        add_row(
            table,
            setting | {"In a round": width, "Threads": threads},
            Beside("Ratio", ratio, found.relative_to(_online(ours, row, "sequential"))),
            Beside("Rate", row.figure(mode, "/s"), found, rate),
        )
    return table


def _steps(
    rows: Sequence[Row], column: str, read: Callable[[Row, str], Readings], key: str, *ends: int
) -> list[Case]:
    """For rows that differ in `key` alone: our ratio should resemble the published one."""
    first, last = ([row for row in rows if row.whole(key) == end] for end in ends)
    return [
        resembles(
            _where(top),
            read(top, column) / read(bottom, column),
            top.number(column) / bottom.number(column),
            _LIKE,
        )
        for bottom, top in zip(first, last, strict=True)
    ]


def claims(ours: Ours) -> Iterator[Claim]:
    def offline(row: Row, column: str) -> Readings:
        return _offline(ours, row, column)

    def online(row: Row, mode: str) -> Readings:
        return _online(ours, row, mode)

    covert, active, spending = (PAPER.tables[number] for number in "123")
    like = f"is within a factor of {_LIKE} of the published ratio"
    for column, what in (("keygen", "Key generation"), ("triple", "A covert triple")):
        yield Claim(
            f"{what} takes time about in proportion to c",
            "Table 1",
            f"The time at c = 20 over that at c = 5 {like}",
            _steps(covert, column, offline, "covert", 5, 20),
        )
    yield Claim(
        "A third party makes a covert triple about half as dear again",
        "Table 1",
        f"The time of three parties over that of two {like}",
        _steps(covert, "triple", offline, "parties", 2, 3),
    )
    yield Claim(
        "Covert triples are cheaper than active ones, even at c = 20",
        "Tables 1 and 2",
        "The active time over the covert time exceeds 1",
        [
            above_one(_where(row), offline(row, "triple") / offline(rival, "triple"))
            for row in active
            for rival in [PAPER.row("1", **_keys(row), covert=20)]
        ],
    )
    yield Claim(
        "A covert run may make only a few thousand triples",
        "section 1",
        "A batch in the 32-bit field has under 10,000",
        [Case("32 bits", ours.parameter("degree", "spdz", bits=32, security="covert"), most=1e4)],
        wording.number,
    )
    earlier = PAPER.row("earlier", security="active", parties=2).number("triple")
    needed = PAPER.row("2", parties=2, bits=64).number("triple") / earlier
    yield Claim(
        "Ten times the batch of 12 would let the active protocol beat the earlier SPDZ",
        "section 7.1",
        f"The time with 12 over that with 120 reaches the published gap of {needed:.2f}, less 5%",
        [
            reaches(
                _where(row), offline(row, "triple") / _offline(ours, row, "triple", 120), needed
            )
            for row in active
            if row["parties"] == "2"
        ],
    )
    yield Claim(
        "Covert triples take a time comparable to the earlier SPDZ's",
        "section 7.1",
        "None: Weir does not run that protocol, and its times are from other hardware",
    )
    yield Claim(
        "Merging 50 multiplications into a round multiplies the rate by about 20",
        "Table 3",
        "That rate over the sequential one reaches the published ratio, less 5%",
        [
            reaches(
                _where(row),
                online(row, "parallel") / online(row, "sequential"),
                row.number("parallel") / row.number("sequential"),
            )
            for row in spending
        ],
    )
    yield Claim(
        "Four threads raise the rate further",
        "Table 3",
        "Their rate over one thread's exceeds 1",
        [above_one(_where(r), online(r, "threaded") / online(r, "parallel")) for r in spending],
    )
    yield Claim(
        "The online rate hardly depends on the field",
        "Table 3",
        f"With 50 in a round, the rate at 128 bits over that at 64 {like}",
        _steps(spending, "parallel", online, "bits", 64, 128),
    )
    yield Claim(
        "A third party lowers the online rate by about a quarter",
        "Table 3",
        f"With 50 in a round, the rate of three parties over that of two {like}",
        _steps(spending, "parallel", online, "parties", 2, 3),
    )
