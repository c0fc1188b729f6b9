"""Naming the party at fault.

One fault soon fails every party: its peers time out or lose their connections, and then theirs do.
Those are symptoms. The cause is a party that broke by itself, was caught, or never spoke.
"""

from collections.abc import Sequence

from weir.runner.party import Party


def explain_failure(parties: Sequence[Party]) -> str:
    """Why a run failed in which at least one party crashed or reported an error."""
    failed = sorted(
        (party for party in parties if party.failed_at is not None),
        key=lambda party: (not _was_killed(party), party.failed_at),
    )
    silent = [party for party in parties if party.is_silent]
    causes = [party for party in failed if not (party.error and party.error.symptom)]
    timed_out = [party for party in failed if party.error and party.error.symptom == "timeout"]
    # A party drops its connections before it reports, so the first report may be a symptom.
    first = next((party for party in failed if party in causes or party in timed_out), failed[0])
    if _accused(first, parties) is None:
        return _own_fault(first)
    if silent and (first in timed_out or any(party.is_stopped() for party in silent)):
        return explain_hang(parties, "the others gave up waiting")

    witness = next((party for party in failed if _accused(party, parties) in silent), first)
    if first.error and first in causes and any(p.error and p.error.symptom for p in failed):
        witness = first
    accused = _accused(witness, parties)
    assert accused is not None and witness.error is not None
    if accused in causes and _accused(accused, parties) is None and witness.error.symptom:
        return _own_fault(accused)
    if accused.breach:
        return f"{_own_fault(accused)} ({witness.error.reason})"
    if witness.error.reason.startswith(f"party {accused.index} "):
        return witness.error.reason
    return f"party {accused.index} is at fault: {witness.error.reason}"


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


def _accused(party: Party, parties: Sequence[Party]) -> Party | None:
    blame = party.error.blame if party.error and not party.breach else None
    return (
        None if blame is None or blame == party.index or blame >= len(parties) else parties[blame]
    )


def _was_killed(party: Party) -> bool:
    return party.last is None and party.status is not None and party.status < 0


def _own_fault(party: Party) -> str:
    if party.breach or party.last is None or party.last.event == "result":
        return f"party {party.index} {party.breach}"
    return f"party {party.index} stopped{party.when()}: {party.last.reason}"
