import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up_results import run, sweep, write
from rich.console import Console

from weir.analysis import summary, tables, write_report

MARKUP = "=1+1</script><img src=x onerror=alert(1)>[red]"
LATEX = r"\input{x}_50%&$#"
RECORD = {
    "format": 1,
    "commit": "0123abc",
    "machine": {"hostname": "bench", "cpu": "Fast CPU", "cores": 2},
    "libraries": {"tfhe-ntt": "0.7"},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    cells = sweep(protocol=["lean", "chatty"], network=["lan1", "wan"], parties=[2, 3])
    cells += [
        run(MARKUP, "seal", verified="false"),
        run(LATEX, "seal", dealer="true", security_bits=80),
        run(source="simulated", testbed="simulated"),
        run(backend="aby", status="unsupported", reason="set ABY_ROOT"),
        run(backend="seal", status="failed", reason=f"party 1 \x1b[0m crashed: {MARKUP}"),
    ]
    return write_report(write(tmp_path_factory.mktemp("report"), cells, record=RECORD))


@pytest.fixture(scope="module")
def visit(report):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        page = driver.chromium.launch(executable_path=chromium, args=flags).new_page(offline=True)
        events = []
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("request", lambda request: events.append(request.url))
        page.goto(report.as_uri())
        settle(page)
        yield page, events


def settle(page):
    page.wait_for_selector("body[aria-busy=false]")


def test_every_chart_draws(visit):
    page, _ = visit
    figures = page.locator("figure").all()
    assert len(figures) == 8
    assert all(figure.locator("svg .role-mark path").count() for figure in figures)


@pytest.mark.parametrize("chart", ["time", "traffic", "phases", "link-limit"])
def test_caveats_are_named_in_the_charts(visit, chart):
    drawn = visit[0].locator(f"#triples-{chart} svg").text_content()
    for word in ("simulated", "dealer", "weak parameters", "unverified", MARKUP):
        assert word in drawn


def test_problems_and_provenance_are_visible(visit):
    shown = visit[0].inner_text("main")
    for words in ("set ABY_ROOT", "crashed", "Fast CPU", "0123abc", "tfhe-ntt: 0.7", "96.0 Mbit/s"):
        assert words in shown


def test_filters_narrow_charts_and_tables(visit):
    page, _ = visit
    rows, chart = (
        page.locator("#triples-winners-time tbody tr:visible"),
        page.locator("#triples-time"),
    )
    assert rows.count() == 4
    page.select_option("[data-key=network]", label="wan")
    page.select_option("[data-key=protocol]", label="lean")
    settle(page)
    assert rows.count() == 2
    assert chart.locator("svg .mark-rect.role-mark path").count() == 2
    page.select_option("[data-key=backend]", label="aby")
    settle(page)
    assert "Nothing here matches" in chart.inner_text()
    page.click("button[type=reset]")
    chart.get_by_text("chatty · rust").first.wait_for()
    assert rows.count() == 4


def test_the_page_fits_a_phone(visit):
    page, _ = visit
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_selector("body[aria-busy=true]")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("#triples-winner-map svg").bounding_box()["width"] < 375


def test_the_console_is_clean_and_nothing_is_fetched(visit, report):
    page, events = visit
    assert events == [report.as_uri()]
    assert page.locator("img").count() == 0


def test_each_exhibit_comes_in_both_formats(report):
    files = report.parent / "report"
    stems = {
        kind: {path.stem for path in files.glob(f"*.{kind}")}
        for kind in ("svg", "pdf", "csv", "tex")
    }
    assert stems["svg"] == stems["pdf"] != set()
    assert stems["csv"] == stems["tex"] != set()
    assert (files / "triples-time.pdf").read_bytes().startswith(b"%PDF")
    assert MARKUP in "".join(ElementTree.parse(files / "triples-time.svg").getroot().itertext())


def test_pdflatex_knows_every_symbol_that_weir_writes():
    sources = Path(tables.__file__).parent.rglob("*.*")
    text = "".join(file.read_text("utf-8") for file in sources if file.suffix in (".py", ".yaml"))
    latex = text.translate(tables._LATEX)
    # LaTeX's default input encoding covers Latin-1 and these.
    assert {symbol for symbol in latex if ord(symbol) > 255} <= set("†‡“”")


def test_names_stay_text_in_spreadsheets_and_latex(report):
    with (report.parent / "report/triples-figures.csv").open(encoding="utf-8") as file:
        rows = {row["Protocol"]: row for row in csv.DictReader(file)}
    assert rows[f"'{MARKUP} · seal"]["Bytes per triple (B)"] == "150.0"
    latex = (report.parent / "report/triples-figures.tex").read_text("utf-8")
    assert r"\textbackslash{}input\{x\}\_50\%\&\$\#" in latex
    assert latex.isascii()


def test_the_summary_gives_the_answer_and_the_problems(report):
    console = Console(width=300, record=True)
    console.print(summary(report.parent))
    printed = console.export_text()
    for words in ("Time per triple", "lean is fastest on wan", "3 failed", MARKUP, "set ABY_ROOT"):
        assert words in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (run(status="failed", reason="out of luck", offline_seconds=""), "out of luck"),
        (run(network="", testbed="local", bandwidth_mbit_s="", measured_mbit_s=""), "loopback"),
        (run(offline_seconds=0, offline_bytes=0, setup_seconds=0, produced=0), "0 s per triple"),
    ],
)
def test_a_single_row_makes_a_report(tmp_path, cell, words):
    assert words in write_report(write(tmp_path, [cell], repetitions=1)).read_text("utf-8")


def test_a_new_report_removes_only_the_last_ones_files(tmp_path):
    write_report(write(tmp_path, [run(status="failed")]))
    (tmp_path / "report/mine.csv").touch()
    table = tmp_path / "runs.csv"
    table.write_text(table.read_text().splitlines()[0])
    write_report(tmp_path)
    assert [path.name for path in (tmp_path / "report").iterdir()] == ["mine.csv"]
