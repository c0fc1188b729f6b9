"""Starting the parties of one run on a testbed, and ending them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weir.inputs import stage_column
from weir.janitor import Janitor
from weir.planning.cell import Cell
from weir.planning.plan import Run
from weir.planning.scenario import Scenario
from weir.registry.manifest import CONTRACT
from weir.runner.party import Party
from weir.runner.process import Listener, start_party
from weir.runner.spending import spending_keys
from weir.runner.tls import make_identity
from weir.runner.watch import watch
from weir.simulation.trace import party_file
from weir.testbeds import Testbed


@dataclass(frozen=True)
class Attempt:
    parties: list[Party]
    failure: str | None
    wire_bytes: int | None


def share_folder(folder: Path, party: int) -> Path:
    return folder / f"party-{party}"


def launch(run: Run, scenario: Scenario, bed: Testbed, janitor: Janitor, folder: Path) -> Attempt:
    """Runs the parties in the private `folder`. None of them outlives the call."""
    parties: list[Party] = []
    try:
        keys = [staged_keys(run.cell, party, folder) for party in range(run.cell.processes)]
    except (ValueError, OSError) as problem:
        return Attempt(parties, f"the inputs could not be staged: {problem}", None)
    sent_before = bed.wire_bytes()
    with ExitStack() as processes, Listener() as listener:
        for index, job in enumerate(_jobs(run, scenario, bed, folder)):
            command = run.builds[index % len(run.builds)].party_command()
            try:
                process = processes.enter_context(
                    start_party(
                        janitor, [*bed.prefix(index), *command], job | {"keys": keys[index]}, folder
                    )
                )
            except OSError as problem:
                return Attempt(parties, f"party {index} could not start: {problem}", None)
            parties.append(Party(index, process))
            listener.follow(process, parties[-1])
        failure = watch(
            parties, listener.listen, scenario.timeout, scenario.deadline, bed.wire_bytes
        )
    sent_after = bed.wire_bytes()
    sent = None if sent_before is None or sent_after is None else sent_after - sent_before
    return Attempt(parties, failure, sent)


def staged_keys(cell: Cell, party: int, folder: Path) -> dict[str, Any]:
    """The party's keys, with a clean private copy in place of each of its files of numbers."""
    keys = cell.keys_for(party)
    for name, key in cell.declared.keys.items():
        files = keys[name]
        if key.numbers and isinstance(files, dict) and str(party) in files:
            staged = folder / f"{name}-{party}.npy"
            modulus, rows = key.numbers.modulus(cell.values), cell.integer(key.numbers.rows)
            stage_column(Path(files[str(party)]), modulus, rows, staged)
            keys[name] = {str(party): str(staged)}
    return keys | spending_keys(cell, party, folder)


def _jobs(run: Run, scenario: Scenario, bed: Testbed, folder: Path) -> Iterator[dict[str, Any]]:
    cell = run.cell
    addresses = [str(endpoint) for endpoint in bed.endpoints()]
    identities = [
        make_identity(folder, party) if cell.site.channel == "tls" else (None, None)
        for party in range(cell.processes)
    ]
    peers = [
        {"address": address, "certificate": certificate}
        for address, (certificate, _) in zip(addresses, identities, strict=True)
    ]
    for party, (_, private_key) in enumerate(identities):
        share_folder(folder, party).mkdir(mode=0o700)
        output = share_folder(folder, party)
        yield make_job(run, scenario, party, addresses[party], peers, private_key, output)


def make_job(
    run: Run,
    scenario: Scenario,
    party: int,
    listen: str,
    peers: Sequence[Mapping[str, object]],
    private_key: Path | None,
    output: Path,
) -> dict[str, Any]:
    """All of a job but its `keys`."""
    return {
        "contract": CONTRACT,
        "party": party,
        "protocol": run.cell.protocol,
        "listen": listen,
        "peers": peers,
        "channel": run.cell.site.channel,
        "private_key": private_key,
        "output": output,
        "timeout_seconds": scenario.timeout,
        "trace": party_file(output.parent, party) if run.is_traced else None,
    }
