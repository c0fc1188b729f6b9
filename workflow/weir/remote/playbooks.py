"""Calling Ansible."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from weir.errors import WeirError
from weir.paths import ROOT

DEFAULT_PYTHON = "/usr/bin/python3"
_FAILURE = re.compile(r"^(?:fatal|failed): \[(.*?)\].*? => (\{.*\})$", re.MULTILINE)


def inventory_folder(inventory: Path) -> Path:
    """Where Ansible and SSH start, so that an inventory's relative paths mean one thing."""
    return inventory if inventory.is_dir() else inventory.parent


def host_key_options(inventory: Path) -> list[str]:
    """SSH keeps an option's first value, so these stand before any that the inventory gives."""
    beside = str(inventory_folder(inventory) / "known_hosts")
    files = f"/etc/ssh/ssh_known_hosts {json.dumps(beside, ensure_ascii=False)}"
    options = ["StrictHostKeyChecking=yes", f"GlobalKnownHostsFile={files}", "BatchMode=yes"]
    return [word for option in options for word in ("-o", option)]


def play(playbook: str, inventory: Path, variables: Mapping[str, object]) -> str:
    """Returns what Ansible printed. Raises WeirError with the cause if it failed."""
    with tempfile.TemporaryDirectory(prefix="weir-") as scratch:
        # Shared connections are this call's own: an older one may have skipped the key check.
        sharing = ["-o", "ControlMaster=auto", "-o", "ControlPersist=5s"]
        fixed = {
            "ansible_ssh_args": shlex.join([*host_key_options(inventory), *sharing]),
            "ansible_control_path_dir": scratch,
            "ansible_ssh_host_key_checking": True,
        }
        given = Path(scratch, "variables.json")
        given.write_text(json.dumps(_literal({**variables, **fixed})))
        settings = {
            "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
            "ANSIBLE_PYTHON_INTERPRETER": DEFAULT_PYTHON,
            "ANSIBLE_PIPELINING": "true",
            "ANSIBLE_FORKS": "32",
            "ANSIBLE_STDOUT_CALLBACK": "default",
            "ANSIBLE_CALLBACK_RESULT_FORMAT": "json",
            "ANSIBLE_FORCE_COLOR": "false",
            "LC_ALL": "C.UTF-8",
        }
        arguments = [
            "--inventory",
            inventory,
            f"--extra-vars=@{given}",
            ROOT / "ansible" / playbook,
        ]
        done = subprocess.run(
            [sys.executable, "-P", "-m", "ansible.cli.playbook", *map(str, arguments)],
            cwd=inventory_folder(inventory),
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if done.returncode != 0:
        raise WeirError(_cause(done.stdout, done.stderr))
    return done.stdout


def _literal(value: object) -> object:
    """Ansible would take braces in a path for a template."""
    if isinstance(value, dict):
        return {name: _literal(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_literal, value))
    return {"__ansible_unsafe": str(value)} if isinstance(value, str | Path) else value


def _cause(output: str, errors: str) -> str:
    failures = [
        f"host {host}: {json.loads(result).get('msg', result)}"
        for host, result in _FAILURE.findall(output)
    ]
    # Ansible goes on to quote the inventory's lines, which may hold a password.
    complaints = re.findall(r"^\[(?:ERROR|WARNING)\]: (.*)", errors, re.MULTILINE)
    return "; ".join(failures or complaints or errors.strip().splitlines()[-1:])
