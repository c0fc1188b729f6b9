"""Baum, Escudero, Pedrouzo-Ulloa, Scholl and Troncoso-Pastoriza: Tables 1 to 4."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from weir.analysis import wording
from weir.analysis.measures import CPU, TIME, TRAFFIC, Measure
from weir.analysis.papers.claims import Case, Claim, above_one, reaches, resembles
from weir.analysis.papers.published import Row, paper
from weir.analysis.papers.readings import Ours, Readings
from weir.analysis.papers.reproduction import Part
from weir.analysis.papers.sheets import (
    TOLERANCE,
    Beside,
    Size,
    Sizes,
    Why,
    add_row,
    plain_figure,
    rate,
)
from weir.analysis.tables import Entry, Table

NAME = "rlwe-ole"
PAPER = paper(NAME)

_PROTOCOLS = {"PK-OLE": "ole-pk", "SK-OLE": "ole-sk", "AHE": "ole-ahe"}
_PRODUCTS = PAPER.row("2a", set=1).whole("products")
# Table 1's approximate widths, and the parameter set that the paper preset takes for each.
_SETS = {64: 1, 128: 2}
_SETTINGS = list(product(_SETS, ("passive", "active")))
# The most that proofs add to ciphertexts, from 2^20 products on.
_PROOFS = 1.2


def _sent(ours: Ours, scheme: str, width: int, security: str) -> Readings:
    """Bits for a product."""
    bits = {"paper": PAPER.row("2a", set=_SETS[width]).whole("log_m"), "default": width}
    return ours.read(TRAFFIC, _PROTOCOLS[scheme], bits=bits, security=security) * 8


def _passive(ours: Ours, measure: Measure, protocol: str, number: int, **keys: Any) -> Readings:
    """For one product, at the width of a parameter set."""
    bits = PAPER.row("2a", set=number).whole("log_m")
    return ours.read(measure, protocol, bits=bits, security="passive", **keys)


def exhibits(ours: Ours) -> Iterator[Part]:
    yield _traffic(ours)
    moduli = {"log_q": ("log q", "q_bits"), "log_p": ("log p", "p_bits")}
    yield _parameters(ours, "2a", "ole-sk", moduli)
    yield _steps()
    yield _cpu_times(ours, "2b", "ole-sk", [_sum_of_steps(number) for number in (1, 2)])
    yield _link_times(ours)
    yield _parameters(ours, "4a", "ole-ahe", {"log_p": ("log of the ciphertext modulus", "q_bits")})
    yield _cpu_times(ours, "4a", "ole-ahe", [row.number("total") for row in PAPER.tables["4a"]])
    yield _run_traffic(ours)


def _why(scheme: str, width: int, security: str) -> Why:
    if scheme == "AHE":
        row = PAPER.row("4a", set=_SETS[width])
        bits = row.number("log_p") + 2 * row.number("log_m") + 2 + 12
        text = (
            "Weir's AHE baseline is more compact than the paper's. A query is one polynomial modulo"
            " Table 4a's modulus, and a seed. A reply's two are rounded to 2 and about 12 bits more"
            " than m."
        )
    else:
        row = PAPER.row("2a", set=_SETS[width])
        bits = (row.number("log_p") + row.number("log_q")) * (2 if scheme == "PK-OLE" else 1)
        text = (
            "Table 1 is estimated from the paper's bounds. The paper preset has the moduli of Table"
            " 2a, in whole limbs of 60 bits: a product takes log p + log q bits, and twice that in"
            " PK-OLE."
        )
    if security == "passive":
        return Why.predicting(bits, text, 0.01)
    return Why(f"{text} Active runs add Weir's own proofs, under 20% more.", bits, bits * _PROOFS)


def _traffic(ours: Ours) -> Sizes:
    sizes = []
    for row, (width, security) in product(PAPER.tables["1"], _SETTINGS):
        scheme, published = row["scheme"], row.figure(f"{security}_{width}")
        setting: dict[str, Entry] = {
            "Scheme": scheme,
            "Rounds": row.whole("rounds"),
            "log m": f"≈ {width}",
        }
        found = _sent(ours, scheme, width, security) if scheme in _PROTOCOLS else None
        why = _why(scheme, width, security)
        sizes.append(Size(setting, f"{security.capitalize()}, bits", published, found, why))
    caption = (
        "The rounds are the published ones. The paper preset has m of 60 or 120 bits, and the"
        " default 64 or 128. The paper's moduli leave no room for active PK-OLE."
    )
    return Sizes("table-1", "Table 1: bits sent for a product", caption, sizes)


def _parameters(
    ours: Ours, number: str, protocol: str, moduli: dict[str, tuple[str, str]]
) -> Sizes:
    sizes = []
    for row in PAPER.tables[number]:
        setting = {"Set": row.whole("set"), "log m": row.whole("log_m")}
        for column, (label, name) in (moduli | {"degree": ("N", "degree")}).items():
            found = ours.parameter(name, protocol, bits=row.whole("log_m"), security="passive")
            sizes.append(Size(setting, label, row.figure(column), found))
        sizes.append(Size(setting, "Estimated security", row.figure("security"), None))
    caption = "For 2^21 products. Weir runs no security estimator."
    return Sizes(f"table-{number}", f"Table {number}: parameters of {protocol}", caption, sizes)


def _steps() -> Table:
    caption = "Published only: Weir times phases, not steps. The next table has their sum."
    table = Table("table-2b-steps", "Table 2b: the steps of ole-sk", caption, folded=True)
    for row in PAPER.tables["2b"]:
        times = {f"Set {number}": row.figure(f"set_{number}", "ms") for number in (1, 2)}
        table.add([], {"Party": row["party"], "Step": row["step"].replace("_", " "), **times})
    return table


def _sum_of_steps(number: int) -> float:
    steps = (row for row in PAPER.tables["2b"] if row["step"].endswith(")"))
    return sum(row.number(f"set_{number}") for row in steps)


def _cpu_times(ours: Ours, number: str, protocol: str, milliseconds: list[float]) -> Table:
    caption = "Both parties' CPU time for 2^21 products. Ours includes TLS, and is scaled by count."
    table = Table(f"table-{number}-times", f"Table {number}: computation of {protocol}", caption)
    times = [_passive(ours, CPU, protocol, each) * _PRODUCTS for each in (1, 2)]
    for place, (published, found) in enumerate(zip(milliseconds, times, strict=True)):
        seconds = plain_figure(published / 1000, wording.duration)
        ratio = plain_figure(published / milliseconds[0])
        add_row(
            table,
            {"Set": place + 1},
            Beside("Over set 1", ratio, found.relative_to(times[0])),
            Beside("CPU time", seconds, found, wording.duration),
            noting=["count"],
        )
    return table


def _link_times(ours: Ours) -> Table:
    def time_of(row: Row) -> Readings:
        link = {"bandwidth_mbit_s": row.number("mbit_s"), "threads": 1}
        return _passive(ours, TIME, "ole-sk", row.whole("set"), **link) * _PRODUCTS

    caption = (
        "For 2^21 products. The paper's are extrapolated from Table 2b by Table 3a's formulas, with"
        " no latency. Ours are whole runs with a round trip of 0.5 ms, scaled by count."
    )
    table = Table("table-3", "Table 3: ole-sk over a link", caption)
    for row in PAPER.tables["3b"]:
        fastest = PAPER.row("3b", set=row["set"], mbit_s=10000)
        ratio = plain_figure(row.number("time") / fastest.number("time"))
        add_row(
            table,
            {"Set": row.whole("set"), "Link": wording.bandwidth(row.number("mbit_s"))},
            Beside("Over 10 Gbit/s", ratio, time_of(row).relative_to(time_of(fastest))),
            Beside("Time", row.figure("time", "ms"), time_of(row), wording.duration),
            noting=["count"],
        )
    return table


def _run_traffic(ours: Ours) -> Table:
    caption = "For 2^21 passive products. The published numbers are lost from our copy of the text."
    table = Table("table-4b", "Table 4b: traffic", caption)
    for number, protocol in product((1, 2), ("ole-sk", "ole-ahe")):
        found = _passive(ours, TRAFFIC, protocol, number) * _PRODUCTS
        setting: dict[str, Entry] = {"Set": number, "Protocol": protocol}
        add_row(table, setting, Beside("Bytes", "lost", found, wording.size))
    return table


def claims(ours: Ours) -> Iterator[Claim]:
    def over_sk(scheme: str, width: int, security: str) -> tuple[str, Readings]:
        where, sk = f"{scheme}, {security}, {width} bits", _sent(ours, "SK-OLE", width, security)
        if scheme in _PROTOCOLS:
            return where, _sent(ours, scheme, width, security) / sk
        return where, PAPER.row("1", scheme=scheme).number(f"{security}_{width}") / sk

    yield Claim(
        "SK-OLE sends less than SHE and Reed-Solomon encodings",
        "section 5.1",
        "Their published bits over our SK-OLE's exceed 1",
        [above_one(*over_sk(rival, *s)) for rival in ("SHE", "RS") for s in _SETTINGS],
    )
    yield Claim(
        "SK-OLE sends less than AHE",
        "section 5.1",
        "AHE's bits over SK-OLE's exceed 1. Weir's AHE is more compact than the paper's",
        [above_one(*over_sk("AHE", *setting)) for setting in _SETTINGS],
    )
    yield Claim(
        "SK-OLE halves the traffic of PK-OLE",
        "section 1.3",
        "Passive PK-OLE's bits over SK-OLE's reach 2, less 5%",
        [reaches(*over_sk("PK-OLE", width, "passive"), 2) for width in _SETS],
    )
    yield Claim(
        "Active SK-OLE sends under a quarter of what Reed-Solomon encodings do",
        "section 1.1",
        "Their published bits over ours exceed 4, near 128 bits",
        [Case(*over_sk("RS", 128, "active"), least=4)],
    )
    overheads = []
    for scheme, width in product(("SK-OLE", "PK-OLE"), _SETS):
        row = PAPER.row("1", scheme=scheme)
        most = (1 + TOLERANCE) * row.number(f"active_{width}") / row.number(f"passive_{width}")
        found = _sent(ours, scheme, width, "active") / _sent(ours, scheme, width, "passive")
        overheads.append(Case(f"{scheme}, {width} bits", found, most=most))
    yield Claim(
        "Active security adds little traffic",
        "section 1.1",
        "Active bits over passive bits stay within Table 1's ratio, plus 5%",
        overheads,
    )
    fast = {"bandwidth_mbit_s": 10000, "threads": 1}
    sk = {number: _passive(ours, TIME, "ole-sk", number, **fast) for number in (1, 2)}
    yield Claim(
        "Passive SK-OLE makes over a million 120-bit products a second",
        "abstract",
        "On this machine, with one thread and 10 Gbit/s",
        [Case("set 2", 1 / sk[2], least=1e6)],
        rate,
    )
    yield Claim(
        "SK-OLE is about as fast as AHE, or faster",
        "section 5.2",
        "At 10 Gbit/s, AHE's time over SK-OLE's reaches 1, less 5%",
        [reaches(f"set {n}", _passive(ours, TIME, "ole-ahe", n, **fast) / sk[n], 1) for n in sk],
    )
    cpu = {(p, n): _passive(ours, CPU, p, n) for p, n in product(("ole-pk", "ole-sk"), sk)}
    yield Claim(
        "PK-OLE computes about as much as SK-OLE",
        "section 5.2",
        "Its CPU time over SK-OLE's is within a factor of 2",
        [resembles(f"set {n}", cpu["ole-pk", n] / cpu["ole-sk", n], 1, 2) for n in sk],
    )
    yield Claim(
        "Passive PK-OLE and SK-OLE take one round",
        "Table 1",
        "None: a row's rounds include those of the setup, which the paper takes as given",
    )
