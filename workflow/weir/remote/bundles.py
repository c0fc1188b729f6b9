"""What is installed on hosts: the agent and the backends, each named by its content."""

import io
import os
import platform
import tarfile
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from weir.builds import Build, source_files
from weir.files import digest, file_digest
from weir.remote.inventory import Host
from weir.remote.playbooks import play

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Bundle:
    name: str
    members: dict[str, Path]  # files and folders, by their place in the bundle

    def pack(self, folder: Path) -> Path:
        file = folder / f"{self.name}.tgz"
        with tarfile.open(file, "w:gz", compresslevel=1, dereference=True) as archive:
            for place, member in self.members.items():
                archive.add(member, f"{self.name}/{place}")
            archive.addfile(tarfile.TarInfo(f"{self.name}/.complete"), io.BytesIO())
        return file


@cache
def agent_bundle() -> Bundle:
    """A folder that Python can run."""
    members = {f"weir/{file.relative_to(_PACKAGE)}": file for file in _PACKAGE.rglob("*.py")}
    members["__main__.py"] = _PACKAGE / "remote" / "agent" / "__main__.py"
    content = digest({place: file_digest(file) for place, file in members.items()})
    return Bundle(f"agent-{content}", members)


def backend_bundle(build: Build) -> Bundle:
    """What was built, and the sources if the party's command names them."""
    members = {"build": build.folder} if build.backend.manifest.build.command else {}
    if any("{backend}" in word for word in build.backend.manifest.command):
        members |= {_place(build, file): file for file in source_files(build.backend)}
    return Bundle(build.folder.name, members)


def installed_command(build: Build, home: str, python: str) -> list[str]:
    """The party's command on a host."""
    bundle = f"{home}/bundles/{build.folder.name}"
    backend = f"{bundle}/{_place(build, build.backend.folder)}"
    return build.party_command(build=f"{bundle}/build", backend=backend, python=python)


def deploy(inventory: Path, hosts: Sequence[Host], builds: Iterable[Build]) -> str:
    """Returns what Ansible printed. Raises WeirError."""
    with tempfile.TemporaryDirectory(prefix="weir-") as scratch:
        bundles = [agent_bundle(), *map(backend_bundle, builds)]
        variables = {
            "weir_homes": {host.name: host.home for host in hosts},
            "weir_architecture": platform.machine(),
            "weir_bundles": [bundle.pack(Path(scratch)) for bundle in bundles],
        }
        return play("deploy.yml", inventory, variables)


def _place(build: Build, path: Path) -> str:
    """Sources may lie beside the backend's folder, and keep their places relative to it."""
    return f"source/{os.path.relpath(path, _source_root(build))}"


@cache
def _source_root(build: Build) -> str:
    files = map(os.path.normpath, source_files(build.backend))
    return os.path.commonpath([str(build.backend.folder), *files])
