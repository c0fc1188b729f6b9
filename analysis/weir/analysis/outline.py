"""What the report holds, in order."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from weir.analysis import bar_charts, run_tables, study_tables, wording
from weir.analysis.cells import Cell
from weir.analysis.charts import Chart, Looks
from weir.analysis.papers.reproduction import Reproduction
from weir.analysis.predictions import accuracy, prediction_chart
from weir.analysis.scaling_charts import curves
from weir.analysis.studies import Study
from weir.analysis.tables import Table
from weir.analysis.winner_map import winner_map

Exhibit = Chart | Table


@dataclass(frozen=True)
class Chapter:
    """Exhibits under their section headings. Their names are unique, and safe as file names."""

    name: str
    title: str
    context: str
    sections: dict[str, list[Exhibit]]

    def exhibits(self) -> list[Exhibit]:
        return [exhibit for section in self.sections.values() for exhibit in section]


class _Names:
    def __init__(self) -> None:
        self._taken = {"answer", "filters", "data"}  # ids that the page itself uses

    def claim(self, wish: str) -> str:
        name = stem = re.sub(r"[^a-z0-9]+", "-", wish.lower()).strip("-")[:80] or "task"
        copies = 1
        while name in self._taken:
            copies += 1
            name = f"{stem}-{copies}"
        self._taken.add(name)
        return name

    def chapter(
        self, title: str, context: str, sections: Mapping[str, Iterable[Exhibit | None]]
    ) -> Chapter:
        name = self.claim(title[:40])
        filled = {
            heading: [
                replace(exhibit, name=self.claim(f"{name}-{exhibit.name}"))
                for exhibit in exhibits
                if exhibit and exhibit.rows
            ]
            for heading, exhibits in sections.items()
        }
        return Chapter(name, title, context, {key: each for key, each in filled.items() if each})


def _study_sections(study: Study) -> dict[str, Iterable[Exhibit | None]]:
    looks = Looks(study)
    return {
        "Winners": [study_tables.winners(study, measure) for measure in study.measures],
        "Time and traffic": [
            *(bar_charts.ranking(study, looks, measure) for measure in study.measures),
            study_tables.all_figures(study),
        ],
        "Networks": [
            winner_map(study, looks),
            bar_charts.link_limit(study, looks),
            prediction_chart(study, looks),
            study_tables.predictions(study),
        ],
        "Scaling": curves(study, looks),
        "Phases": [
            bar_charts.phases(study),
            study_tables.break_even_counts(study),
            study_tables.phases(study),
        ],
        "Backends": [study_tables.backends(study)],
    }


def outline(
    cells: Sequence[Cell], studies: Sequence[Study], papers: Sequence[Reproduction]
) -> list[Chapter]:
    names = _Names()
    runs = [run for cell in cells for run in cell.attempts]
    about_runs = names.chapter(
        "Runs",
        "",
        {
            "Problems": [run_tables.problems(cells)],
            "Predictions": [accuracy(studies)],
            "Provenance": [
                run_tables.machines(runs),
                run_tables.software(runs),
                run_tables.link_checks(runs),
                run_tables.parameters(runs),
            ],
        },
    )
    tasks = [names.chapter(s.task, wording.phrases(s.fixed), _study_sections(s)) for s in studies]
    reproduced = [names.chapter(f"Paper: {p.name}", p.context, p.sections()) for p in papers]
    return [*reproduced, *tasks, about_runs]
