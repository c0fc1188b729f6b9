"""A party's process on this machine. The agent on a real host uses this too."""

import json
import os
import selectors
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import psutil

from weir.janitor import Janitor

_PIPE_BYTES = 1 << 20


class Follower(Protocol):
    def take_events(self, chunk: bytes) -> None: ...
    def take_log(self, chunk: bytes) -> None: ...
    def take_exit(self, status: int) -> None: ...


class PartyProcess:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.pid, self.stdout, self.stderr = process.pid, process.stdout, process.stderr

    def status(self) -> int:
        """Negative for a signal. Leaves the process unreaped, so that its group stays ours."""
        ending = os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT)
        assert ending is not None
        return ending.si_status if ending.si_code == os.CLD_EXITED else -ending.si_status

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return float(sum(sum(member.cpu_times()[:4]) for member in self._family()))
        return 0.0

    def is_stopped(self) -> bool:
        with suppress(psutil.Error):
            return any(member.status() == psutil.STATUS_STOPPED for member in self._family())
        return False

    def _family(self) -> list[psutil.Process]:
        root = psutil.Process(self.pid)
        return [root, *root.children(recursive=True)]


@contextmanager
def start_party(
    janitor: Janitor, command: list[str], job: Mapping[str, Any], folder: Path
) -> Iterator[PartyProcess]:
    # A file in memory: the job holds inputs, and a party that never reads must not block us.
    with os.fdopen(os.memfd_create("job"), "w+b") as stdin:
        stdin.write(json.dumps(job, default=str).encode() + b"\n")
        stdin.seek(0)
        pipe = subprocess.PIPE
        options = {"stdin": stdin, "stdout": pipe, "stderr": pipe, "cwd": folder, "umask": 0o077}
        with janitor.spawn(command, **options) as process:
            yield PartyProcess(process)


class Listener(ExitStack):
    """Hands each process's output and exit to its follower, as they come."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self.enter_context(selectors.DefaultSelector())

    def follow(self, process: PartyProcess, party: Follower) -> None:
        readers = []
        for pipe, take in (process.stdout, party.take_events), (process.stderr, party.take_log):
            assert pipe is not None
            os.set_blocking(pipe.fileno(), False)
            readers.append(partial(self._read, pipe.fileno(), take))
            self._selector.register(pipe, selectors.EVENT_READ, readers[-1])
        handle = os.pidfd_open(process.pid)
        self.callback(os.close, handle)
        on_exit = partial(self._exited, handle, process, party, readers)
        self._selector.register(handle, selectors.EVENT_READ, on_exit)

    def listen(self, seconds: float) -> None:
        for ready, _ in self._selector.select(seconds):
            ready.data()

    def _read(self, pipe: int, take: Callable[[bytes], None]) -> None:
        with suppress(BlockingIOError):
            if chunk := os.read(pipe, _PIPE_BYTES):
                take(chunk)
            elif pipe in self._selector.get_map():
                self._selector.unregister(pipe)

    def _exited(
        self,
        handle: int,
        process: PartyProcess,
        party: Follower,
        readers: Sequence[Callable[[], None]],
    ) -> None:
        self._selector.unregister(handle)
        for read in readers:
            read()
        party.take_exit(process.status())
