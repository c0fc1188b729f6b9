"""Hasler, Reisert, Rivinius and Küsters: Tables 1 to 3, and Figure 7."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from weir.analysis import wording
from weir.analysis.measures import TIME, TRAFFIC
from weir.analysis.papers.claims import Case, Claim, above_one, reaches
from weir.analysis.papers.plots import Point, plot
from weir.analysis.papers.published import Row, paper
from weir.analysis.papers.readings import PRESETS, Ours, Readings
from weir.analysis.papers.reproduction import Part
from weir.analysis.papers.sheets import TOLERANCE, Beside, Size, Sizes, Why, add_row, rate
from weir.analysis.tables import Entry, Table

NAME = "multipars"
PAPER = paper(NAME)

_TWEAK_BITS = 15  # δ
_SLOTS = 21845  # M
_PLAIN = {"parties": 2, "modulus_switching": True, "rejection_sampling": True}
_SWITCHES = ("modulus_switching", "rejection_sampling")
_RIVALS = {"MonZ2ka": "MonZ2ka", "Overdrive2k": "Overdrive2k"} | {
    f"MHz2k_{times}": f"MHz2k, U = {times}V" for times in (2, 4)
}


def _widths(row: Row) -> dict[str, Any]:
    return {"bits": row.whole("k"), "mac_bits": row.whole("s")}


def _setting(row: Row) -> dict[str, int]:
    return {"k": row.whole("k"), "s": row.whole("s")}


def _where(row: Row) -> str:
    return f"k = {row['k']}, s = {row['s']}"


def _kbit(ours: Ours, row: Row, times: int, keygen: str = "dealer", **switches: bool) -> Readings:
    """For a triple, from runs of at least one whole batch of U = `times` · V ciphertexts."""
    batch = times * PAPER.row("1", k=row["k"], use="vole").whole("V")
    keys = _PLAIN | _widths(row) | switches | {"keygen": keygen, "proof_batch": batch}
    return ours.read(TRAFFIC, "multipars", produced=range(batch * _SLOTS, 2**41), **keys) * 0.008


def _spdz2k_kbit(ours: Ours, row: Row) -> Readings:
    return ours.read(TRAFFIC, "spdz2k", parties=2, **_widths(row)) * 0.008


def exhibits(ours: Ours) -> Iterator[Part]:
    yield _parameters(ours, "1", "dealer", "parameters with trusted keys")
    yield _traffic(ours)
    yield _traffic_without_optimisations(ours)
    yield _parameters(ours, "3", "secure", "parameters with secure keys")
    yield _speedups(ours)
    yield plot(
        _points(ours),
        name="figure-7",
        title="Figure 7: triples a second",
        caption="The published throughputs are lost from our copy of the text.",
        context=PAPER.citation,
        over="threads per party",
        unit="/s",
    )


def _parameters(ours: Ours, number: str, keygen: str, title: str) -> Sizes:
    sizes = []
    for row in PAPER.tables[number]:
        use = row["use"]
        recorded = {"m": "index", "log_q1": "modulus_bits", "log_q0": "switched_bits"}
        names = {column: f"{use}_{name}" for column, name in recorded.items()}
        names |= {"E": "spare_bits", "V": "proof_rows"} if use == "vole" else {}
        growth = {"log_q1": row.whole("s") + _TWEAK_BITS, "log_q0": _TWEAK_BITS}
        setting: dict[str, Entry] = {**_setting(row), "Use": {"vole": "VOLE", "auth": "Auth"}[use]}
        keys = _PLAIN | _widths(row) | {"keygen": keygen}
        for column in [column for column in row if column not in ("k", "s", "sec", "use")]:
            if row[column] == "-":
                continue
            found = ours.parameter(names[column], "multipars", **keys) if column in names else None
            why = Why.predicting(
                row.number(column) + (growth.get(column, 0) if use == "auth" else 0),
                "Weir closes two gaps in the paper's argument: shares are δ = 15 bits wider before"
                " truncation, and b has k + s bits, not k. So Auth's q0 has δ more bits, and its q1"
                " has s + δ more.",
                0.005,
            )
            label = {"slack": "log of the slack", "security": "Estimated security"}.get(column)
            label = label or column.replace("_", " ")
            sizes.append(Size(setting, label, row.figure(column), found, why))
    caption = (
        "Runs record no slack, B or V of Auth, and Weir runs no security estimator. The default has"
        " dense keys, worst-case noise bounds, and s of at least 46."
    )
    return Sizes(f"table-{number}", f"Table {number}: {title}", caption, sizes)


def _without_masks(row: Row, column: str, times: int, table: str) -> Why:
    """Two parties give two proofs. A row of a proof has 2 polynomials of 2M coefficients."""
    saved = 16 * PAPER.row(table, k=row["k"], use="vole").number("log_q1") / times / 1000
    return Why.predicting(
        row.number(column) - saved - 6 * row.number("s") / 1000,
        "Weir's verifier recomputes the V masking ciphertexts of each proof, so they are never"
        " sent. That saves 16 · log q1 · V/U bits a triple. Truncation opens subset sums of the"
        " low bits, not all of them, which saves 6s more.",
    )


def _traffic(ours: Ours) -> Sizes:
    sizes = []
    for row in PAPER.tables["2a"]:
        k, s, setting = row.whole("k"), row.whole("s"), _setting(row)
        products, macs = (4 * s + 2 * k) * (128 + k + s), 6 * s * (k + 2 * s - (s - 1) / 2)
        counted = Why.predicting(
            2 * (products + macs) / 1000,
            "The published figure equals 2(k + 2s)(9s + 4k) bits, which has no term for the 128"
            " bits of an extended OT. Each way, Weir's SPDZ2k sends 4s + 2k OTs of 128 + k + s"
            " bits, and authenticates six values with s messages of at most k + 2s bits.",
        )
        sizes.append(
            Size(setting, "SPDZ2k", row.figure("SPDZ2k"), _spdz2k_kbit(ours, row), counted)
        )
        sizes += [Size(setting, label, row.figure(name), None) for name, label in _RIVALS.items()]
        for (keygen, table), times in product((("dealer", "1"), ("secure", "3")), (2, 4)):
            column, label = f"{keygen}_{times}", f"Multipars, {keygen} keys, U = {times}V"
            found, why = _kbit(ours, row, times, keygen), _without_masks(row, column, times, table)
            sizes.append(Size(setting, label, row.figure(column), found, why))
    caption = "Between two parties, without setup. The paper's are computed, and ours are counted."
    return Sizes("table-2a", "Table 2a: kilobits for a triple", caption, sizes)


def _traffic_without_optimisations(ours: Ours) -> Sizes:
    sizes = []
    for row, switch, times in product(PAPER.tables["2b"], _SWITCHES, (2, 4)):
        column, label = f"{switch}_{times}", f"Without {switch.replace('_', ' ')}, U = {times}V"
        found = _kbit(ours, row, times, "dealer", **{switch: False})
        why = _without_masks(row, column, times, "1")
        sizes.append(Size(_setting(row), label, row.figure(column), found, why))
    caption = "With trusted keys. Weir has no switch for the table's other three columns."
    return Sizes("table-2b", "Table 2b: kilobits without an optimisation", caption, sizes)


def _timed(ours: Ours, row: Row, protocol: str, **keys: Any) -> Readings:
    """The authors' program has no modulus switching, so neither has the paper preset here."""
    keys |= {"bandwidth_mbit_s": row.number("mbit_s"), "rtt_ms": row.number("rtt_ms"), "parties": 2}
    if protocol == "multipars":
        keys["modulus_switching"] = {"paper": False, "default": True}
    return ours.read(TIME, protocol, **_widths(row), **keys)


def _most_threads(ours: Ours) -> int:
    return max(ours.values("threads", "multipars"), default=1)


def _speedup(ours: Ours, row: Row) -> Readings:
    rival, own = (
        _timed(ours, row, p, threads=_most_threads(ours)) for p in ("spdz2k", "multipars")
    )
    return rival / own


def _link(row: Row) -> str:
    return f"{wording.bandwidth(row.number('mbit_s'))}, {row['rtt_ms']} ms"


def _speedups(ours: Ours) -> Table:
    caption = (
        "The paper has 16 threads, trusted keys, no modulus switching, and MP-SPDZ's SPDZ2k. Weir's"
        " Multipars takes up to 8 threads, and its rival is Weir's SPDZ2k under the same preset."
    )
    table = Table("figure-7-ratios", "Figure 7: Multipars' speedup over SPDZ2k", caption)
    for row in PAPER.tables["7"]:
        speedup = Beside("Speedup", row.figure("speedup", wording.TIMES), _speedup(ours, row))
        rates = [
            Beside(
                label, None, 1 / _timed(ours, row, label.lower(), threads=_most_threads(ours)), rate
            )
            for label in ("Multipars", "SPDZ2k")
        ]
        add_row(table, {"Link": _link(row), **_setting(row)}, speedup, *rates, noting=["threads"])
    return table


def _points(ours: Ours) -> Iterator[Point]:
    for row, label in product(PAPER.tables["7"], ("Multipars", "SPDZ2k")):
        for threads in ours.values("threads", label.lower()):
            for preset, reading in (1 / _timed(ours, row, label.lower(), threads=threads)).items():
                series = f"{label}, {PRESETS[preset]}"
                yield Point(f"{_link(row)} · {_where(row)}", series, threads, reading)


def claims(ours: Ours) -> Iterator[Claim]:
    batches = [
        (f"{_where(row)}, U = {times}V", row, times, _kbit(ours, row, times))
        for row, times in product(PAPER.tables["2a"], (2, 4))
    ]
    for rival, factor, column in (
        ("MHz2k", 2.2, "MHz2k_{}"),
        ("Overdrive2k", 11, "Overdrive2k"),
        ("SPDZ2k", 8, "SPDZ2k"),
    ):
        yield Claim(
            f"Multipars sends about {factor}{wording.TIMES} less than {rival}, or better",
            "section 7.4",
            f"The published figure of {rival} over ours at U = 4V reaches {factor}, less 5%",
            [
                reaches(where, row.number(column.format(times)) / kbit, factor)
                for where, row, times, kbit in batches
                if times == 4
            ],
        )
    yield Claim(
        "Secure keys add only about 0.5 kbit to a triple",
        "section 7.4",
        "Our bits with secure over trusted keys stay within Table 2a's ratio, plus 5%",
        [
            Case(
                where,
                _kbit(ours, row, times, "secure") / kbit,
                most=(1 + TOLERANCE)
                * row.number(f"secure_{times}")
                / row.number(f"dealer_{times}"),
            )
            for where, row, times, kbit in batches
        ],
    )
    yield Claim(
        "Modulus switching saves 40% of the traffic",
        "section 7.4",
        "Our bits without it over those with it reach 1/0.6, less 5%",
        [
            reaches(where, _kbit(ours, row, times, modulus_switching=False) / kbit, 1 / 0.6)
            for where, row, times, kbit in batches
        ],
    )
    yield Claim(
        "Rejection sampling saves a little traffic",
        "section 7.4",
        "Our bits without it over those with it lie between 1 and 1.15",
        [
            Case(where, _kbit(ours, row, times, rejection_sampling=False) / kbit, 1, 1.15)
            for where, row, times, kbit in batches
        ],
    )
    wide_area = [
        (f"{_link(row)}, {_where(row)}", _speedup(ours, row), row.number("speedup"))
        for row in PAPER.tables["7"]
        if row.number("rtt_ms") == 100
    ]
    yield Claim(
        "On wide-area links Multipars is faster than SPDZ2k",
        "section 7.4",
        "SPDZ2k's time over Multipars' exceeds 1",
        [above_one(where, found) for where, found, _ in wide_area],
    )
    yield Claim(
        f"There it is 5.5{wording.TIMES} to 15.2{wording.TIMES} faster",
        "section 7.4",
        "That ratio reaches the published one of each setting, less 5%",
        [reaches(*each) for each in wide_area],
    )
    local = PAPER.row("7", mbit_s=1000, k=64)
    yield Claim(
        "At k = s = 64 it is faster on a LAN too",
        "section 1",
        "At 1 Gbit/s, SPDZ2k's time over Multipars' exceeds 1",
        [above_one(_link(local), _speedup(ours, local))],
    )
