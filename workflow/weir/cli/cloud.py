"""`weir cloud`."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from weir.errors import WeirError
from weir.paths import ROOT

app = typer.Typer(help="Create and destroy hosts on Amazon EC2.", no_args_is_help=True)

CloudFile = Annotated[Path, Argument(metavar="FILE", help="A cloud file; see docs/cloud.md.")]


@app.command()
def create(
    file: CloudFile,
    yes: Annotated[bool, Option("--yes", help="Do not ask before creating.")] = False,
) -> None:
    """Show the hosts that FILE asks for, create them, and write their inventory."""
    from weir.cloud.deployment import Deployment, describe
    from weir.cloud.order import read_order

    deployment = Deployment.beside(file)
    record = deployment.planned(read_order(file))
    _require_libraries()
    print(describe(record), flush=True)
    if not yes:
        typer.confirm("Create whatever of this does not exist yet?", abort=True)
    deployment.make_keys(len(record["places"]))
    _play("create.yml", record, deployment.folder, "call this again, or 'weir cloud destroy'")
    print(f"Inventory: {deployment.inventory}")


@app.command()
def destroy(file: CloudFile) -> None:
    """Remove all that was created for FILE, and nothing else."""
    from weir.cloud.deployment import Deployment

    deployment = Deployment.beside(file)
    if not (record := deployment.read()):
        raise WeirError(f"nothing was created for {file}: there is no {deployment.file}")
    _require_libraries()
    _play("destroy.yml", record, deployment.folder, "call this again")
    deployment.end()


def _require_libraries() -> None:
    if not (find_spec("ansible_collections") and find_spec("boto3")):
        raise WeirError("this needs amazon.aws and boto3: install Weir with its extra, [cloud]")


def _play(playbook: str, record: object, folder: Path, advice: str) -> None:
    command = [sys.executable, "-P", "-m", "ansible.cli.playbook", "--inventory=localhost,"]
    environment = os.environ | {
        "WEIR_CLOUD_RECORD": json.dumps(record),
        "WEIR_CLOUD_FOLDER": str(folder),
        "ANSIBLE_DISPLAY_SKIPPED_HOSTS": "false",
        # Otherwise a module's arguments, which hold a host's key, are written to a file.
        "ANSIBLE_PIPELINING": "true",
        "LC_ALL": "C.UTF-8",
    }
    arguments = ["--forks=16", str(ROOT / "ansible" / "cloud" / playbook)]
    if subprocess.call([*command, *arguments], env=environment, stdin=subprocess.DEVNULL):
        raise WeirError(f"{playbook} did not finish, and some of the hosts may exist: {advice}")
