"""Network namespaces, held open so that their identity cannot pass to another."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from weir.testbeds.base import BrokenTestbed
from weir.testbeds.machine import sysctl_file

_CLONE_NEWNET = 0x40000000
_libc = ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


class Namespace:
    """The network namespace of the process `pid`."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._handle = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
        self.identity = os.fstat(self._handle).st_ino

    @classmethod
    def create(cls) -> "Namespace":
        """Moves this process, which must have one thread, to a new namespace."""
        _checked(_libc.unshare(_CLONE_NEWNET))
        return cls(os.getpid())

    def close(self) -> None:
        os.close(self._handle)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Sockets and processes that this thread makes meanwhile belong to the namespace."""
        with Path("/proc/thread-self/ns/net").open("rb") as home:
            _checked(_libc.setns(self._handle, _CLONE_NEWNET))
            try:
                yield
            finally:
                _checked(_libc.setns(home.fileno(), _CLONE_NEWNET))

    def batch(self, program: str, commands: Iterable[str]) -> None:
        """Runs `ip` or `tc` commands. Unlike Mininet's own helpers, it fails if one does."""
        script = "".join(f"{command}\n" for command in commands)
        with self.entered():
            done = subprocess.run(
                [program, "-batch", "-"], input=script, capture_output=True, text=True
            )
        if done.returncode != 0:
            raise BrokenTestbed(f"{program} failed: {' '.join(done.stderr.split())}")

    def set_sysctls(self, values: dict[str, str]) -> None:
        with self.entered():
            for name, value in values.items():
                sysctl_file(name).write_text(value)

    def counters(self, interface: str) -> dict[str, int]:
        for line in Path(f"/proc/{self.pid}/net/dev").read_text().splitlines():
            name, _, rest = line.partition(":")
            if name.strip() == interface:
                fields = [int(field) for field in rest.split()]
                return {"rx_bytes": fields[0], "rx_packets": fields[1], "tx_bytes": fields[8]}
        raise BrokenTestbed(f"a host has lost its interface {interface}")


def end_processes(namespaces: Iterable[Namespace]) -> None:
    """Kills every other process in these namespaces, and those that they start meanwhile."""
    identities = {namespace.identity for namespace in namespaces}
    spared = {os.getpid()}
    while True:
        before = len(spared)
        for pid in (int(entry.name) for entry in Path("/proc").glob("[0-9]*")):
            with suppress(OSError):
                if pid not in spared and Path(f"/proc/{pid}/ns/net").stat().st_ino in identities:
                    os.kill(pid, signal.SIGKILL)
                    spared.add(pid)
        if len(spared) == before:
            return
