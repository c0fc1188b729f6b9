"""A sweep's jobs, as a cluster's nodes do them."""

import tempfile
from dataclasses import replace

import pytest
import yaml
from harness_support import TOY, secret_files, triples

from weir import jobs
from weir.errors import WeirError
from weir.locks import job_in_folder
from weir.planning.plan import make_plan
from weir.settings import Settings
from weir.sweep import Sweep


def write_scenario(file, bits):
    scenario = {"testbed": "local", "repetitions": 2, "backend_paths": [str(TOY)]}
    file.write_text(yaml.safe_dump(scenario | {"experiments": [triples(bits=bits)]}))


@pytest.fixture
def settings(tmp_path):
    write_scenario(tmp_path / "s.yaml", [8, 16])
    return Settings(tmp_path / "s.yaml", tmp_path / "out", keep_shares=True)


def sweep_of(settings):
    return Sweep(make_plan(settings.scenario), settings.out, settings.keep_shares)


def test_a_job_does_its_own_runs_on_the_nodes_disk(settings, tmp_path, monkeypatch):
    node = tmp_path / "node"
    monkeypatch.setattr(tempfile, "tempdir", str(node))
    first, second = jobs.split(sweep_of(settings).batches.values(), 3).values()
    assert [run.repetition for run in (*first, *second)] == [1, 1, 2, 2]
    jobs.write_order(tmp_path / "order", second)
    jobs.do_job(tmp_path / "order", settings)
    assert {run.id for run in sweep_of(settings).pending} == {run.id for run in first}
    assert list(node.iterdir()) == []
    assert {file.parents[1].name for file in secret_files(settings.out)} == {second[0].id}


def test_a_job_refuses_a_changed_plan_and_a_withdrawn_order(settings, tmp_path):
    with pytest.raises(WeirError, match="a later workflow has taken over"):
        jobs.do_job(tmp_path / "order", settings)
    jobs.write_order(tmp_path / "order", sweep_of(settings).pending)
    write_scenario(settings.scenario, [8, 32])
    with pytest.raises(WeirError, match="other runs than were submitted"):
        jobs.do_job(tmp_path / "order", settings)


def test_a_job_that_outlives_its_workflow_keeps_the_next_one_out(settings):
    with job_in_folder(settings.out), pytest.raises(WeirError, match="another workflow"):
        sweep_of(settings).begin()
    sweep_of(settings).begin()


def test_a_folder_that_a_job_script_would_misread_is_refused(settings, tmp_path):
    with pytest.raises(WeirError, match="cannot name a folder"):
        jobs.require_fit_for_cluster(sweep_of(replace(settings, out=tmp_path / "Ann's")))


def test_a_job_has_at_least_one_run():
    with pytest.raises(WeirError, match="runs_per_job: 0 is outside the limits"):
        Settings.read({"runs_per_job": 0})
