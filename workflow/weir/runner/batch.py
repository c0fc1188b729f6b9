"""Running a batch: raise its network once, then run, verify and record each run in turn."""

import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from weir.janitor import Janitor
from weir.locks import machine_alone
from weir.planning.plan import Batch, Plan, Run
from weir.results.store import Record, Store
from weir.runner.judge import failed, judge, unsupported
from weir.runner.launch import launch, share_folder
from weir.runner.logs import parties_log, shown_reason
from weir.runner.party import Party
from weir.runner.record import blank_record
from weir.testbeds import BrokenTestbed, LinkCheck, Testbed, UnsupportedNetwork, open_testbed


@dataclass(frozen=True)
class Stage:
    """A raised testbed. `perform` runs in a private folder, and completes the run's record."""

    link_check: LinkCheck | None
    perform: Callable[[Run, Path, Record], list[Party]]


@dataclass(frozen=True)
class Runner:
    plan: Plan
    store: Store
    keep_shares: bool
    announce: Callable[[Run, Record], None]

    def janitor(self) -> Janitor:
        return Janitor((self.store.node_scratch or self.store.scratch) / secrets.token_hex(6))

    def run_batch(self, batch: Batch) -> None:
        with self.janitor() as janitor:
            waiting = []
            for run in batch.runs:
                if verdict := _verdict_without_running(run):
                    self._record(run, self._blank(run, None) | verdict, janitor)
                else:
                    waiting.append(run)
            while waiting:
                self._run_on_one_testbed(batch, waiting, janitor)

    def _run_on_one_testbed(self, batch: Batch, waiting: list[Run], janitor: Janitor) -> None:
        """Takes runs off `waiting` for as long as the testbed can be trusted."""
        with ExitStack() as raised:
            if batch.network:
                label = batch.runs[0].cell.site.label
                print(f"Checking the network {label} for {batch.hosts} parties", file=sys.stderr)
            try:
                with machine_alone():
                    stage = raised.enter_context(self._open(batch, janitor))
            except UnsupportedNetwork as refusal:
                verdict = unsupported(refusal.reason, provisional=True)
                self._record_all(waiting, verdict, refusal.link_check, janitor)
            except BrokenTestbed as problem:
                self._record_all(waiting, failed(f"the testbed broke: {problem}"), None, janitor)
            while waiting:
                status = self._run(waiting.pop(0), stage, janitor)
                # The network may be what failed, so later runs get a new and newly checked one.
                if status == "failed":
                    return

    @contextmanager
    def _open(self, batch: Batch, janitor: Janitor) -> Iterator[Stage]:
        with open_testbed(batch.testbed, batch.network, batch.hosts, self._delay_line) as bed:

            def perform(run: Run, folder: Path, record: Record) -> list[Party]:
                parties, verdict = self._attempt(run, bed, janitor, folder)
                record |= verdict
                return parties

            yield Stage(bed.link_check, perform)

    def _run(self, run: Run, stage: Stage, janitor: Janitor) -> str:
        folder = janitor.scratch / "parties"
        folder.mkdir(mode=0o700)
        record = self._blank(run, stage.link_check)
        parties: list[Party] = []
        try:
            parties = stage.perform(run, folder, record)
        except BrokenTestbed as problem:
            record |= failed(f"the testbed broke: {problem}")
        staged = staging(janitor)
        if self.keep_shares and record["status"] == "ok" and run.cell.site.collect_shares:
            record["shares_kept"] = True
            for party in parties:
                share_folder(folder, party.index).rename(share_folder(staged, party.index))
        # First, so that a disk that the shares have filled has room for the record.
        shutil.rmtree(folder)
        if log := parties_log(parties, run.cell):
            (staged / "log.txt").write_text(log, encoding="utf-8")
        self._record(run, record, janitor)
        return str(record["status"])

    def _attempt(
        self, run: Run, bed: Testbed, janitor: Janitor, folder: Path
    ) -> tuple[list[Party], Record]:
        with machine_alone():
            attempt = launch(run, self.plan.scenario, bed, janitor, folder)
        return attempt.parties, judge(run, attempt, folder)

    def _record_all(
        self, waiting: list[Run], verdict: Record, link_check: LinkCheck | None, janitor: Janitor
    ) -> None:
        for run in waiting:
            record = self._blank(run, link_check) | verdict
            earlier = self.store.read(run.id)
            if earlier and earlier["provisional"] and record["provisional"]:
                self.announce(run, record)
            else:
                self._record(run, record, janitor)
        waiting.clear()

    def _record(self, run: Run, record: Record, janitor: Janitor) -> None:
        record["reason"] = shown_reason(record["reason"], run.cell)
        self.store.add(record, staging(janitor))
        self.announce(run, record)

    def _blank(self, run: Run, link_check: LinkCheck | None) -> Record:
        return blank_record(run, self.plan.scenario.name, link_check)

    def _delay_line(self) -> Path:
        build = self.plan.delay_line
        assert build is not None
        if lacks := build.lacks():
            raise UnsupportedNetwork(lacks)
        if not build.is_finished():
            raise BrokenTestbed(f"the delay line did not build; see {build.log}")
        return Path(build.party_command()[0])


def _verdict_without_running(run: Run) -> Record | None:
    if run.unsupported:
        return unsupported(run.unsupported)
    for build in run.builds:
        if not build.is_finished():
            return failed(f"backend {build.backend.name} did not build; see {build.log}")
    return None


def staging(janitor: Janitor) -> Path:
    folder = janitor.scratch / "staged"
    folder.mkdir(exist_ok=True)
    return folder
