"""A production run: no share and no MAC key leaves the host that made it."""

from collections.abc import Callable
from pathlib import Path

from weir.planning.plan import Run
from weir.remote.crew import Seated
from weir.results.store import Record
from weir.runner.judge import judge
from weir.runner.launch import Attempt
from weir.testbeds import BrokenTestbed
from weir.verifier import Verdict


class Production:
    def __init__(self, run: Run) -> None:
        self.enlarged = run

    def conclude(
        self, seated: Seated, attempt: Attempt, record: Record, kept_in: Callable[[int], str]
    ) -> None:
        unchecked = Verdict(
            True, "false", "nothing was checked, since the shares were not collected"
        )
        outcome = record | judge(self.enlarged, attempt, Path(), lambda *_: unchecked)
        if outcome["status"] == "ok":
            _keep(seated, outcome, kept_in)
        record |= outcome


def _keep(seated: Seated, record: Record, kept_in: Callable[[int], str]) -> None:
    """On every host or, as far as they can be reached, on none."""
    record["shares_kept"] = True
    record["hosts"] = [host | {"shares": kept_in(host["party"])} for host in record["hosts"]]
    for figures, host in zip(record["per_party"], record["hosts"], strict=True):
        figures["party"] = host["party"]
    try:
        seated.crew.ask("keep", lambda party: {"folder": kept_in(party), "record": record})
    except BrokenTestbed:
        seated.crew.tell("forget", lambda party: {"folder": kept_in(party)})
        raise
