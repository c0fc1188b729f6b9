"""The commands that start other programs: the workflow, and the tests."""

import json
import subprocess
import sys
from pathlib import Path

from weir.errors import WeirError
from weir.paths import ROOT, SNAKEFILE
from weir.planning.plan import make_plan
from weir.results.outcome import print_outcome
from weir.sweep import Sweep


def run_workflow(scenario: Path, out: Path | None, keep_shares: bool) -> int:
    sweep = Sweep(make_plan(scenario), out, keep_shares)
    store = sweep.store
    if sweep.is_complete():
        print(f"Nothing to be done: all {len(sweep.plan.runs):,} runs are recorded.")
        print_outcome(store)
        return 0
    store.folder.mkdir(parents=True, exist_ok=True)
    settings = {"scenario": scenario.absolute(), "out": store.folder, "keep_shares": keep_shares}
    arguments = [
        *("--snakefile", SNAKEFILE, "--directory", store.folder),
        *("--workflow-profile", SNAKEFILE.parent / "profiles" / "default"),
        # Snakemake reads each value as YAML, after it has stripped quotes at the very ends.
        *(
            "--config",
            *(f"{name}= {_quoted(value)} " for name, value in settings.items()),
        ),
    ]
    if status := _snakemake(list(map(str, arguments))):
        return status
    return int(any(row["status"] == "failed" for row in store.rows()))


def run_tests() -> int:
    if not (ROOT / "tests").is_dir():
        raise WeirError("the tests come with a checkout of Weir, not with the installed package")
    commands = ["cargo", "test", "--locked"], [sys.executable, "-m", "pytest"]
    statuses = [subprocess.call(command, cwd=ROOT) for command in commands]
    return int(any(statuses))


def _quoted(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def _snakemake(arguments: list[str]) -> int:
    """In this process, so that ending `weir run` ends the workflow."""
    from snakemake.cli import main

    try:
        main(arguments)
    except SystemExit as ending:
        return 2 if ending.code else 0
    return 0
