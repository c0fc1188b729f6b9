"""Turns result folders into tables, charts and answers. It reads result files and nothing else."""

from weir.analysis.comparison import Comparison, compare
from weir.analysis.report import write_report
from weir.analysis.results import ResultsError, key_columns, load
from weir.analysis.terminal import summary

__all__ = [
    "Comparison",
    "ResultsError",
    "compare",
    "key_columns",
    "load",
    "summary",
    "write_report",
]
