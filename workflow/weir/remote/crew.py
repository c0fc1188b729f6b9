"""One run's parties, each behind the agent of its host."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from weir.builds import Build
from weir.planning.capacity import disk_per_party, format_size, memory_per_party
from weir.planning.cell import Cell
from weir.planning.identity import party_environment
from weir.planning.plan import Run
from weir.planning.scenario import Scenario
from weir.remote import wire
from weir.remote.session import Lost, Refused, Session, ask_each
from weir.runner.launch import Attempt, make_job, share_folder, staged_keys
from weir.runner.party import Party
from weir.runner.watch import watch
from weir.testbeds import Endpoint

_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Identity:
    """A key that its party made beforehand, and every party's certificate."""

    private_key: Path
    certificates: Sequence[str]


@dataclass(frozen=True)
class Crew:
    """The parties that this harness starts: all of them, or one alone."""

    sessions: Mapping[int, Session]
    endpoints: Sequence[Endpoint]  # every party's
    command: Callable[[Build, Session], list[str]]
    identity: Identity | None = None  # or else each host makes a key for each run
    listen: str | None = None

    def ask(self, do: str, arguments: Callable[[int], wire.Fields]) -> dict[int, wire.Fields]:
        requests = {session: arguments(party) for party, session in self.sessions.items()}
        return dict(zip(self.sessions, ask_each(do, requests), strict=True))

    def tell(self, do: str) -> None:
        """For cleaning up, which the agent of a lost host does by itself."""
        with suppress(Lost):
            self.ask(do, lambda _: {})

    def sent_bytes(self) -> int:
        def peers(party: int) -> wire.Fields:
            others = (*self.endpoints[:party], *self.endpoints[party + 1 :])
            return {"peers": [endpoint.address for endpoint in others]}

        return sum(answer["bytes"] for answer in self.ask("sent_bytes", peers).values())


class _Vitals:
    """As of the last poll."""

    def __init__(self) -> None:
        self.news: wire.Fields = {}

    def cpu_seconds(self) -> float:
        return float(self.news.get("cpu_seconds", 0))

    def is_stopped(self) -> bool:
        return bool(self.news.get("stopped"))


class Seated:
    """The crew with a private folder and a key on each host, both deleted on the way out."""

    def __init__(self, crew: Crew, scenario: Scenario) -> None:
        self.crew, self._scenario = crew, scenario

    def __enter__(self) -> Self:
        crew, identity = self.crew, self.crew.identity
        self.seats = crew.ask("begin", lambda party: {"party": party, "make_key": not identity})
        made = (seat["certificate"] for seat in self.seats.values())
        self.certificates = identity.certificates if identity else list(made)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # An interrupt may have left a request unanswered. The agents clean up as they exit.
        if failure is None or issubclass(failure, Exception):
            self.crew.tell("end")

    def lack_of_room(self, cell: Cell) -> str | None:
        for party, session in self.crew.sessions.items():
            for what, needed, there in (
                ("memory", memory_per_party(cell), session.about["machine"]["memory_bytes"]),
                ("free disk", disk_per_party(cell), self.seats[party]["free_bytes"]),
            ):
                if needed > there:
                    has = f"host {session.name} has {format_size(there)} of {what}"
                    return f"{has}, and a party needs about {format_size(needed)}"
        return None

    def send_inputs(self, cell: Cell, party: int, folder: Path) -> wire.Fields:
        """The party's keys, naming copies on its host. Raises ValueError or OSError."""
        keys = staged_keys(cell, party, folder)
        for name, key in cell.declared.keys.items():
            value = keys[name]
            if key.type == "files" and isinstance(value, dict):
                keys[name] = {
                    owner: self._send(party, Path(file), f"{name}-{owner}")
                    for owner, file in value.items()
                }
            elif key.type == "path" and key.files(value):
                keys[name] = self._send(party, Path(value), name)
        return keys

    def launch(self, run: Run, keys: Mapping[int, wire.Fields], output: str) -> Attempt:
        """Starts all parties at once, and watches them to their end."""
        crew, scenario = self.crew, self._scenario
        vitals = {party: _Vitals() for party in crew.sessions}
        parties = [Party(party, vitals[party]) for party in vitals]

        def listen(seconds: float) -> None:
            running = [party for party in parties if party.status is None]
            for party in running:
                crew.sessions[party.index].send("poll", seconds=min(seconds, _POLL_SECONDS))
            for party in running:
                try:
                    news = vitals[party.index].news = crew.sessions[party.index].answer()
                except Lost as loss:
                    party.take_loss(str(loss))
                else:
                    _hand_over(news, party)

        sent_before = crew.sent_bytes()
        crew.ask("start", lambda party: self._start(run, party, keys[party], output))
        # Heartbeats move the interface counters, so only CPU time shows progress.
        failure = watch(parties, listen, scenario.timeout, scenario.deadline, lambda: None)
        crew.tell("stop")
        if failure:
            return Attempt(parties, failure + _loader_complaint(parties), None)
        return Attempt(parties, None, crew.sent_bytes() - sent_before)

    def collect(self, folder: Path) -> None:
        for party, listing in self.crew.ask("list_shares", lambda _: {}).items():
            session, shares = self.crew.sessions[party], share_folder(folder, party)
            shares.mkdir(mode=0o700)
            for name, size in listing["sizes"].items():
                if not re.fullmatch(r"\w[\w.-]*", name):
                    raise Refused(f"host {session.name} offers a file called {name!r}")
                (shares / name).touch(mode=0o600)
                with (shares / name).open("wb") as file:
                    for offset in range(0, size, wire.MAX_PAYLOAD_BYTES):
                        part = session.ask("read_share", name=name, offset=offset)
                        file.write(part.get("payload", b""))

    def _send(self, party: int, file: Path, stem: str) -> str:
        name = f"input-{stem}{''.join(file.suffixes)}"
        with file.open("rb") as opened:
            while True:
                part = opened.read(wire.MAX_PAYLOAD_BYTES)
                self.crew.sessions[party].ask("put", part, name=name)
                if len(part) < wire.MAX_PAYLOAD_BYTES:
                    return f"{self.seats[party]['folder']}/{name}"

    def _start(self, run: Run, party: int, keys: wire.Fields, output: str) -> wire.Fields:
        crew, seat = self.crew, self.seats[party]
        folder = Path(seat["folder"])
        files = {f"party-{peer}.crt": text for peer, text in enumerate(self.certificates)}
        peers = [
            {"address": str(endpoint), "certificate": folder / name}
            for endpoint, name in zip(crew.endpoints, files, strict=True)
        ]
        # Behind address translation, a host does not have the address that its peers dial.
        listen = crew.listen or f"0.0.0.0:{crew.endpoints[party].port}"
        key = crew.identity.private_key if crew.identity else Path(seat["private_key"])
        shares = folder / output.format(party=party)
        job = make_job(run, self._scenario, party, listen, peers, key, shares) | {"keys": keys}
        settings = [f"{name}={value}" for name, value in party_environment().items()]
        command = crew.command(run.builds[party % len(run.builds)], crew.sessions[party])
        return {"command": ["env", *settings, *command], "job": job, "files": files}


def _hand_over(news: wire.Fields, party: Party) -> None:
    said = news.get("payload", b"")
    party.take_events(said[: news["event_bytes"]])
    party.take_log(said[news["event_bytes"] :])
    if news["status"] is not None:
        party.take_exit(news["status"])


def _loader_complaint(parties: Sequence[Party]) -> str:
    """A program that was built elsewhere may miss a library here, and die before its first word."""
    for party in parties:
        if party.status in (1, 126, 127) and not party.phases and not party.last and party.log:
            return f" ({party.log.decode(errors='replace').strip().splitlines()[-1]})"
    return ""
