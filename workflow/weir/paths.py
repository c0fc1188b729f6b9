"""Where Weir finds its own files, and where it keeps what it builds."""

import os
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[2]
BACKENDS = ROOT / "backends"
SNAKEFILE = ROOT / "workflow" / "Snakefile"
DEFAULT_SCENARIO = ROOT / "scenarios" / "quick.yaml"

# Inside a result folder: locks, markers and the files of runs in progress.
WORK_FOLDER = ".weir"


def cache() -> Path:
    """The folder for builds, which results never depend on."""
    return Path(os.environ.get("WEIR_CACHE") or user_cache_path("weir")).absolute()
