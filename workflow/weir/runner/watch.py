"""Watching a run's parties until they finish, fail or hang."""

import os
import selectors
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from weir.runner.blame import explain_failure, explain_hang
from weir.runner.party import Party

# After one party fails, the others get this long to tell what they saw.
GRACE_SECONDS = 1.0
_PIPE_BYTES = 1 << 20


def watch(
    parties: Sequence[Party], timeout: float, deadline: float, traffic: Callable[[], int | None]
) -> str | None:
    """Returns why the run failed, or None once every party has left a result."""
    with _Listener(parties) as listener:
        started = last_progress = sampled = time.monotonic()
        activity: object = None
        while any(party.status is None for party in parties) and not _failures(parties):
            # Rarely, since each look costs the parties some CPU time.
            interval = min(timeout / 4, deadline / 4, 5.0)
            listener.listen(interval)
            now = time.monotonic()
            if now - sampled < interval or _failures(parties):
                continue
            sampled = now
            latest = [party.cpu_seconds() for party in parties], traffic()
            # The peers of a stopped party may poll for it, which looks like work.
            if latest != activity and not any(party.is_stopped() for party in parties):
                activity, last_progress = latest, now
            # Parties that time out by themselves know more, so they go first.
            if now - last_progress > timeout + GRACE_SECONDS:
                return explain_hang(parties, f"no progress for {timeout:g} s")
            if now - started > deadline:
                return explain_hang(parties, f"the run passed its deadline of {deadline:g} s")
        if not _failures(parties):
            return None
        if any(party.symptom == "timeout" for party in parties):
            # Whoever else is only waiting will give up too, which leaves the one that hangs.
            listener.listen_while(lambda: sum(party.is_silent for party in parties) > 1, timeout)
        listener.listen_while(lambda: any(p.status is None for p in parties), GRACE_SECONDS)
        return explain_failure(parties)


def _failures(parties: Sequence[Party]) -> bool:
    return any(party.failed_at is not None for party in parties)


class _Listener(ExitStack):
    """Hands each party its output and its exit, as they come."""

    def __init__(self, parties: Sequence[Party]) -> None:
        super().__init__()
        self._selector = self.enter_context(selectors.DefaultSelector())
        for party in parties:
            readers = []
            process = party.process
            for pipe, take in (process.stdout, party.take_events), (process.stderr, party.take_log):
                assert pipe is not None
                os.set_blocking(pipe.fileno(), False)
                readers.append(partial(self._read, pipe.fileno(), take))
                self._selector.register(pipe, selectors.EVENT_READ, readers[-1])
            handle = os.pidfd_open(process.pid)
            self.callback(os.close, handle)
            on_exit = partial(self._exited, handle, party, readers)
            self._selector.register(handle, selectors.EVENT_READ, on_exit)

    def listen(self, seconds: float) -> None:
        for ready, _ in self._selector.select(seconds):
            ready.data()

    def listen_while(self, condition: Callable[[], bool], seconds: float) -> None:
        end = time.monotonic() + seconds
        while condition() and (left := end - time.monotonic()) > 0:
            self.listen(left)

    def _read(self, pipe: int, take: Callable[[bytes], None]) -> None:
        with suppress(BlockingIOError):
            if chunk := os.read(pipe, _PIPE_BYTES):
                take(chunk)
            elif pipe in self._selector.get_map():
                self._selector.unregister(pipe)

    def _exited(self, handle: int, party: Party, readers: Sequence[Callable[[], None]]) -> None:
        self._selector.unregister(handle)
        for read in readers:
            read()
        party.take_exit()
