"""The short summary for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from weir.analysis import run_tables, wording
from weir.analysis.answers import Answer, answers
from weir.analysis.cells import Cell, group, pool
from weir.analysis.papers import reproductions
from weir.analysis.papers.reproduction import Reproduction
from weir.analysis.predictions import accuracy
from weir.analysis.results import Folder, load
from weir.analysis.studies import studies_of

_MOST_FINDINGS = 3
_MOST_PROBLEMS = 5
_ACCURACY = "{Compared}: median error {Median error}, worst {Worst error}, of {Configurations}"


def summary(folder: Folder, *more: Folder) -> RenderableType:
    """The report's answer and its problems, for Rich to print."""
    cells = pool(load(folder, *more))
    counts = [f"{count:,} {word}" for word, count in run_tables.tally(cells).items()]
    runs = wording.plural(sum(len(cell.attempts) for cell in cells), "run")
    studies = studies_of(cells)
    papers = reproductions(cells)
    found = [] if papers else [answer for study in studies for answer in answers(study)]
    return Group(
        *(line for answer in found for line in _answer_lines(answer)),
        *(Text(_ACCURACY.format_map(row)) for row in accuracy(studies).rows),
        *(line for each in papers for line in _paper_lines(each)),
        *_problem_lines(cells),
        Text(f"{runs}: {', '.join(counts)}" if counts else runs),
    )


def _indented(text: Text, depth: int = 2) -> Padding:
    return Padding.indent(text, depth)


def _answer_lines(answer: Answer) -> Iterator[RenderableType]:
    yield Text.assemble((answer.study.task, "bold"), (f" ({answer.level})", "dim"))
    for measure, findings in answer.findings.items():
        yield _indented(Text(answer.study.title(measure), "dim"))
        for finding in findings[:_MOST_FINDINGS]:
            yield _indented(Text(finding.headline, "bold green" if finding.lead else "bold"), 4)
            yield _indented(Text(f"{finding.lead} {finding.detail}".strip()), 6)
        if len(findings) > _MOST_FINDINGS:
            rest = len(findings) - _MOST_FINDINGS
            yield _indented(Text(f"The report has {rest} more.", "dim"), 4)
    yield Text()


def _paper_lines(reproduction: Reproduction) -> Iterator[RenderableType]:
    yield Text(f"Against {reproduction.paper.authors}", "bold")
    for outcome in reproduction.outcomes():
        yield _indented(Text(f"{outcome.topic}: {outcome.headline}. {outcome.detail}".strip()))
    yield Text()


def _problem_lines(cells: Sequence[Cell]) -> Iterator[Text]:
    runs = [run for cell in cells for run in cell.attempts if run["status"] != "ok"]
    runs.sort(key=lambda run: run["status"])
    causes = group(
        runs, lambda run: (run["status"], run["protocol"], run["backend"], run["reason"])
    )
    for (status, protocol, backend, reason), alike in list(causes.items())[:_MOST_PROBLEMS]:
        yield Text.assemble(
            (status, "bold red" if status == "failed" else "yellow"),
            f" {protocol} on {backend}, {wording.plural(len(alike), 'run')}: {reason or ''}",
        )
    if len(causes) > _MOST_PROBLEMS:
        yield Text(f"The report has {len(causes) - _MOST_PROBLEMS} more causes.", "dim")
