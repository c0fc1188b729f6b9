import csv
import math

import pytest
from made_up_results import run, write
from rich.console import Console

from weir.analysis import ResultsError, load, summary, write_report
from weir.analysis.cells import pool
from weir.analysis.papers import reproductions, store_tables
from weir.analysis.papers.published import paper
from weir.analysis.papers.rlwe_triples import break_even
from weir.analysis.papers.scalable_bmr import crossover
from weir.paths import ROOT
from weir.planning.plan import make_plan

NAMES = ["rlwe-triples", "rlwe-ole", "multipars", "covert-spdz", "scalable-bmr"]
TRIPLES = paper("rlwe-triples")


def as_published(**changes):
    """Runs that give Tables 2 to 4 of the triples paper, with two threads."""
    for row in TRIPLES.tables["4"]:
        network, bits, count = row["network"], row.whole("bits"), 2**20
        times = TRIPLES.row("2", network=network, bits=bits, threads=2)
        for method in ("ot", "rlwe"):
            figures = {
                "scenario": "paper-rlwe-triples",
                "setup_seconds": row.number(method) / 1e3,
                "setup_bytes": round(row.number(f"{method}_kb") * 1024),
                "offline_seconds": times.number(method) * count / 1e6,
                "offline_bytes": TRIPLES.row("3", bits=bits).whole(method) * count,
            }
            keys = {"bits": bits, "count": count, "threads": 2, "preset": "paper"}
            yield run(f"triple-{method}", network=network, **keys, **figures) | changes


def reproduce(folder, cells, **options):
    record = {"parameters": {"degree": 8192}}
    (found,) = reproductions(pool(load(write(folder, list(cells), record=record, **options))))
    return found


def claim(reproduction, start):
    return next(each for each in reproduction.claims if each.text.startswith(start))


def table(reproduction, name):
    return next(each for each in reproduction.sections()["Tables"] if each.name == name)


def scaled(cells, column, factor, **where):
    for cell in cells:
        yield cell | {column: cell[column] * factor} if where.items() <= cell.items() else cell


def test_the_transcribed_figures_agree_with_each_other():
    for row in [*TRIPLES.tables["2"], *TRIPLES.tables["3"], *TRIPLES.tables["4"]]:
        ratio = row.number("ot") / row.number("rlwe")
        assert ratio == pytest.approx(row.number("improvement"), rel=0.02)
    for row in paper("multipars").tables["2a"]:
        k, s = row.whole("k"), row.whole("s")
        assert row.number("SPDZ2k") == round(2 * (k + 2 * s) * (9 * s + 4 * k) / 1000, 2)
    for row in paper("rlwe-ole").tables["4a"]:
        assert row.whole("alice") + row.whole("other") == row.whole("total")


def test_the_papers_own_figures_bear_out_its_claims(tmp_path):
    found = reproduce(tmp_path, as_published(), noise=0.001)
    untested = {each.text for each in found.claims if each.verdict("paper") != "held"}
    assert untested == {"RLWE gains more from threads than OT", "OT gains more from a larger count"}
    assert claim(found, "RLWE gains more").verdict("paper") == "not tested"
    assert {each.verdict("default") for each in found.claims} == {"not tested"}
    for row in table(found, "table-5").rows:
        assert row["Bytes, paper preset"] == row["Bytes, published"]


def test_one_counterexample_refutes_a_claim_and_is_named(tmp_path):
    where = {"protocol": "triple-rlwe", "network": "lan1", "bits": 32}
    found = reproduce(tmp_path, scaled(as_published(), "offline_seconds", 4, **where))
    refuted = claim(found, "RLWE is faster at 32")
    assert refuted.verdict("paper") == "not held"
    assert "Held in 5 of 6 cases. Not held: lan1, 32 bits" in refuted.evidence("paper")


def test_a_tie_or_a_lone_timing_holds_nothing(tmp_path):
    tied = as_published(offline_seconds=1.0)
    assert claim(reproduce(tmp_path, tied), "RLWE is faster").verdict("paper") == "within noise"
    once = reproduce(tmp_path, as_published(), repetitions=1)
    assert claim(once, "RLWE is faster").verdict("paper") == "too few runs"
    assert claim(once, "RLWE sends less").verdict("paper") == "held"


def test_failed_runs_leave_a_claim_tested_in_part(tmp_path):
    cells = [cell | {"status": "failed"} if cell["bits"] == 8 else cell for cell in as_published()]
    found = reproduce(tmp_path, cells)
    assert claim(found, "RLWE sends less").tags("paper").words == ["held", "in part tested"]
    assert table(found, "table-2").rows[0]["Marks"].words == ["not run"]


@pytest.mark.parametrize(
    ("factor", "agreement"), [(1.04, "within 5%"), (2, "explained"), (1.5, "unexplained")]
)
def test_a_cause_explains_only_the_difference_that_it_predicts(tmp_path, factor, agreement):
    cells = scaled(as_published(), "setup_bytes", factor, protocol="triple-rlwe")
    found = reproduce(tmp_path, cells, repetitions=1)
    assert {size.agreement for size in found.sizes if size.quantity == "RLWE, KiB"} == {agreement}
    assert len(table(found, "differences").rows) == (agreement == "explained")


def test_break_evens_and_crossovers():
    assert break_even(100, 1, 0, 2, 8) == math.inf
    assert break_even(100, 2, 0, 1, 8) == 0
    assert break_even(0, 2, 1000, 1, 8) == 10
    quadratic = {n: n * n for n in (10, 100, 1000)}
    assert crossover(90_000, quadratic) == pytest.approx(300)
    assert (crossover(1, quadratic), crossover(2e6, quadratic)) == (-10, math.inf)


@pytest.mark.parametrize("name", NAMES)
def test_each_scenario_has_the_runs_that_its_report_looks_for(tmp_path, name):
    plan = make_plan(ROOT / "scenarios" / "papers" / f"{name}.yaml", full=True)
    cells = []
    for cell in (planned.cell for planned in plan.runs if planned.repetition == 1):
        if name == "rlwe-triples" and cell.public["count"] not in (2**15, 2**20):
            continue  # further points of the same curves
        network = cell.site.network
        link = (
            {"bandwidth_mbit_s": network.bandwidth / 1e6, "rtt_ms": round(network.rtt * 1e3, 6)}
            if network
            else {}
        )
        keys = cell.public | link | {"testbed": cell.site.testbed, "network": cell.site.label}
        cells.append(run(cell.protocol, scenario=plan.scenario.name, online_seconds=1, **keys))
    (found,) = reproductions(pool(load(write(tmp_path, cells, repetitions=1))))
    # Made-up runs have no parameters, which these need.
    unjudged = ("RLWE's setup and one batch", "a few thousand", "errs with probability")
    for each in found.claims:
        if each.cases and not any(words in each.text for words in unjudged):
            assert each.verdict("paper") != "not tested", each.text
    for each in found.sections()["Tables"]:
        if each.name != "table-5":
            assert not any(row["Marks"].words == ["not run"] for row in each.rows if "Marks" in row)


def test_the_report_opens_with_the_verdicts_and_labels_simulations(tmp_path):
    cells = [c | {"source": "simulated"} if c["network"] == "lan10" else c for c in as_published()]
    found = reproduce(tmp_path, [cell for cell in cells if cell["bits"] == 64])
    marks = {(row["Network"], *row["Marks"].words) for row in table(found, "table-4").rows}
    assert {("lan10", "simulated"), ("wan",)} <= marks
    page = write_report(tmp_path).read_text()
    assert page.index("claims held") < page.index(
        "Rathee, Schneider and Shukla", page.index("</form>")
    )
    assert "140.48 µs" in page
    assert r"140.48 $\mu$s" in (tmp_path / "report/paper-rlwe-triples-table-2.tex").read_text()
    console = Console(record=True, width=200)
    console.print(summary(tmp_path))
    assert "Claims, default: 0 of 12 claims held. Not tested: 12." in console.export_text()


def test_tables_are_stored_for_one_machine_of_a_paper(tmp_path):
    first = write(tmp_path / "first", list(as_published()), repetitions=1)
    (folder,) = store_tables(tmp_path / "reference", first)
    assert folder == tmp_path / "reference" / "rlwe-triples"
    with (folder / "table-3.csv").open() as file:
        row = list(csv.DictReader(file))[-2]
    assert (row["Bits"], row["Published"], row["Paper preset"]) == ("64", "448.0", "448.0")
    second = write(tmp_path / "second", list(as_published(machine_id="m2")), repetitions=1)
    assert len(reproductions(pool(load(first, second)))) == 2
    with pytest.raises(ResultsError, match="several machines"):
        store_tables(tmp_path / "reference", first, second)
    with pytest.raises(ResultsError, match="no run of a scenario named paper-"):
        store_tables(tmp_path / "reference", write(tmp_path / "other", [run()]))
