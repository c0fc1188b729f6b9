"""One call of the workflow: what the Snakefile needs from the harness."""

import os
import secrets
import shutil
import signal
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from snakemake.exceptions import WorkflowError

from weir.errors import WeirError, exiting_on_error
from weir.paths import DEFAULT_SCENARIO, WORK_FOLDER
from weir.planning.plan import make_plan
from weir.reading.values import one_of, parse_boolean
from weir.results.outcome import print_outcome
from weir.sweep import Sweep

_CALLS = f"{WORK_FOLDER}/calls"


class Invocation:
    def __init__(self, config: Mapping[str, object]) -> None:
        with exiting_on_error():
            try:
                settings = {
                    one_of(("scenario", "out", "keep_shares"))(k): str(v) for k, v in config.items()
                }
                keep_shares = parse_boolean(settings.get("keep_shares", "no"))
            except ValueError as problem:
                raise WeirError(f"--config: {problem}") from None
            plan = make_plan(Path(settings.get("scenario", DEFAULT_SCENARIO)).expanduser())
            out = Path(settings["out"]).expanduser() if "out" in settings else None
            self.sweep = Sweep(plan, out, keep_shares)
        self.folder = str(self.sweep.store.folder)
        # Markers are new for each call, so that none outlives the state that it stood for.
        # Jobs that Snakemake starts as processes inherit the name.
        self._name = os.environ.setdefault("WEIR_CALL", secrets.token_hex(4))

    def marker(self, step: str, name: str) -> str:
        return f"{_CALLS}/{self._name}/{step}/{name}"

    def markers(self, step: str, names: Iterable[str]) -> list[str]:
        return [self.marker(step, name) for name in names]

    def log(self, name: str) -> str:
        return f"{WORK_FOLDER}/logs/{name}.log"

    def targets(self) -> list[str]:
        done = self.sweep.is_complete()
        return ["report.html", *([] if done else [self.marker("aggregated", "table")])]

    def begin(self) -> None:
        with exiting_on_error():
            self.sweep.begin()
        shutil.rmtree(self.sweep.store.folder / _CALLS, ignore_errors=True)
        # Snakemake would wait for the whole batch. Dying at once is safe: janitors clean up.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.SIG_DFL)

    def step(self, log: Sequence[str], action: Callable[..., None], *names: str) -> None:
        """Runs a step. If it breaks, the terminal gets the cause and the log the traceback."""
        try:
            action(*names)
        except Exception as problem:
            with suppress(OSError):
                Path(log[0]).write_text(traceback.format_exc())
            raise WorkflowError(f"{type(problem).__name__}: {problem}") from None

    def finish(self) -> None:
        print_outcome(self.sweep.store)
