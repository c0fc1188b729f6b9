"""The command line and Snakemake, as processes."""

import csv
import json
import os
import signal
import subprocess
import sys

import pytest
import yaml
from harness_support import TOY, echo, processes_in, secret_files, triples
from waiting import eventually

from weir.paths import ROOT

WEIR = [sys.executable, "-m", "weir"]


@pytest.fixture(autouse=True)
def in_a_users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", f"{ROOT / 'workflow'}:{ROOT / 'analysis'}")


def write_scenario(file, *experiments):
    scenario = {"testbed": "local", "repetitions": 1, "backend_paths": [str(TOY)]}
    file.write_text(yaml.safe_dump(scenario | {"experiments": list(experiments)}))


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=140, **options)


def statuses(out):
    with (out / "runs.csv").open() as table:
        return [row["status"] for row in csv.DictReader(table)]


def test_a_killed_workflow_leaves_nothing_behind_and_resumes(tmp_path):
    scenario, out = tmp_path / "my #1: scenario.yaml", tmp_path / "my {results}"
    write_scenario(
        scenario,
        triples(),
        triples(fault="spin", gate=str(tmp_path / "gate")),
        triples(fault="crash"),
    )
    command = [*WEIR, "run", scenario.name, "--out", out.name]

    with subprocess.Popen(command, start_new_session=True) as workflow:
        try:
            eventually(lambda: list(out.glob("runs/*/run.json")))
            eventually(lambda: any(file.match("party-1/c.npy") for file in secret_files(out)))
            second = call(*command)
        finally:
            os.killpg(workflow.pid, signal.SIGKILL)
    assert second.returncode == 2
    assert "another workflow is writing" in second.stderr
    eventually(lambda: not processes_in(out) and not secret_files(out))
    (finished,) = out.glob("runs/*/run.json")
    before = finished.read_bytes()

    (tmp_path / "gate").touch()
    resumed = call(*command)
    assert resumed.returncode == 1, resumed.stderr
    assert statuses(out) == ["ok", "ok", "failed"]
    assert "Job stats" not in resumed.stderr
    assert finished.read_bytes() == before
    assert f"Report: {out / 'report.html'}" in resumed.stdout
    assert sorted(file.name for file in tmp_path.iterdir()) == ["gate", scenario.name, out.name]


def test_bare_snakemake_needs_no_installation_and_redoes_nothing(run_toy, tmp_path, monkeypatch):
    out = tmp_path / "out"
    (run,) = run_toy(echo(), out=out)
    (out / "report.html").write_text("<html>an earlier call's</html>")
    monkeypatch.delenv("PYTHONPATH")
    config = f"scenario={tmp_path / 'scenario.yaml'}", f"out={out}"
    done = call(sys.executable, "-m", "snakemake", "--config", *config, cwd=ROOT)
    assert (done.returncode, "Nothing to be done" in done.stderr) == (0, True), done.stderr
    assert "an earlier call's" in (out / "report.html").read_text()
    assert json.loads((run.folder / "run.json").read_text()) == run.record


def test_bare_snakemake_fails_when_a_run_does_but_reports_first(tmp_path):
    write_scenario(tmp_path / "s.yaml", triples(fault="crash"))
    config = f"scenario={tmp_path / 's.yaml'}", f"out={tmp_path / 'out'}"
    done = call(sys.executable, "-m", "snakemake", "--config", *config, cwd=ROOT)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert "party 1 crashed" in (tmp_path / "out" / "report.html").read_text()


def test_check_prints_the_plan_or_the_mistake_and_writes_nothing(tmp_path):
    write_scenario(tmp_path / "s.yaml", triples(bits=[8, 16]))
    heading, *table, _, total, room = call(*WEIR, "check", "s.yaml").stdout.splitlines()
    assert heading.startswith("toy-triples: backend=toy network=local parties=2 count=100 ")
    assert [line.strip() for line in table if line[:4] != "    "] == ["bits", "8", "16"]
    assert "2 cells x 1 repetition = 2 runs" in total
    assert room == "At a time: about 16.0 MiB of memory and 4.7 KiB of disk"
    write_scenario(tmp_path / "s.yaml", triples(bits=65))
    refused = call(*WEIR, "check", "s.yaml")
    assert refused.returncode == 2
    assert "the nearest is 64" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["s.yaml"]
