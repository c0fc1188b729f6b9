"""A production run: no share and no MAC key leaves the host that made it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from weir.planning.plan import Run
from weir.remote.crew import Seated
from weir.results.store import Record
from weir.runner.events import Result, Unsupported
from weir.runner.judge import judge
from weir.runner.launch import Attempt
from weir.runner.record import disagreement
from weir.runner.spending import stored_tuples
from weir.testbeds import BrokenTestbed
from weir.verifier import Verdict

SAMPLE = "sample"
SAMPLE_ROWS = 1024
# The keys that say how many tuples to make.
_AMOUNTS = ("count", "input_masks")


class Production:
    def __init__(self, run: Run) -> None:
        cell = run.cell
        self._is_sampled = all(cell.declared.output in it.manifest.samples for it in cell.backends)
        amounts = [name for name in _AMOUNTS if self._is_sampled and cell.values.get(name)]
        values = cell.values | {name: cell.integer(name) + SAMPLE_ROWS for name in amounts}
        # The run with enough more of everything that the sample leaves what was asked for.
        self.enlarged = replace(run, cell=replace(cell, values=values))

    def conclude(
        self, seated: Seated, attempt: Attempt, record: Record, kept_in: Callable[[int], str]
    ) -> None:
        """Completes `record`, and has the hosts keep their shares if it says `ok`."""
        unchecked = Verdict(True, "false", "this output has no sample, and was not collected")
        outcome = judge(self.enlarged, attempt, Path(), lambda *_: unchecked)
        if outcome["status"] == "ok" and self._is_sampled:
            outcome = self._sampled(seated, outcome)
        if outcome["status"] == "ok":
            outcome = _kept(seated, record | outcome, kept_in)
        record |= outcome

    def _sampled(self, seated: Seated, made: Record) -> Record:
        cell = self.enlarged.cell
        if made["produced"] < cell.integer("count"):
            return _wrong(f"produced {made['produced']} items, and not {cell.integer('count')}")
        keys = {
            party: {
                "bits": cell.integer("bits"),
                "count": SAMPLE_ROWS,
                "preprocessing": stored_tuples(made, seat["shares"], SAMPLE),
            }
            for party, seat in seated.seats.items()
        }
        sampling = replace(self.enlarged, cell=replace(cell, protocol=SAMPLE))
        attempt = seated.launch(sampling, keys, output=SAMPLE)
        endings = [party.last for party in attempt.parties]
        results: Sequence[Result] = [ending for ending in endings if isinstance(ending, Result)]
        refusals = (ending.reason for ending in endings if isinstance(ending, Unsupported))
        if failure := next(refusals, None) or attempt.failure or disagreement(results):
            return _wrong(failure)
        sampled = {"tuples": results[0].produced, "name": "".join(results[0].outputs)}
        return made | {"verified": "sampled", "reason": "", "sampled": sampled}


def _wrong(cause: str) -> Record:
    return {"status": "failed", "reason": f"the sample failed: {cause}"}


def _kept(seated: Seated, record: Record, kept_in: Callable[[int], str]) -> Record:
    """On every host or, as far as they can be reached, on none."""
    hosts = [host | {"shares": kept_in(host["party"])} for host in record["hosts"]]
    per_party = [
        figures | {"party": host["party"]}
        for figures, host in zip(record["per_party"], hosts, strict=True)
    ]
    kept = record | {"shares_kept": True, "hosts": hosts, "per_party": per_party}
    try:
        seated.crew.ask("keep", lambda party: {"folder": kept_in(party), "record": kept})
    except BrokenTestbed:
        seated.crew.tell("forget")
        raise
    return kept
