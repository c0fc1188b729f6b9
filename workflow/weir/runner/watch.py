"""Watching a run's parties until they finish, fail or hang."""

import time
from collections.abc import Callable, Sequence

from weir.runner.blame import explain_failure, explain_hang
from weir.runner.party import Party

# After one party fails, the others get this long to tell what they saw.
GRACE_SECONDS = 1.0


def watch(
    parties: Sequence[Party],
    listen: Callable[[float], None],
    timeout: float,
    deadline: float,
    traffic: Callable[[], int | None],
) -> str | None:
    """Returns why the run failed, or None once every party has left a result.

    `listen` waits at most so many seconds for news, and hands it to the parties.
    """

    def listen_while(condition: Callable[[], bool], seconds: float) -> None:
        end = time.monotonic() + seconds
        while condition() and (left := end - time.monotonic()) > 0:
            listen(left)

    started = last_progress = sampled = time.monotonic()
    activity: object = None
    while any(party.status is None for party in parties) and not _failures(parties):
        # Rarely, since each look costs the parties some CPU time.
        interval = min(timeout / 4, deadline / 4, 5.0)
        listen(interval)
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
        listen_while(lambda: sum(party.is_silent for party in parties) > 1, timeout)
    listen_while(lambda: any(p.status is None for p in parties), GRACE_SECONDS)
    return explain_failure(parties)


def _failures(parties: Sequence[Party]) -> bool:
    return any(party.failed_at is not None for party in parties)
