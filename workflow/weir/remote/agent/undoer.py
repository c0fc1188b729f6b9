"""Makes changes to a host as root, and undoes them when its standard input closes.

A journal lets the next one undo them if this one is killed outright. This file is a program of its
own, so it imports nothing of Weir's.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

READY = "ready"


def _run(command: list[str]) -> str | None:
    """Returns the complaint, if it fails."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return f"'{' '.join(command)}' failed: {done.stderr}" if done.returncode else None


def _undo(journal: Path, boot: str) -> None:
    entries = journal.read_text().splitlines() if journal.exists() else []
    for made_in, command in map(json.loads, reversed(entries)):
        # A restart has undone everything already.
        if made_in == boot:
            _run(command)
    journal.unlink(missing_ok=True)


def _apply(journal: Path, boot: str) -> str | None:
    for command, inverse in json.loads(sys.stdin.readline()):
        if complaint := _run(command):
            return complaint
        # Only now: a change that was refused may have met the owner's own, which must stay.
        if inverse:
            with journal.open("a") as file:
                file.write(json.dumps([boot, inverse]) + "\n")
    return None


def main(journal: Path) -> None:
    # A polite signal waits for the agent's end, which it is sure to bring about.
    for ending in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)
    boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    fcntl.flock(os.open(journal.parent, os.O_RDONLY), fcntl.LOCK_EX)
    _undo(journal, boot)
    try:
        complaint = _apply(journal, boot)
        with suppress(BrokenPipeError):
            os.write(1, f"{' '.join((complaint or READY).split())}\n".encode())
        sys.stdin.read()
    finally:
        _undo(journal, boot)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
