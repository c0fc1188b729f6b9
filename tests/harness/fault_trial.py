"""One seeded fault at a random moment of a sweep, and what must hold after it.

As a program, `fault_trial.py SEED FOLDER` does the trial on a small disk that it mounts.
"""

import csv
import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import yaml
from faults import FAULTS, ON_TESTBEDS
from harness_support import TOY, processes_in, secret_files, triples
from waiting import eventually

from weir.errors import exiting_on_error
from weir.planning.plan import make_plan
from weir.sweep import Sweep
from weir.verifier import Claim, verify

RUNS = 3
# Every fault meets each in turn: the backend, the testbed, and whether through `weir run`.
SETTINGS = [
    ("toy", "local", False),
    ("rust", "emulated", False),
    ("rust", "local", False),
    ("toy", "emulated", False),
    ("rust", "emulated", True),
    ("rust", "local", False),
    ("rust", "emulated", False),
]
NATIVE_CELLS = [
    {"protocol": "triple-ot", "count": 400, "parties": 3},
    {"protocol": "triple-rlwe", "count": 1000, "threads": 2},
    {"protocol": "spdz2k", "count": 30},
    {"protocol": "ole-sk", "count": 1000},
    {"protocol": "bmr", "circuit": "and:1000", "parties": 3},
    {"protocol": "online", "preprocessing": "triple-ot", "count": 300},
]
NETWORK = {"bandwidth": "50 Mbit/s", "rtt": "20 ms"}


class Trial:
    PATIENCE = 120

    def __init__(self, seed, folder):
        self.rng = random.Random(seed)
        turn, index = divmod(seed, len(FAULTS))
        self.fault = FAULTS[index]
        self.backend, self.testbed, self.is_command = SETTINGS[turn % len(SETTINGS)]
        self.is_emulated = self.testbed == "emulated"
        self.cell = triples() if self.backend == "toy" else self.rng.choice(NATIVE_CELLS)
        self.keep_shares = self.rng.random() < 0.3
        self.timeout = 0.3 if (self.backend, self.testbed) == ("toy", "local") else 1.5
        self.scenario, self.out = folder / "s.yaml", folder / "disk" / "out"
        self.damaged = None

    def __str__(self):
        return f"{self.fault.__name__}-{self.backend}-{self.testbed}" + "-command" * self.is_command

    def run(self):
        self.write_scenario(self.timeout)
        sweep = Sweep(make_plan(self.scenario), self.out)
        for name in sweep.builds:
            sweep.build(name)
        self.inject()
        finished = self.check_what_is_left()
        self.check_a_rerun(finished)

    def write_scenario(self, timeout):
        cell = self.cell | ({"network": NETWORK} if self.is_emulated else {})
        settings = {"testbed": self.testbed, "repetitions": RUNS, "timeout": f"{timeout} s"}
        settings |= {"backend_paths": [str(TOY)], "experiments": [cell]}
        self.scenario.write_text(yaml.safe_dump(settings))

    def start(self):
        def directly():
            with exiting_on_error(), suppress(KeyboardInterrupt):
                sweep = Sweep(make_plan(self.scenario), self.out, self.keep_shares)
                sweep.begin()
                sweep.run_directly()

        def by_command():
            options = ["--out", self.out, *["--keep-shares"] * self.keep_shares]
            command = [sys.executable, "-m", "weir", "run", self.scenario, *options]
            os.execve(command[0], command, os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})

        work = by_command if self.is_command else directly
        workflow = multiprocessing.get_context("fork").Process(target=work)
        workflow.start()
        return workflow

    def family(self):
        """A namespace lasts as long as one of these does, so each is remembered."""
        with suppress(psutil.NoSuchProcess):
            self.seen.update(children := self.process.children(recursive=True))
            return children
        return []

    def is_party(self, process):
        return Path(process.cwd()).name == "parties"

    def parties(self):
        """Before its exec, a child is still part of the workflow, which waits for that call."""
        own = self.process.cmdline()
        return [it for it in self.family() if self.is_party(it) and it.cmdline() not in (own, [])]

    def inject(self):
        """Mostly while parties run, but also while the network rises or the report is written."""
        self.workflow, self.seen = self.start(), set()
        self.process = psutil.Process(self.workflow.pid)
        moments = [(lambda: processes_in(self.out), 1 if self.is_emulated else 0.15)] * 3
        moments += [(lambda: len(self.family()) > 1, 2)] * self.is_emulated
        moments += [((self.out / "runs.csv").exists, 3)] * (
            self.is_command and self.fault not in ON_TESTBEDS
        )
        has_come, longest_delay = self.rng.choice(moments)
        try:
            eventually(lambda: has_come() or not self.workflow.is_alive(), self.PATIENCE)
            time.sleep(self.rng.uniform(0, longest_delay))
            self.family()
            self.fault(self)
            eventually(lambda: not self.family() and not self.workflow.is_alive(), self.PATIENCE)
        finally:
            self.workflow.kill()

    def check_what_is_left(self):
        """Returns the finished runs."""
        eventually(lambda: not any(map(_is_alive, self.seen)) and not processes_in(self.out))
        eventually(lambda: not secret_files(self.out / ".weir"))
        assert self.keep_shares or not secret_files(self.out)

        if (table := self.out / "runs.csv").exists() and table != self.damaged:
            header, *rows = csv.reader(table.read_text().splitlines())
            assert [len(row) for row in rows] == [len(header)] * RUNS
        files = [file for file in self.out.glob("runs/*/run.json") if file != self.damaged]
        records = [json.loads(file.read_text()) for file in files]
        for file, record in zip(files, records, strict=True):
            if record["status"] == "ok":
                assert record["verified"] is True
                assert not self.keep_shares or _has_right_shares(file.parent, record)
            else:
                assert record["reason"] and not secret_files(file.parent)
                assert record["offline_seconds"] is None and record["online_seconds"] is None
        print(self, dict(Counter(record["reason"] or "ok" for record in records)))
        return [record for record in records if record["status"] == "ok"]

    def check_a_rerun(self, finished):
        self.write_scenario(timeout=30)
        # A busy machine may miss a link check, which the next call tries again.
        for _ in range(3):
            if self.is_command:
                (rerun := self.start()).join()
                assert rerun.exitcode == 0
            sweep = Sweep(make_plan(self.scenario), self.out, self.keep_shares)
            assert not self.is_command or sweep.is_complete() or sweep.pending
            completed = sweep.run_directly()
            if not any(record["provisional"] for record in completed):
                break
        assert [row["status"] for row in sweep.store.rows()] == ["ok"] * RUNS
        assert all(record in completed for record in finished)


def _has_right_shares(folder, record):
    moduli = (record[name] and int(record[name]) for name in ("modulus", "mac_modulus"))
    claim = Claim(record["keys"], record["produced"], *moduli, record["outputs"])
    folders = [folder / f"party-{party}" for party in range(record["parties"])]
    return verify(record["output"], folders, claim).passed


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    trial = Trial(int(sys.argv[1]), Path(sys.argv[2]))
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "disk", trial.out.parent], check=True)
    trial.run()
