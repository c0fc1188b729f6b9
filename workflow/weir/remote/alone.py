"""`weir party`: one party of a production run, started by its owner, who trusts no operator."""

import secrets
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from weir.errors import WeirError
from weir.files import write_atomically
from weir.janitor import Janitor
from weir.paths import WORK_FOLDER
from weir.planning.cell import Site
from weir.planning.plan import Plan, Run, make_plan
from weir.planning.sites import fit_channel
from weir.remote.crew import Crew, Identity
from weir.remote.peers import Peers
from weir.remote.performance import fingerprint, perform
from weir.remote.session import open_session
from weir.results.store import Record
from weir.runner.logs import parties_log, shown_reason
from weir.runner.record import blank_record
from weir.runner.tls import make_identity
from weir.testbeds import BrokenTestbed

_CERTIFICATE_DAYS = 3650
# The agent is a child process, which learns of this one's end from its pipe.
_PATIENCE_SECONDS = 24 * 3600


def make_key(party: int, key: Path, certificate: Path) -> str:
    """Returns the certificate's fingerprint."""
    if certificate.exists():
        raise WeirError(
            f"{certificate} exists, but its key {key} does not: "
            "name the key with --key, or delete the certificate to make a new pair"
        )
    key.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=key.parent) as scratch:
        new_certificate, new_key = make_identity(Path(scratch), party, _CERTIFICATE_DAYS)
        write_atomically(certificate, new_certificate.read_bytes())
        new_key.rename(key)
    return fingerprint(certificate.read_text())


def run_alone(
    party: int, peers: Peers, scenario: Path, key: Path, listen: str | None, out: Path | None
) -> tuple[Record, Path]:
    """Returns the record, and the folder that holds it and the shares if its status is `ok`."""
    identity = Identity(key.absolute(), peers.pinned())
    plan = make_plan(scenario)
    run = _only_run(plan, scenario, len(peers.endpoints))
    name = f"party-{party}-{secrets.token_hex(4)}"
    out = out.absolute() if out else plan.default_folder / name
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise WeirError(f"{out} is in use, and no run takes the place of another")
    # Beside `out`, so that the shares move there by a rename.
    home = out.parent / WORK_FOLDER / f"party-{party}"
    record = blank_record(run, plan.scenario.name, None)
    with Janitor(home.with_name(name)) as janitor:
        run.builds[party % len(run.builds)].make(janitor)
        agent = ["-P", "-m", "weir.remote.agent", str(home), "5", str(_PATIENCE_SECONDS)]
        with open_session(f"party-{party}", [sys.executable, *agent], janitor, 60) as session:
            crew = Crew(
                {party: session},
                peers.endpoints,
                lambda build, _: build.party_command(),
                identity,
                listen,
            )
            print(f"Party {party}: {run.cell.describe()}", file=sys.stderr)
            try:
                session.about = session.answer()
                ran = perform(crew, plan.scenario, lambda _: str(out), run, janitor.scratch, record)
            except BrokenTestbed as problem:
                raise WeirError(str(problem)) from None
    print(parties_log(ran, run.cell), end="", file=sys.stderr)
    return record | {"reason": shown_reason(record["reason"], run.cell)}, out


def _only_run(plan: Plan, file: Path, parties: int) -> Run:
    run, *others = (run for run in plan.runs if run.repetition == 1)
    if others:
        raise WeirError(f"{file} has {len(others) + 1} cells, and a party alone runs exactly one")
    site, unfit = fit_channel(Site("hosts", None, "tls", collect_shares=False), run.cell.backends)
    if obstacle := unfit or run.unsupported:
        raise WeirError(obstacle)
    if run.cell.processes != parties:
        raise WeirError(f"{file} runs {run.cell.processes} parties, and there are {parties} peers")
    return replace(run, cell=replace(run.cell, site=site))
