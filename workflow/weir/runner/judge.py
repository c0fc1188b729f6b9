"""Deciding a run's status from what its parties left."""

from collections.abc import Callable, Sequence
from pathlib import Path

from weir.locks import machine_shared
from weir.planning.plan import Run
from weir.results.store import Record
from weir.runner.events import Result, Unsupported
from weir.runner.launch import Attempt, share_folder
from weir.runner.record import disagreement, figures
from weir.verifier import Claim, Verdict, verify

Verifier = Callable[[str, Sequence[Path], Claim], Verdict]


def failed(reason: str) -> Record:
    return {"status": "failed", "reason": reason}


def unsupported(reason: str, provisional: bool = False) -> Record:
    """A provisional verdict is the machine's at that moment, so the next call tries again."""
    return {"status": "unsupported", "reason": reason, "provisional": provisional}


def judge(run: Run, attempt: Attempt, folder: Path, verifier: Verifier | None = None) -> Record:
    """The status, and the figures if the verifier has passed the output."""
    endings = [party.last for party in attempt.parties]
    for ending in endings:
        if isinstance(ending, Unsupported):
            return unsupported(ending.reason)
    results = [ending for ending in endings if isinstance(ending, Result)]
    if failure := attempt.failure or disagreement(results):
        return failed(failure)
    measured = figures(run, results)
    claim = Claim(
        keys=run.cell.values,
        produced=measured["produced"],
        modulus=measured["modulus"] and int(measured["modulus"]),
        mac_modulus=measured["mac_modulus"] and int(measured["mac_modulus"]),
        outputs=measured["outputs"],
    )
    folders = [share_folder(folder, party) for party in range(run.cell.integer("parties"))]
    try:
        with machine_shared():
            verdict = (verifier or verify)(run.cell.declared.output, folders, claim)
    except Exception as problem:  # one run's odd output must not end the sweep
        return failed(f"the verifier broke down: {type(problem).__name__}: {problem}")
    if not verdict.passed:
        return failed(f"wrong output: {verdict.reason}")
    verified = {"true": True, "false": False}.get(verdict.verified, verdict.verified)
    return measured | {
        "status": "ok",
        "reason": verdict.reason,
        "verified": verified,
        "wire_bytes": attempt.wire_bytes,
    }
