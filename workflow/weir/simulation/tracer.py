"""Runs a cell on loopback, verified like any other, and keeps its trace in DIR/traces/."""

from dataclasses import asdict
from pathlib import Path

from weir.janitor import Janitor
from weir.locks import machine_shared
from weir.planning.plan import Batch, Run
from weir.results.store import Record
from weir.runner.batch import Runner, staging
from weir.runner.judge import failed, unsupported
from weir.runner.party import Party
from weir.simulation import trace as traces
from weir.simulation.coverage import gap
from weir.simulation.profiling import profile_of
from weir.testbeds import Testbed


class Tracer(Runner):
    def record_of(self, run: Run) -> Record:
        """Traces the run, unless that has been done."""
        if self.store.is_pending(run.id, self.keep_shares):
            self.run_batch(Batch("trace", "local", None, run.cell.processes, [run]))
        record = self.store.read(run.id)
        assert record is not None
        return record

    def trace_of(self, run: Run) -> traces.Trace:
        return traces.load(self.store.run_folder(run.id) / traces.FILE_NAME)

    def _attempt(
        self, run: Run, bed: Testbed, janitor: Janitor, folder: Path
    ) -> tuple[list[Party], Record]:
        parties, verdict = super()._attempt(run, bed, janitor, folder)
        if verdict["status"] != "ok":
            return parties, verdict
        try:
            with machine_shared():
                trace = traces.gather(folder, len(parties))
                if reason := gap(trace, verdict):
                    return parties, unsupported(reason)
                profile = profile_of(trace, verdict)
                traces.save(trace, staging(janitor) / traces.FILE_NAME)
        except FileNotFoundError:
            return parties, unsupported(f"backend {run.cell.backend_label} writes no trace")
        except traces.TraceError as problem:
            return parties, failed(f"bad trace: {problem}")
        return parties, verdict | {"profile": {name: asdict(it) for name, it in profile.items()}}
