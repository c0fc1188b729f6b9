"""The agent: one process on a party's host, which does what the harness asks on standard input.

When the harness goes away or falls silent, the agent exits at once. Other processes notice that,
and end the party, delete its secrets and undo the shaping, however the agent died.

Its arguments are its folder, the seconds to wait for another agent to leave, and the seconds of
silence after which it leaves itself.
"""

import os
import queue
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from weir.errors import WeirError
from weir.janitor import Janitor
from weir.locks import try_claim
from weir.remote import wire
from weir.remote.agent import probe, storage
from weir.remote.agent.seat import Seat
from weir.remote.agent.shaping import Shaper
from weir.results.machine import describe_machine
from weir.testbeds.machine import search_path, sysctl_file

Requests = queue.SimpleQueue[tuple[wire.Fields, bytes]]


def _receive(requests: Requests, lapse: float) -> None:
    inbox = wire.Inbox(0, lapse)
    try:
        while True:
            requests.put(inbox.take())
    finally:
        os._exit(0)


def _claim(home: Path, seconds: float) -> None:
    end = time.monotonic() + seconds
    while not try_claim(home / "lock"):
        if time.monotonic() > end:
            raise SystemExit("another workflow is using this host")
        time.sleep(0.05)


def _introduction(home: Path) -> wire.Fields:
    return {
        "home": home,
        "python": sys.executable,
        "machine": describe_machine(),
        "boot": sysctl_file("kernel.random.boot_id").read_text().strip(),
        "bundles": [mark.parent.name for mark in home.glob("bundles/*/.complete")],
    }


def _serve(requests: Requests, actions: dict[str, Callable[..., Any]]) -> None:
    while True:
        fields, payload = requests.get()
        try:
            action = actions[fields.pop("do")]
            answer = action(**fields, **({"payload": payload} if payload else {})) or {}
        except (WeirError, OSError) as problem:
            answer = {"error": str(problem)}
        payload = answer.pop("payload", b"")
        wire.write_all(1, wire.encode(answer, payload))


def main() -> None:
    home, (queueing, lapse) = Path(sys.argv[1]).expanduser().absolute(), map(float, sys.argv[2:])
    os.umask(0o077)
    os.environ["PATH"] = search_path()
    requests: Requests = queue.SimpleQueue()
    threading.Thread(target=_receive, args=[requests, lapse], daemon=True).start()
    _claim(home, queueing)
    # What a power cut or a `kill -9` of everything may have left.
    shutil.rmtree(home / "scratch", ignore_errors=True)
    shaper = Shaper(home / "shaping.json")
    shaper.undo_leftovers()
    with Janitor(home / "scratch" / secrets.token_hex(6)) as janitor:
        seat, exporter = Seat(janitor), storage.Exporter()
        actions: list[Callable[..., Any]] = [
            *(seat.begin, seat.put, seat.start, seat.poll, seat.stop, seat.end),
            *(seat.list_shares, seat.read_share, seat.keep, seat.forget),
            *(exporter.rehearse_export, exporter.export),
            *(probe.echo, probe.flood, probe.sent_bytes, probe.tcp_settings, shaper.shape),
        ]
        wire.write_all(1, wire.encode(_introduction(home)))
        _serve(requests, {action.__name__: action for action in actions})


if __name__ == "__main__":
    main()
