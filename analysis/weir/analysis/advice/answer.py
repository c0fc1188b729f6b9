"""Answers a question from the user's own results, or else from the shipped cost models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weir.analysis.advice.candidates import Field, field_of
from weir.analysis.advice.question import Question
from weir.analysis.advice.ranking import Forecast, TurningPoint, doubt, rank, turning_points
from weir.analysis.costs.catalogue import Entry, read_table
from weir.analysis.records import ResultsError
from weir.errors import suggest


@dataclass(frozen=True)
class Advice:
    question: Question
    source: str  # `results` or `reference`
    files: list[Path]
    field: Field
    ranking: list[Forecast]
    doubts: list[float]  # for each forecast
    turning_points: list[TurningPoint]
    notes: list[str]


def advise(question: Question, folders: Sequence[Path], reference: Path) -> Advice:
    """Raises `ResultsError` if a file is damaged, or if no protocol qualifies."""
    shipped, own = read_table(reference), _own_entries(question, folders)
    _check_keys(question, [*own, *shipped])
    field, fallback, notes = field_of(own, question), field_of(shipped, question), []
    source, files = "results", list(folders)
    if not field.candidates:
        if not fallback.candidates:
            excluded = field.excluded | fallback.excluded
            raise ResultsError(_why_none(question, [*own, *shipped], excluded))
        notes += ["Your results have no run that answers this question."] if folders else []
        source, files, field = "reference", [reference], fallback
    elif fallback.candidates:
        favourite = rank(fallback.candidates, question)[0].candidate
        if all(each.variant.protocol != favourite.variant.protocol for each in field.candidates):
            notes.append(
                f"The shipped models choose {favourite.name}, which your results do not cover;"
                " see --reference."
            )
    ranking = rank(field.candidates, question)
    doubts = [doubt(each.candidate, question) for each in ranking]
    turns = list(turning_points(ranking, question))
    return Advice(question, source, files, field, ranking, doubts, turns, notes)


def _own_entries(question: Question, folders: Sequence[Path]) -> list[Entry]:
    if not folders:
        return []
    from weir.analysis.costs.sampling import read_results  # pandas is slow to import

    return read_results(folders, question.is_served_by)


def _check_keys(question: Question, entries: Sequence[Entry]) -> None:
    serving = [entry.variant for entry in entries if question.is_served_by(entry.variant.task)]
    known = [pair for variant in serving for pair in variant.keys]
    for name, value in question.keys.items() if serving else ():
        if not (values := sorted({each for key, each in known if key == name})):
            names = sorted({key for key, _ in known})
            raise ResultsError(f"no model has the key '{name}'; {suggest(name, names)}")
        if value not in values:
            raise ResultsError(f"no model has {name} '{value}'; {suggest(value, values)}")


def _why_none(question: Question, entries: Sequence[Entry], excluded: dict[str, str]) -> str:
    tasks = sorted({entry.variant.task for entry in entries})
    if not any(map(question.is_served_by, tasks)):
        return f"no cost model has the task '{question.task}'; {suggest(question.task, tasks)}"
    reasons = "".join(f"\n  {name}: {reason}" for name, reason in excluded.items())
    asked = f"{question.task} with {question.adversary} security and {question.parties} parties"
    return f"no protocol qualifies for {asked}{reasons}"
