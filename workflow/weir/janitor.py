"""Ends child processes and removes secret files, even if their owner is killed outright.

The janitor is a small process in a session of its own. It reads what to clean up from a pipe, and
does so when the pipe closes. This file is also its program, so it imports nothing of Weir's.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self


class Janitor:
    def __init__(self, scratch: Path) -> None:
        """`scratch` is a private folder that exists as long as the janitor does."""
        self.scratch = scratch
        self._groups: set[int] = set()

    def __enter__(self) -> Self:
        self._hire()
        self.scratch.mkdir(mode=0o700, parents=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._dismiss():
            _remove(self.scratch)

    @contextmanager
    def spawn(self, command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
        """Starts a process that ends with the block, as does all that it starts."""
        with subprocess.Popen(command, start_new_session=True, **options) as process:
            try:
                self._groups.add(process.pid)
                self._tell()
                yield process
            finally:
                _end_group(process.pid)
                self._groups.discard(process.pid)
                self._tell()

    def _hire(self) -> None:
        reading, self._orders = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(self.scratch)],
            stdin=reading,
            start_new_session=True,
        )
        os.close(reading)

    def _dismiss(self) -> int:
        """Returns its exit status, which is not zero if it was killed."""
        os.close(self._orders)
        return self._process.wait()

    def _tell(self) -> None:
        """Each line lists every group, so that a killed janitor's successor knows them all."""
        line = " ".join(map(str, self._groups)).encode() + b"\n"
        try:
            os.write(self._orders, line)
        except BrokenPipeError:
            self._dismiss()
            self._hire()
            os.write(self._orders, line)


def _end_group(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _serve(scratch: Path) -> None:
    # A cluster ends a job by sending this to all of its processes.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    groups = ""
    for line in sys.stdin:
        # A line that was cut short may end in a stranger's number.
        groups = line if line.endswith("\n") else groups
    for group in groups.split():
        _end_group(int(group))
    _remove(scratch)


def _remove(scratch: Path) -> None:
    # A dying party may still create a file.
    for _ in range(20):
        shutil.rmtree(scratch, ignore_errors=True)
        if not scratch.exists():
            return
        time.sleep(0.1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
