"""The commands for real machines."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from weir.errors import WeirError


def deploy(
    scenario: Annotated[Path, Argument(metavar="SCENARIO", help="One with 'testbed: hosts'.")],
) -> None:
    """Prepare a scenario's hosts and install its backends there. Runs nothing."""
    import tempfile

    from weir.janitor import Janitor
    from weir.planning.plan import make_plan
    from weir.remote import bundles
    from weir.remote.runner import deployable

    runs = [run for run in make_plan(scenario).runs if run.cell.site.inventory]
    if not runs:
        raise WeirError(f"{scenario} has no experiment with 'testbed: hosts'")
    with tempfile.TemporaryDirectory() as scratch, Janitor(Path(scratch, "builds")) as janitor:
        for build in {build for run in runs if not run.unsupported for build in run.builds}:
            build.make(janitor)
    for inventory in filter(None, dict.fromkeys(run.cell.site.inventory for run in runs)):
        print(bundles.deploy(inventory.file, inventory.hosts, deployable(runs)), end="")


def party(
    number: Annotated[int, Option("--id", metavar="I", min=0, help="This party, from 0.")],
    peers_file: Annotated[
        Path, Option("--peers", metavar="FILE", help="Every party's address and certificate.")
    ],
    scenario: Annotated[
        Path | None,
        Argument(metavar="SCENARIO", help="One cell.", show_default="the peers file's"),
    ] = None,
    key: Annotated[
        Path | None,
        Option(metavar="FILE", help="This party's TLS key.", show_default="party-I.key"),
    ] = None,
    listen: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help="Where to listen.", show_default="its port, everywhere"),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new folder for the shares.", show_default="under results/"),
    ] = None,
) -> None:
    """Run one party alone. The first call makes its key. Exits with 1 if the run failed."""
    from weir.remote.alone import make_key, run_alone
    from weir.remote.peers import read_peers

    peers = read_peers(peers_file)
    if number >= len(peers.endpoints):
        raise WeirError(f"--id: {peers_file} lists parties 0 to {len(peers.endpoints) - 1}")
    key, certificate = key or Path(f"party-{number}.key"), peers.certificates[number]
    if not key.exists():
        made = make_key(number, key, certificate)
        print(f"Made the key {key}, which must stay here, and the certificate {certificate}.")
        print(f"Send the others the certificate, and have them confirm its SHA-256: {made}")
        print("Once you have theirs, run this command again.")
        return
    if not (scenario := scenario or peers.scenario):
        raise WeirError(f"name a scenario, here or as 'scenario' in {peers_file}")
    record, folder = run_alone(number, peers, scenario, key, listen, out)
    if record["status"] != "ok":
        print(f"{record['status']}: {record['reason']}", file=sys.stderr)
        raise typer.Exit(1)
    print(f"Made {record['produced']:,} items; verified: {str(record['verified']).lower()}")
    if record["outputs"]:
        print(f"Outputs: {' '.join(record['outputs'])}")
    print(f"This party's record and shares are in {folder}")
