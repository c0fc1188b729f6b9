"""One call of the workflow: what the Snakefile needs from the harness."""

import logging
import os
import secrets
import shutil
import signal
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from snakemake.exceptions import WorkflowError

from weir import jobs
from weir.errors import RunsFailed, WeirError, describe, exiting_on_error
from weir.paths import WORK_FOLDER
from weir.planning.plan import Run, make_plan
from weir.results.outcome import print_outcome
from weir.settings import Settings
from weir.sweep import Sweep

_CALLS = f"{WORK_FOLDER}/calls"
# Set for the jobs that Snakemake starts as processes, each of which reads the Snakefile again.
_CALL_VARIABLE = "WEIR_CALL"


class Invocation:
    def __init__(self, config: Mapping[str, object]) -> None:
        self._is_job = _CALL_VARIABLE in os.environ
        # Markers are new for each call, so that none outlives the state that it stood for.
        self._name = os.environ.get(_CALL_VARIABLE) or secrets.token_hex(4)
        self.builds: list[str] = []
        self.jobs: dict[str, list[Run]] = {}
        with exiting_on_error():
            self._settings = Settings.read(config)
            if not self._is_job:
                self._settings = replace(self._settings, out=self.sweep.store.folder)
                self.builds = list(self.sweep.builds)
                self.jobs = jobs.split(self.sweep.batches.values(), self._settings.runs_per_job)
        self.folder = str(self._settings.out)

    @cached_property
    def sweep(self) -> Sweep:
        settings = self._settings
        plan = make_plan(settings.scenario, settings.full)
        return Sweep(plan, settings.out, settings.keep_shares)

    def marker(self, step: str, name: str) -> str:
        return f"{_CALLS}/{self._name}/{step}/{name}"

    def markers(self, step: str, names: Iterable[str]) -> list[str]:
        return [self.marker(step, name) for name in names]

    def log(self, name: str) -> str:
        return f"{WORK_FOLDER}/logs/{name}.log"

    def targets(self) -> list[str]:
        done = self._is_job or self.sweep.is_complete()
        return ["report.html", *([] if done else [self.marker("aggregated", "table")])]

    def begin(self, on_cluster: bool) -> None:
        with exiting_on_error():
            if on_cluster:
                jobs.require_fit_for_cluster(self.sweep)
            self.sweep.require_room(runs_here=not on_cluster)
            self.sweep.begin()
        shutil.rmtree(self.sweep.store.folder / _CALLS, ignore_errors=True)
        for name, runs in self.jobs.items():
            jobs.write_order(self._order(name), runs)
        os.environ[_CALL_VARIABLE] = self._name
        self._settings.export()
        # On a full disk, Snakemake's own log would bury the cause under a traceback for each line.
        logging.raiseExceptions = False
        # Snakemake would wait for the whole batch. Dying at once is safe: janitors clean up.
        # On a cluster it must live to cancel its jobs.
        if not on_cluster:
            for ending in (signal.SIGINT, signal.SIGTERM):
                signal.signal(ending, signal.SIG_DFL)

    def measure(self, job: str) -> None:
        if self._is_job:
            jobs.run_in_own_process(self._order(job))
        else:
            self.sweep.measure(self.jobs[job])

    def step(self, log: Sequence[str], action: Callable[..., None], *names: str) -> None:
        """Runs a step. If it breaks, the terminal gets the cause and the log the traceback."""
        try:
            action(*names)
        except Exception as problem:
            with suppress(OSError):
                Path(log[0]).write_text(traceback.format_exc())
            is_expected = isinstance(problem, WeirError | OSError)
            cause = describe(problem) if is_expected else f"{type(problem).__name__}: {problem}"
            raise WorkflowError(cause) from None

    def finish(self) -> None:
        """To Snakemake a failed run is a result, so that the report is written before this."""
        store = self.sweep.store
        if not store.table.exists():  # as after --until build
            return
        print_outcome(store)
        if any(row["status"] == "failed" for row in store.rows()):
            raise RunsFailed(1)

    def _order(self, job: str) -> Path:
        return Path(self.folder, self.marker("orders", job))
