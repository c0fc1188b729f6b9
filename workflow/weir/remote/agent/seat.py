"""One party's place on its host: a private folder, a key, and a process."""

import shutil
import time
from contextlib import ExitStack
from pathlib import Path

from weir.janitor import Janitor
from weir.remote import wire
from weir.remote.agent import storage
from weir.runner.process import Listener, start_party
from weir.runner.tls import make_identity

_ENOUGH_BYTES = 1 << 20


class _Output:
    """What the party has said since the last poll."""

    def __init__(self) -> None:
        self.events, self.log = b"", b""
        self.status: int | None = None

    def take_events(self, chunk: bytes) -> None:
        self.events += chunk

    def take_log(self, chunk: bytes) -> None:
        self.log += chunk

    def take_exit(self, status: int) -> None:
        self.status = status


class Seat:
    def __init__(self, janitor: Janitor) -> None:
        self._janitor = janitor
        self._folder = janitor.scratch / "run"
        self._running = ExitStack()

    def begin(self, party: int, make_key: bool) -> wire.Fields:
        """The key never leaves this folder, which lasts for one run."""
        self.end()
        self._party = party
        self._kept: str | None = None
        self._shares = self._folder / f"party-{party}"
        self._shares.mkdir(parents=True)
        answer: wire.Fields = {"folder": self._folder, "shares": self._shares}
        answer["free_bytes"] = shutil.disk_usage(self._folder).free
        if make_key:
            (self._folder / "own").mkdir()
            certificate, key = make_identity(self._folder / "own", party)
            answer |= {"certificate": certificate.read_text(), "private_key": key}
        return answer

    def put(self, name: str, payload: bytes = b"") -> None:
        """Adds to a file of the run."""
        with (self._folder / name).open("ab") as file:
            file.write(payload)

    def start(self, command: list[str], job: wire.Fields, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self._folder / name).write_text(text)
        Path(job["output"]).mkdir(exist_ok=True)
        self._process = self._running.enter_context(
            start_party(self._janitor, command, job, self._folder)
        )
        self._listener = self._running.enter_context(Listener())
        self._output = _Output()
        self._listener.follow(self._process, self._output)

    def poll(self, seconds: float) -> wire.Fields:
        """Answers after `seconds`, or sooner if the party has ended or said much."""
        output, end = self._output, time.monotonic() + seconds
        while (
            output.status is None
            and len(output.events) + len(output.log) < _ENOUGH_BYTES
            and (left := end - time.monotonic()) > 0
        ):
            self._listener.listen(left)
        events, log, output.events, output.log = output.events, output.log, b"", b""
        return {
            "payload": events + log,
            "event_bytes": len(events),
            "status": output.status,
            "cpu_seconds": self._process.cpu_seconds(),
            "stopped": self._process.is_stopped(),
        }

    def stop(self) -> None:
        self._running.close()

    def list_shares(self) -> wire.Fields:
        return {"sizes": {file.name: file.stat().st_size for file in self._shares.iterdir()}}

    def read_share(self, name: str, offset: int) -> wire.Fields:
        with (self._shares / name).open("rb") as file:
            file.seek(offset)
            return {"payload": file.read(wire.MAX_PAYLOAD_BYTES)}

    def keep(self, folder: str, record: wire.Fields) -> None:
        storage.keep(self._shares, self._party, record, Path(folder))
        self._kept = folder

    def forget(self) -> None:
        """Takes back this run's `keep`, which another host failed to match."""
        if self._kept:
            shutil.rmtree(self._kept)

    def end(self) -> None:
        """Ends the party, and deletes its key, its inputs and the shares that were not kept."""
        self.stop()
        if self._folder.exists():
            shutil.rmtree(self._folder)
