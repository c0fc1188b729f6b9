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

    def __enter__(self) -> Self:
        reading, self._orders = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(self.scratch)],
            stdin=reading,
            start_new_session=True,
        )
        os.close(reading)
        self.scratch.mkdir(mode=0o700, parents=True)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._orders)
        self._process.wait()

    @contextmanager
    def spawn(self, command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
        """Starts a process that ends with the block, as does all that it starts."""
        with subprocess.Popen(command, start_new_session=True, **options) as process:
            try:
                os.write(self._orders, b"+%d\n" % process.pid)
                yield process
            finally:
                _end_group(process.pid)
                os.write(self._orders, b"-%d\n" % process.pid)


def _end_group(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _serve(scratch: Path) -> None:
    # A cluster ends a job by sending this to all of its processes.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    groups: set[int] = set()
    for order in sys.stdin:
        (groups.add if order[0] == "+" else groups.discard)(int(order[1:]))
    for group in groups:
        _end_group(group)
    # A dying party may still create a file.
    for _ in range(20):
        shutil.rmtree(scratch, ignore_errors=True)
        if not scratch.exists():
            return
        time.sleep(0.1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
