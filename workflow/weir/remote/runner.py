"""The `hosts` testbed: reach the hosts, supply what they lack, check their links, and run."""

import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from weir.builds import Build
from weir.errors import WeirError
from weir.files import digest
from weir.janitor import Janitor
from weir.planning.plan import Batch, Run
from weir.remote.bundles import agent_bundle, deploy, installed_command
from weir.remote.crew import Crew
from weir.remote.inventory import Host
from weir.remote.links import Links
from weir.remote.performance import perform
from weir.remote.session import Session, connect, patience_for
from weir.results.store import Record
from weir.runner.batch import Runner, Stage
from weir.runner.party import Party
from weir.testbeds import BrokenTestbed, LinkCheck


class HostsRunner(Runner):
    @contextmanager
    def _open(self, batch: Batch, janitor: Janitor) -> Iterator[Stage]:
        scenario, inventory = self.plan.scenario, batch.runs[0].cell.site.inventory
        assert inventory
        hosts, patience = inventory.hosts[: batch.hosts], patience_for(scenario.timeout)
        # Those of the whole plan, so that one deployment serves every batch.
        builds = deployable(self.plan.runs)
        with reach(inventory.file, hosts, builds, janitor, patience) as sessions:
            endpoints = [host.endpoint for host in hosts]
            links = Links(sessions, endpoints, batch.network, patience)
            link_check = links.check() if len(hosts) > 1 else None
            crew = Crew(dict(enumerate(sessions)), endpoints, _command)

            def perform_run(run: Run, folder: Path, record: Record) -> list[Party]:
                # An earlier attempt may have left its shares on a host that was lost.
                name = f"{run.id}-{secrets.token_hex(4)}"
                homes = [session.about["home"] for session in sessions]
                return perform(
                    crew, scenario, lambda party: f"{homes[party]}/runs/{name}", run, folder, record
                )

            yield Stage(link_check, perform_run)

    def _blank(self, run: Run, link_check: LinkCheck | None) -> Record:
        """An inventory counts as one machine, so that the report compares all runs on it."""
        inventory = run.cell.site.inventory
        assert inventory
        identity = digest(inventory.identities())[:8]
        return super()._blank(run, link_check) | {
            "inventory": str(inventory.file),
            "machine_id": identity,
            "machine": {"id": identity, "hostname": f"the hosts of {inventory.file.name}"},
            "oversubscribed": None,
        }


def deployable(runs: Iterable[Run]) -> list[Build]:
    on_hosts = (run for run in runs if run.cell.site.inventory and not run.unsupported)
    builds = dict.fromkeys(build for run in on_hosts for build in run.builds)
    return [build for build in builds if build.is_finished()]


@contextmanager
def reach(
    inventory: Path,
    hosts: Sequence[Host],
    builds: Sequence[Build],
    janitor: Janitor,
    patience: float,
) -> Iterator[list[Session]]:
    """A session with every host. Ansible runs only for those that lack something."""
    needed = {agent_bundle().name, *(build.folder.name for build in builds)}
    with ExitStack() as stack:
        sessions = connect(stack, inventory, hosts, janitor, patience)
        for session in sessions:
            if session.lost and not session.lost.reached:
                raise session.lost
        lacking = [
            host
            for host, session in zip(hosts, sessions, strict=True)
            if not needed <= set(session.about.get("bundles", ()))
        ]
        if lacking:
            stack.close()
            print(f"Deploying to {', '.join(host.name for host in lacking)}", file=sys.stderr)
            try:
                deploy(inventory, lacking, builds)
            except WeirError as problem:
                raise BrokenTestbed(f"deploying failed: {problem}") from None
            sessions = connect(stack, inventory, hosts, janitor, patience)
        for session in sessions:
            if session.lost:
                raise session.lost
        yield sessions


def _command(build: Build, session: Session) -> list[str]:
    return installed_command(build, session.about["home"], session.about["python"])
