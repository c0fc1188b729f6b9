"""The harness's end of its connection to an agent."""

import math
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from weir.janitor import Janitor
from weir.remote import wire
from weir.remote.bundles import agent_bundle
from weir.remote.inventory import Host
from weir.remote.playbooks import host_key_options, inventory_folder
from weir.testbeds import BrokenTestbed

_SSH_FAILED = 255
_LONGEST_ANSWER_SECONDS = 3600


class Lost(BrokenTestbed):
    """The agent is gone, or was never there. `reached` says that SSH itself worked."""

    def __init__(self, reason: str, reached: bool) -> None:
        super().__init__(reason)
        self.reached = reached


class Refused(BrokenTestbed):
    """The agent is there, and could not do what was asked."""


class Session:
    def __init__(self, name: str, process: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self.name = name
        self.lost: Lost | None = None
        self.about: wire.Fields = {}  # the agent's first message
        self._process, self._log, self._input = process, log, process.stdin
        self._inbox = wire.Inbox(process.stdout.fileno(), _LONGEST_ANSWER_SECONDS)
        self._writing = threading.Lock()

    def send(self, do: str, payload: bytes = b"", **arguments: object) -> None:
        """A failure shows when the answer is due."""
        self._write(wire.encode({"do": do, **arguments}, payload))

    def answer(self) -> wire.Fields:
        if self.lost:
            raise self.lost
        try:
            fields, payload = self._inbox.take()
        except (OSError, ValueError) as problem:
            self.lost = self._loss(problem)
            raise self.lost from None
        if "error" in fields:
            raise Refused(f"host {self.name}: {fields['error']}")
        return fields | ({"payload": payload} if payload else {})

    def ask(self, do: str, payload: bytes = b"", **arguments: object) -> wire.Fields:
        self.send(do, payload, **arguments)
        return self.answer()

    def beat(self, stop: threading.Event, seconds: float) -> None:
        while not stop.wait(seconds):
            self._write(wire.HEARTBEAT)

    def close(self, seconds: float) -> None:
        """Returns once the host has cleaned up, if that can be known within `seconds`."""
        with self._writing:
            self._input.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0 if self.lost else seconds)

    def _write(self, message: bytes) -> None:
        with self._writing, suppress(BrokenPipeError):
            if not self._input.closed:
                wire.write_all(self._input.fileno(), message)

    def _loss(self, problem: Exception) -> Lost:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        cause = " ".join(lines[-2:]) or str(problem)
        if "Host key verification failed" in cause:
            cause += " Put its true key in ~/.ssh/known_hosts, or known_hosts beside the inventory."
        return Lost(f"host {self.name}: {cause}", self._process.returncode != _SSH_FAILED)


def patience_for(timeout: float) -> float:
    """How long a host may be silent before it is lost. Its agent waits for twice as long."""
    return min(max(timeout, 3), 60)


@contextmanager
def open_session(
    name: str, command: Sequence[str], janitor: Janitor, patience: float, folder: Path | None = None
) -> Iterator[Session]:
    """`command` starts an agent. Its first answer comes unasked."""
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
        try:
            process = stack.enter_context(janitor.spawn(command, cwd=folder, **pipes))
        except FileNotFoundError:
            raise BrokenTestbed(f"'{command[0]}' is not on PATH") from None
        session, stop = Session(name, process, log), threading.Event()
        stack.callback(session.close, patience)
        threading.Thread(target=session.beat, args=[stop, patience / 3], daemon=True).start()
        stack.callback(stop.set)
        yield session


def connect(
    stack: ExitStack, inventory: Path, hosts: Iterable[Host], janitor: Janitor, patience: float
) -> list[Session]:
    """One session for each host, all opened at once. Some may be `lost`."""
    sessions = []
    for host in hosts:
        # The shell of a login starts in the user's home.
        bundle = f"{host.home.removeprefix('~/')}/bundles/{agent_bundle().name}"
        # An agent that was cut off holds its host until its own time of silence is over.
        waits = str(3 * patience), str(2 * patience)
        agent = shlex.join([host.python, "-I", bundle, host.home, *waits])
        options = [
            *(f"-oServerAliveInterval={math.ceil(patience / 3)}", "-oServerAliveCountMax=2"),
            *(f"-oConnectTimeout={math.ceil(patience)}", "-oControlPath=none", "-Tax"),
        ]
        command = ["ssh", *host_key_options(inventory), *options, *host.ssh, f"exec {agent}"]
        opening = open_session(host.name, command, janitor, patience, inventory_folder(inventory))
        sessions.append(stack.enter_context(opening))
    for session in sessions:
        with suppress(Lost):
            session.about = session.answer()
    return sessions


def ask_each(do: str, requests: Mapping[Session, wire.Fields]) -> list[wire.Fields]:
    """The hosts work at the same time. A failure is raised once every answer is in."""
    for session, arguments in requests.items():
        session.send(do, **arguments)
    answers, problems = [], []
    for session in requests:
        try:
            answers.append(session.answer())
        except BrokenTestbed as problem:
            problems.append(problem)
    if losses := [problem for problem in problems if isinstance(problem, Lost)]:
        raise losses[0]
    if problems:
        raise Refused("; ".join(map(str, problems)))
    return answers
