"""The parties' hosts, as Ansible resolves an inventory."""

import json
import re
import shlex
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from weir.errors import WeirError
from weir.reading.values import integer_within
from weir.remote.playbooks import DEFAULT_PYTHON, play
from weir.testbeds import Endpoint

DEFAULT_PORT = 7000
_SSH_OPTIONS = {"port": "-p", "remote_user": "-l", "private_key_file": "-i"}


@dataclass(frozen=True)
class Host:
    name: str
    ssh: tuple[str, ...]  # options, then the destination
    python: str
    home: str  # absolute, or from ~/
    endpoint: Endpoint  # as the other parties dial it


@dataclass(frozen=True)
class Inventory:
    file: Path
    hosts: tuple[Host, ...]

    def identities(self) -> list[list[str]]:
        """What tells each host from another, in the names of runs and of machines."""
        return [[host.name, host.endpoint.address] for host in self.hosts]


def load_inventory(file: Path) -> Inventory:
    """Raises ValueError. Connects to no host."""
    if not file.exists():
        raise ValueError(f"there is no file {file}")
    return _load(file, file.stat().st_mtime_ns)


@cache
def _load(file: Path, _version: int) -> Inventory:
    with tempfile.TemporaryDirectory(prefix="weir-") as scratch:
        description = Path(scratch, "hosts.json")
        try:
            play("describe.yml", file, {"weir_description": description})
        except WeirError as problem:
            raise ValueError(str(problem)) from None
        if not description.exists():
            raise ValueError(f"{file} has no host in a group called 'parties'")
        described = json.loads(description.read_bytes())
    hosts: dict[Endpoint, Host] = {}
    for fields in described:
        try:
            host = _host(fields)
        except ValueError as problem:
            raise ValueError(f"host {fields['name']}: {problem}") from None
        if other := hosts.get(host.endpoint):
            raise ValueError(f"{other.name} and {host.name} would both listen at {host.endpoint}")
        hosts[host.endpoint] = host
    return Inventory(file, tuple(hosts.values()))


def _host(fields: dict[str, Any]) -> Host:
    name, ssh = fields["name"], fields["ssh"]
    if fields["connection"].removeprefix("ansible.builtin.") != "ssh":
        raise ValueError(f"Weir connects by ssh, not by {fields['connection']}")
    options = [f"{flag}{ssh[option]}" for option, flag in _SSH_OPTIONS.items() if ssh[option]]
    options += shlex.split(f"{ssh['ssh_common_args'] or ''} {ssh['ssh_extra_args'] or ''}")
    address = str(fields["address"] or ssh["host"])
    if not re.fullmatch(r"\w[\w.-]*", address):
        raise ValueError(f"weir_address: {address} is neither an IPv4 address nor a host's name")
    try:
        port = integer_within(1, 65535)(str(fields["port"] or DEFAULT_PORT))
    except ValueError as problem:
        raise ValueError(f"weir_port: {problem}") from None
    home = str(fields["home"] or f"~/.local/share/weir/{name}")
    if not home.startswith(("/", "~/")):
        raise ValueError(f"weir_home: {home} must start with / or ~/")
    python = fields["python"] or DEFAULT_PYTHON
    if python.startswith("auto"):
        raise ValueError("ansible_python_interpreter must be a path")
    return Host(name, (*options, "--", str(ssh["host"])), python, home, Endpoint(address, port))
