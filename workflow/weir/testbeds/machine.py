"""What this machine can emulate, and the cure for each lack."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from weir.testbeds.base import Finding

_PACKAGES = {
    "unshare": "util-linux",
    "nsenter": "util-linux",
    "ip": "iproute2",
    "tc": "iproute2",
    "ifconfig": "net-tools",
    "mnexec": "mininet",
}
_SWITCHES = (
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("user.max_user_namespaces", "0", "15000"),
    ("user.max_net_namespaces", "0", "15000"),
)


def search_path() -> str:
    """PATH with the folders that Debian leaves out for ordinary users."""
    return os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])


def sysctl_file(name: str) -> Path:
    return Path("/proc/sys", *name.split("."))


def _works(*command: str) -> bool:
    try:
        done = subprocess.run(command, capture_output=True, env={"PATH": search_path()})
    except FileNotFoundError:
        return False
    return done.returncode == 0


@functools.cache
def unshare_command() -> tuple[str, ...] | None:
    """What runs a command as root of a private network, or None if nothing can."""
    # Real root does without a user namespace, in which it could not read other users' files.
    for command in (("unshare", "--net"), ("unshare", "--net", "--map-root-user")):
        if _works(*command, "ip", "link", "set", "lo", "up"):
            return command
    return None


def _works_in_private(*command: str) -> bool:
    unshare = unshare_command()
    return unshare is not None and _works(*unshare, *command)


def has_qdisc(*qdisc: str) -> bool:
    return _works_in_private("tc", "qdisc", "add", "dev", "lo", "root", *qdisc)


def has_congestion_control(name: str) -> bool:
    return _works_in_private("ip", "route", "add", "unreachable", "default", "congctl", name)


def _finding(name: str, ok: bool, cure: str) -> Finding:
    return Finding(name, ok, "available" if ok else "missing", None if ok else cure)


def _namespace_cure() -> str:
    for name, off, on in _SWITCHES:
        if sysctl_file(name).exists() and sysctl_file(name).read_text().strip() == off:
            return f"sudo sysctl -w {name}={on}"
    return "allow user namespaces; in a container, start it with --privileged"


def _requirements() -> list[Finding]:
    """Stops at the first lack that would make the later probes meaningless."""
    found = [
        _finding(
            program,
            shutil.which(program, path=search_path()) is not None,
            f"sudo apt-get install {package}",
        )
        for program, package in _PACKAGES.items()
    ]
    if not all(finding.ok for finding in found):
        return found
    found.append(_finding("network namespaces", unshare_command() is not None, _namespace_cure()))
    if not found[-1].ok:
        return found
    hosts = _works_in_private("mnexec", "-n", "true")
    veth = _works_in_private("ip", "link", "add", "type", "veth")
    tbf = has_qdisc("tbf", "rate", "1mbit", "burst", "10k", "limit", "10k")
    return [
        *found,
        _finding("Mininet hosts", hosts, "in a container, start it with --privileged"),
        _finding("veth devices", veth, "sudo modprobe veth"),
        _finding("tbf queues", tbf, "sudo modprobe sch_tbf"),
    ]


def emulation_obstacle() -> str | None:
    """Why `emulated` cannot run here, with the cure, or None if it can."""
    lacks = [f"{lack.name} ({lack.cure})" for lack in _requirements() if not lack.ok]
    return f"this machine cannot emulate networks; it lacks {', '.join(lacks)}" if lacks else None


def diagnose() -> list[Finding]:
    """The lines of `weir doctor` about networks."""
    found = _requirements()
    if all(finding.ok for finding in found):
        delay = "netem" if has_qdisc("netem") else "Weir's delay line; the kernel has no netem"
        algorithms = filter(has_congestion_control, ("reno", "cubic", "bbr"))
        found.append(Finding("delay", True, delay))
        found.append(Finding("congestion control", True, ", ".join(algorithms)))
    return found
