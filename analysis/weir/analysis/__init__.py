"""Turns result folders into tables, charts and answers. It reads result files and nothing else."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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


def __getattr__(name: str) -> object:
    """Imports on demand, so that advice does not wait for the libraries that draw charts."""
    if name in __all__:
        for module in ("results", "comparison", "terminal", "report"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
