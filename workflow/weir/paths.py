"""Where Weir finds its own files, and where it keeps what it builds."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = _PACKAGE.with_name("weir_mpc")

# The checkout, or an installed package's copy of it. That copy lacks the Python package and tests.
ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1]
BACKENDS = ROOT / "backends"
SNAKEFILE = ROOT / "workflow" / "Snakefile"
PROFILES = ROOT / "workflow" / "profiles"
SCENARIOS = ROOT / "scenarios"
DEFAULT_SCENARIO = SCENARIOS / "quick.yaml"
COST_MODELS = ROOT / "results" / "reference" / "costs.csv"

# Inside a result folder: locks, markers and the files of runs in progress.
WORK_FOLDER = ".weir"


def find_scenario(typed: Path) -> Path:
    """The user's file, or else the shipped scenario of that name, such as `papers/multipars`."""
    shipped = SCENARIOS / f"{typed}.yaml"
    return shipped if not typed.is_file() and shipped.is_file() else typed.absolute()


def cache() -> Path:
    """The folder for builds, which results never depend on."""
    return Path(os.environ.get("WEIR_CACHE") or user_cache_path("weir")).absolute()
