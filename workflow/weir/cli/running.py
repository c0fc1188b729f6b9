"""The commands that start other programs: the workflow, and the tests."""

import logging
import subprocess
import sys
from pathlib import Path

from weir.errors import RunsFailed, WeirError, suggest
from weir.paths import PROFILES, ROOT, SNAKEFILE
from weir.planning.plan import make_plan
from weir.results.outcome import print_outcome
from weir.settings import Settings
from weir.sweep import Sweep


def run_workflow(
    scenario: Path, out: Path | None, keep_shares: bool, profile: str, full: bool
) -> int:
    profile_folder = _profile_folder(profile)
    sweep = Sweep(make_plan(scenario, full), out, keep_shares)
    store = sweep.store
    if sweep.is_complete():
        print(f"Nothing to be done: all {len(sweep.plan.runs):,} runs are recorded.")
        print_outcome(store)
        return 0
    # Before the folder is made. Only Snakemake knows where another profile runs its jobs.
    sweep.require_room(runs_here=profile == "default")
    store.folder.mkdir(parents=True, exist_ok=True)
    Settings(scenario, store.folder, keep_shares, full=full).export()
    arguments = [
        *("--snakefile", SNAKEFILE, "--directory", store.folder),
        *("--workflow-profile", profile_folder),
    ]
    if profile == "default":
        # Weir tells of each run itself. Snakemake's account of its jobs would bury that.
        logging.getLogger("snakemake.logging").addFilter(lambda it: it.levelno > logging.INFO)
    return _snakemake(list(map(str, arguments)))


def run_tests() -> int:
    if not (ROOT / "tests").is_dir():
        raise WeirError("the tests come with a checkout of Weir, not with the installed package")
    # By file, since a file's tests may share hosts. Reordered, the slowest files would come last.
    workers = ["-n", "auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    commands = ["cargo", "test", "--locked"], [sys.executable, "-m", "pytest", *workers]
    statuses = [subprocess.call(command, cwd=ROOT) for command in commands]
    return int(any(statuses))


def _profile_folder(profile: str) -> Path:
    names = sorted(folder.name for folder in PROFILES.iterdir())
    folder = PROFILES / profile if profile in names else Path(profile).absolute()
    if not (folder / "config.yaml").is_file():
        raise WeirError(f"--profile: {folder} has no config.yaml; {suggest(profile, names)}")
    return folder


def _snakemake(arguments: list[str]) -> int:
    """In this process, so that ending `weir run` ends the workflow."""
    from snakemake.cli import main

    try:
        main(arguments)
    except RunsFailed:
        return 1
    except SystemExit as ending:
        return 2 if ending.code else 0
    return 0
