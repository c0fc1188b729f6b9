"""A plan and its result folder: what is left to do, and the steps that do it.

The workflow's rules call these steps, and `run_directly` calls them in order without Snakemake.
"""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from weir.errors import WeirError
from weir.files import nearest_existing, write_atomically
from weir.locks import claim_folder, machine_shared
from weir.planning.capacity import require_disk, require_memory
from weir.planning.plan import Batch, Plan, Run, into_batches, started_cells
from weir.results.store import Record, Store
from weir.runner.batch import Runner


class Sweep:
    def __init__(
        self,
        plan: Plan,
        out: Path | None = None,
        keep_shares: bool = False,
        node_scratch: Path | None = None,
    ) -> None:
        self.plan = plan
        self.store = Store(out.absolute() if out else plan.default_folder, node_scratch)
        self.keep_shares = keep_shares
        if not (place := nearest_existing(self.store.folder)).is_dir():
            raise WeirError(f"cannot write results to {self.store.folder}: {place} is a file")
        self.pending = [run for run in plan.runs if self.store.is_pending(run.id, keep_shares)]
        self.builds = plan.builds_for(self.pending)
        self.batches = into_batches(self.pending)
        self._done = len(plan.runs) - len(self.pending)
        self._runner = Runner(plan, self.store, keep_shares, self._announce)

    def require_room(self, runs_here: bool = True) -> None:
        """A cluster's login node holds only the shares that are kept, and runs nothing."""
        cells, store = started_cells(self.pending), self.store
        if runs_here:
            require_memory(cells)
            require_disk(cells, store.node_scratch or store.folder, keep_shares=False)
        if self.keep_shares:
            require_disk(cells, store.folder, keep_shares=True)

    def is_complete(self) -> bool:
        """Whether every run is recorded, and the table and the report are whole and current."""
        table, report = self.store.table, self.store.report
        return (
            not self.pending
            and table.exists()
            and report.exists()
            and table.read_bytes() == self._table()
            and report.read_bytes().rstrip().endswith(b"</html>")
            and report.stat().st_mtime >= table.stat().st_mtime
        )

    def begin(self) -> None:
        """Takes the folder for this process, and clears away what a lost machine left there."""
        claim_folder(self.store.folder)
        shutil.rmtree(self.store.scratch, ignore_errors=True)
        self.store.keep_table_unless_within(run.id for run in self.plan.runs)

    def build(self, name: str) -> None:
        """A build that fails gives failed rows, and the other backends' runs go on."""
        try:
            with self._runner.janitor() as janitor:
                self.builds[name].make(janitor)
        except WeirError as problem:
            print(problem, file=sys.stderr)

    def measure(self, runs: Iterable[Run]) -> None:
        # Another workflow may have finished some before this one took the folder.
        left = (run for run in runs if self.store.is_pending(run.id, self.keep_shares))
        for batch in into_batches(left).values():
            self._measure_batch(batch)

    def _measure_batch(self, batch: Batch) -> None:
        if batch.testbed == "simulated":
            from weir.simulation.simulator import Simulator  # SciPy is slow to import

            Simulator(self.plan, self.store, self.keep_shares, self._announce).run_batch(batch)
        elif batch.testbed == "hosts":
            from weir.remote.runner import HostsRunner

            HostsRunner(self.plan, self.store, self.keep_shares, self._announce).run_batch(batch)
        else:
            self._runner.run_batch(batch)

    def aggregate(self) -> None:
        write_atomically(self.store.table, self._table())

    def report(self) -> None:
        from weir.analysis import write_report  # pandas and Altair are slow to import

        with machine_shared():
            write_report(self.store.folder)

    def run_directly(self) -> list[Record]:
        """Every step but the report. Returns the plan's records."""
        self.require_room()
        for name in self.builds:
            self.build(name)
        self.measure(self.pending)
        self.aggregate()
        return [record for run in self.plan.runs if (record := self.store.read(run.id))]

    def _table(self) -> bytes:
        return self.store.render_table(run.id for run in self.plan.runs)

    def _announce(self, run: Run, record: Record) -> None:
        self._done += 1
        phases = (record[f"{phase}_seconds"] or 0 for phase in ("setup", "offline", "online"))
        detail = f"{sum(phases):.3f} s" if record["status"] == "ok" else record["reason"]
        print(
            f"[{self._done}/{len(self.plan.runs)}] {run.cell.describe()} #{run.repetition}: "
            f"{record['status']}, {detail}",
            file=sys.stderr,
        )
