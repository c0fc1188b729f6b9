"""Naming the party at fault.

One fault soon fails every party: its peers time out or lose their connections, and then theirs do.
Those are symptoms. The cause is a party that broke by itself, was caught, or never spoke.
"""

from collections import Counter
from collections.abc import Sequence

from weir.runner.party import Party


def explain_failure(parties: Sequence[Party]) -> str:
    """Why a run failed in which at least one party crashed or reported an error."""
    # A party may drop its connections before it reports, so its victims' reports can come first.
    failed = sorted(
        (party for party in parties if party.failed_at is not None),
        key=lambda party: (not _was_killed(party), party.symptom == "disconnect", party.failed_at),
    )
    first = failed[0]
    accused = _accused(first, parties)
    if accused is None:
        return _own_fault(first)
    if first.symptom == "timeout":
        if any(party.is_silent for party in parties):
            return explain_hang(parties, "the others gave up waiting")
        # All gave up, as when a link is cut. The party that most were waiting for is behind it.
        waiting = [party for party in failed if party.symptom == "timeout"]
        awaited = Counter(_accused(party, parties) for party in waiting)
        first = max(waiting, key=lambda party: awaited[_accused(party, parties)])
    return _accusation(first, parties)


def explain_hang(parties: Sequence[Party], sign: str) -> str:
    """Names the parties that hang, as narrowly as the evidence allows."""
    silent = [party for party in parties if party.is_silent]
    fewest_phases = min(len(party.phases) for party in silent)
    accused = [_accused(party, parties) for party in parties]
    suspects = (
        [party for party in silent if party.is_stopped()]
        or [party for party in silent if party in accused]
        or [party for party in silent if len(party.phases) == fewest_phases]
    )
    names = " or ".join(f"party {party.index}" for party in suspects)
    return f"{names} hung{suspects[0].when()}: {sign}"


def _accusation(witness: Party, parties: Sequence[Party]) -> str:
    accused = _accused(witness, parties)
    if accused is None or witness.error is None:
        return _own_fault(witness)
    reason = witness.error.reason
    if accused.breach:
        return f"{_own_fault(accused)} ({reason})"
    if reason.startswith(f"party {accused.index} "):
        return reason
    return f"party {accused.index} is at fault: {reason}"


def _accused(party: Party, parties: Sequence[Party]) -> Party | None:
    blame = party.error.blame if party.error and not party.breach else None
    return next((other for other in parties if other.index == blame and other is not party), None)


def _was_killed(party: Party) -> bool:
    return party.last is None and party.status is not None and party.status < 0


def _own_fault(party: Party) -> str:
    if party.breach or party.last is None or party.last.event == "result":
        return f"party {party.index} {party.breach}"
    return f"party {party.index} stopped{party.when()}: {party.last.reason}"
