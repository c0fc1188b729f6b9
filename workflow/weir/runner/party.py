"""One party's process, as the harness sees it."""

import signal
import time
from typing import Protocol

from weir.runner.events import Error, Result, Started, Unsupported, parse_event

MAX_EVENT_BYTES = 64 << 20
KEPT_LOG_BYTES = 64 << 10


class Vitals(Protocol):
    def cpu_seconds(self) -> float: ...
    def is_stopped(self) -> bool: ...


class Party:
    def __init__(self, index: int, process: Vitals) -> None:
        self.index = index
        self.process = process
        self.phases: list[str] = []
        self.last: Result | Unsupported | Error | None = None
        self.breach: str | None = None  # of the contract, as the rest of "party 1 ..."
        self.status: int | None = None  # negative for a signal
        self.failed_at: float | None = None
        self.log = b""
        self._unfinished_line = bytearray()

    @property
    def error(self) -> Error | None:
        return self.last if isinstance(self.last, Error) else None

    @property
    def symptom(self) -> str | None:
        return self.error.symptom if self.error else None

    @property
    def is_silent(self) -> bool:
        """Still running, with nothing to say for itself."""
        return self.status is None and self.failed_at is None

    def take_events(self, chunk: bytes) -> None:
        if self.breach:
            return
        self._unfinished_line += chunk
        if b"\n" in chunk:
            *lines, self._unfinished_line = self._unfinished_line.split(b"\n")
            for line in lines:
                if line.strip() and not self.breach:
                    self._take_event(bytes(line))
        if len(self._unfinished_line) > MAX_EVENT_BYTES:
            self._fail(f"printed a line of more than {MAX_EVENT_BYTES >> 20} MiB")

    def take_log(self, chunk: bytes) -> None:
        self.log = (self.log + chunk)[-KEPT_LOG_BYTES:]

    def take_exit(self, status: int) -> None:
        self.status = status
        self.take_events(b"\n")
        if self.failed_at is not None:
            return
        if self.status < 0:
            self._fail(f"crashed{self.when()}: {signal.strsignal(-self.status)}")
        elif self.status > 0:
            self._fail(f"crashed{self.when()} with exit status {self.status}")
        elif self.last is None:
            self._fail("ended without a 'result' event")

    def take_loss(self, cause: str) -> None:
        """Its host is gone, which counts as a kill: whatever the others report follows from it."""
        self.status, self.last = -signal.SIGKILL, None
        self._fail(f"was lost{self.when()}: {cause}")

    def when(self) -> str:
        return f" in the {self.phases[-1]} phase" if self.phases else ""

    def cpu_seconds(self) -> float:
        return self.process.cpu_seconds()

    def is_stopped(self) -> bool:
        return self.process.is_stopped()

    def _take_event(self, line: bytes) -> None:
        try:
            event = parse_event(line)
        except ValueError as problem:
            self._fail(str(problem))
            return
        if self.last is not None:
            self._fail(f"printed an event after its '{self.last.event}'")
        elif isinstance(event, Started):
            self.phases = [*(phase for phase in self.phases if phase != event.phase), event.phase]
        else:
            self.last = event
            if not isinstance(event, Result):
                self.failed_at = time.monotonic()

    def _fail(self, breach: str) -> None:
        self.breach = breach
        self.failed_at = self.failed_at or time.monotonic()
