"""Writes report.html, and each chart and table as files of their own."""

import base64
import functools
import gzip
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from weir.analysis import charts, run_tables
from weir.analysis.answers import answers
from weir.analysis.cells import Cell, pool, varying
from weir.analysis.charts import Chart
from weir.analysis.outline import Chapter, Exhibit, outline
from weir.analysis.papers import reproductions
from weir.analysis.papers.reproduction import Reproduction
from weir.analysis.results import Folder, load
from weir.analysis.studies import Study, studies_of
from weir.analysis.tables import Figure, Tags
from weir.files import write_atomically

_FILTERS = {
    "protocol": "Protocol",
    "backend": "Backend",
    "parties": "Parties",
    "bits": "Width",
    "network": "Network",
}
_EXPORT_LINK = re.compile(r'href="(report/[a-z0-9-]+\.(?:svg|pdf|csv|tex))" download')


def write_report(folder: Folder, *more: Folder) -> Path:
    """Reports on the folders together, into the first. Returns the path of report.html."""
    cells = pool(load(folder, *more))
    studies = studies_of(cells)
    papers = reproductions(cells)
    chapters = outline(cells, studies, papers)
    page = Path(folder) / "report.html"
    # The last page lists the files that it made; anything else in the folder is the user's.
    stale = set(_EXPORT_LINK.findall(page.read_text("utf-8", "replace") if page.exists() else ""))
    for exhibit in (exhibit for chapter in chapters for exhibit in chapter.exhibits()):
        for suffix, content in _exports(exhibit):
            name = f"report/{exhibit.name}.{suffix}"
            write_atomically(page.parent / name, content)
            stale.discard(name)
    title = ", ".join(dict.fromkeys(filter(None, (cell.first["scenario"] for cell in cells))))
    title = title or page.resolve().parent.name
    write_atomically(page, _render(title, cells, studies, papers, chapters).encode())
    for name in stale:
        (page.parent / name).unlink(missing_ok=True)
    return page


def _exports(exhibit: Exhibit) -> Iterator[tuple[str, bytes]]:
    if isinstance(exhibit, Chart):
        svg = exhibit.as_svg()
        yield "svg", svg.encode()
        yield "pdf", vl_convert.svg_to_pdf(svg)
    else:
        yield "csv", exhibit.as_csv().encode()
        yield "tex", exhibit.as_latex().encode()


def _filters(cells: Sequence[Cell]) -> dict[str, dict[str, Any]]:
    """For each key that can be filtered: its label, its values, and each cell's place in them."""
    others = [key for key in run_tables.telling_keys(cells) if key not in _FILTERS]
    filters = {}
    for key in (*_FILTERS, *varying(cells, others)):
        values = sorted({cell.keys[key] for cell in cells} - {None})
        places = {value: place for place, value in enumerate(values)}
        if values:
            filters[key] = {
                "label": _FILTERS.get(key, key.capitalize()),
                "options": values,
                "places": [places.get(cell.keys[key]) for cell in cells],
            }
    return filters


@functools.cache
def _vega_script() -> str:
    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default


def _render(
    title: str,
    cells: Sequence[Cell],
    studies: Sequence[Study],
    papers: Sequence[Reproduction],
    chapters: Sequence[Chapter],
) -> str:
    filters = _filters(cells)
    data = {
        "mostPanels": charts.MOST_PANELS,
        "filters": {key: each["places"] for key, each in filters.items()},
        "charts": {
            exhibit.name: {"spec": exhibit.spec, "rows": exhibit.rows, "margin": exhibit.margin}
            for chapter in chapters
            for exhibit in chapter.exhibits()
            if isinstance(exhibit, Chart)
        },
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("weir.analysis", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for name, kind in {"chart": Chart, "figure": Figure, "tags": Tags}.items():
        environment.tests[name] = lambda value, kind=kind: isinstance(value, kind)
    return environment.get_template("report.html.j2").render(
        title=title,
        runs=sum(len(cell.attempts) for cell in cells),
        configurations=len(cells),
        tally=run_tables.tally(cells),
        answers=[answer for study in studies for answer in answers(study)],
        papers=papers,
        chapters=chapters,
        filters=filters,
        data=base64.b64encode(gzip.compress(json.dumps(data).encode(), 3, mtime=0)).decode(),
        vega=_vega_script(),
    )
