"""Exporting a production run: each host writes its own party's files, and sends none."""

import tempfile
from pathlib import Path

from weir.errors import WeirError
from weir.export import Exported
from weir.janitor import Janitor
from weir.remote.inventory import load_inventory
from weir.remote.runner import reach
from weir.remote.session import ask_each, patience_for
from weir.results.store import Record
from weir.testbeds import BrokenTestbed


def export_on_hosts(record: Record, target: str, destination: Path) -> dict[str, Exported]:
    """By each host's name."""
    file = Path(record["inventory"])
    try:
        known = {host.name: host for host in load_inventory(file).hosts}
        hosts = [known[holder["name"]] for holder in record["hosts"]]
    except ValueError as problem:
        raise WeirError(f"the run's inventory: {problem}") from None
    except KeyError as name:
        raise WeirError(f"{file} no longer has the host {name}") from None
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            Janitor(Path(scratch, "sessions")) as janitor,
            reach(file, hosts, [], janitor, patience_for(60)) as sessions,
        ):
            requests = {
                session: {"folder": holder["shares"], "target": target, "destination": destination}
                for session, holder in zip(sessions, record["hosts"], strict=True)
            }
            # All start at the same rows, even if a run that broke off left their records apart.
            rehearsals = ask_each("rehearse_export", requests)
            kinds = {kind for each in rehearsals for kind in each["spent"]}
            spent = {kind: max(each["spent"].get(kind, 0) for each in rehearsals) for kind in kinds}
            answers = ask_each("export", {session: {"spent": spent} for session in sessions})
    except BrokenTestbed as problem:
        raise WeirError(str(problem)) from None
    return {
        host.name: Exported(Path(answer["folder"]), answer["counts"], answer["advice"])
        for host, answer in zip(hosts, answers, strict=True)
    }
