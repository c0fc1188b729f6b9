"""One run on a crew, from the parties' keys to its record."""

import hashlib
import ssl
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from weir.locks import machine_alone
from weir.planning.plan import Run
from weir.planning.scenario import Scenario
from weir.remote.crew import Crew, Seated
from weir.remote.production import Production
from weir.results.store import Record
from weir.runner.events import Result
from weir.runner.judge import failed, judge, unsupported
from weir.runner.party import Party


def perform(
    crew: Crew,
    scenario: Scenario,
    kept_in: Callable[[int], str],
    run: Run,
    folder: Path,
    record: Record,
) -> list[Party]:
    """Completes `record`. A production run leaves each party's shares in `kept_in(party)`."""
    production = None if run.cell.site.collect_shares else Production(run)
    made = production.enlarged if production else run
    with Seated(crew, scenario) as seated:
        record |= _describe(crew, seated.certificates, run.cell.integer("threads"))
        # The first host's hardware, under the name that the record gives to them all.
        names = {name: record["machine"][name] for name in ("id", "hostname")}
        record["machine"] = record["hosts"][0]["machine"] | names
        if lack := seated.lack_of_room(made.cell):
            record |= unsupported(lack, provisional=True)
            return []
        try:
            keys = {party: seated.send_inputs(made.cell, party, folder) for party in crew.sessions}
        except (ValueError, OSError) as problem:
            record |= failed(f"the inputs could not be staged: {problem}")
            return []
        # A party alone waits for others, which may be on this machine and need its lock.
        with nullcontext() if crew.identity else machine_alone():
            attempt = seated.launch(made, keys, output="party-{party}")
        if production:
            production.conclude(seated, attempt, record, kept_in)
        else:
            if not attempt.failure and all(isinstance(p.last, Result) for p in attempt.parties):
                seated.collect(folder)
            # The verifier may take long, and the hosts need not hold the shares meanwhile.
            crew.tell("end")
            record |= judge(run, attempt, folder)
    return attempt.parties


def fingerprint(certificate: str) -> str:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.strip())).hexdigest()


def _describe(crew: Crew, certificates: Sequence[str], threads: int) -> Record:
    abouts = [session.about for session in crew.sessions.values()]
    # Containers and namespaces share a kernel, and so its cores.
    sharing = Counter(about["boot"] for about in abouts)
    return {
        "oversubscribed": any(
            sharing[about["boot"]] * threads > about["machine"]["cores"] for about in abouts
        ),
        "hosts": [
            {
                "party": party,
                "name": session.name,
                "machine": session.about["machine"],
                "certificate_sha256": fingerprint(certificates[party]),
                "shares": None,
            }
            for party, session in crew.sessions.items()
        ],
    }
