"""Cutting a sweep into jobs, and doing one of them on a node of a cluster.

A job's order is a file that lists its runs. The next call of the workflow deletes it.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from weir.errors import WeirError, exiting_on_error
from weir.files import write_atomically
from weir.locks import job_in_folder
from weir.planning.plan import Batch, Run, make_plan
from weir.settings import Settings
from weir.sweep import Sweep

# Snakemake quotes paths for a job's script as Python would, and Slurm expands % in a log's path.
_UNSAFE_IN_SCRIPTS = re.compile(r"['\\%\x00-\x1f]")


def split(batches: Iterable[Batch], runs_per_job: int | None) -> dict[str, list[Run]]:
    """The runs of each job, by its name. They keep their order, so cells still take turns."""
    jobs: dict[str, list[Run]] = {}
    for batch in batches:
        if batch.testbed == "simulated":
            # Networks share their traces, which two jobs must not make at once.
            jobs.setdefault("simulated", []).extend(batch.runs)
            continue
        size = runs_per_job or len(batch.runs)
        for number, start in enumerate(range(0, len(batch.runs), size), start=1):
            name = f"{batch.name}-{number}" if runs_per_job else batch.name
            jobs[name] = batch.runs[start : start + size]
    return jobs


def require_fit_for_cluster(sweep: Sweep) -> None:
    if any(batch.testbed == "hosts" for batch in sweep.batches.values()):
        raise WeirError("a cluster's jobs would all use the same hosts: use the default profile")
    for folder in (sweep.store.folder, Path.cwd()):
        if unsafe := _UNSAFE_IN_SCRIPTS.search(str(folder)):
            raise WeirError(f"{folder}: a cluster's job cannot name a folder with {unsafe[0]!r}")


def write_order(order: Path, runs: Iterable[Run]) -> None:
    write_atomically(order, " ".join(run.id for run in runs).encode())


def run_in_own_process(order: Path) -> None:
    """Snakemake's own process would outlive the signal with which a cluster ends a job."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    if status := subprocess.call([sys.executable, "-P", "-m", __name__, order], env=environment):
        raise WeirError(f"the job ended with status {status}")


def do_job(order: Path, settings: Settings) -> None:
    assert settings.out
    with job_in_folder(settings.out):
        if not order.exists():
            raise WeirError(f"a later workflow has taken over {settings.out}")
        wanted = set(order.read_text().split())
        plan = make_plan(settings.scenario, settings.full)
        runs = [run for run in plan.runs if run.id in wanted]
        if len(runs) < len(wanted):
            raise WeirError(
                "this node plans other runs than were submitted: the scenario or a backend has "
                "changed since, or the node does not see the same WEIR_CACHE"
            )
        # Shares on a network's file system would be slow to write, and would leave the node.
        scratch = Path(tempfile.gettempdir())
        sweep = Sweep(replace(plan, runs=runs), settings.out, settings.keep_shares, scratch)
        sweep.require_room()
        sweep.measure(sweep.pending)


if __name__ == "__main__":
    with exiting_on_error():
        do_job(Path(sys.argv[1]), Settings.read({}))
