import os
import shutil

import pytest
import yaml
from harness_support import TOY, echo, triples

from weir.errors import WeirError
from weir.registry.backends import load_backend

COMPILE = 'echo built >> "$0"; cp party.py "{target}/party.py"'


@pytest.fixture
def compiled(tmp_path):
    """Makes a copy of the toy backend that needs a build, and counts its builds."""

    def make(name, script=COMPILE, **build):
        folder = shutil.copytree(TOY, tmp_path / "back ends" / name)
        manifest = yaml.safe_load((folder / "backend.yaml").read_text()) | {
            "name": name,
            "build": {
                "command": ["sh", "-c", script, str(tmp_path / "builds.txt")],
                "keep": ["party.py"],
            }
            | build,
            "command": ["{python}", "-IS", "{build}/party.py"],
        }
        (folder / "backend.yaml").write_text(yaml.safe_dump(manifest))
        return folder

    return make


def builds(tmp_path):
    return len((tmp_path / "builds.txt").read_text().splitlines())


def test_a_changed_backend_reruns_only_its_own_cells(compiled, run_scenario, tmp_path):
    def run():
        experiment = echo(backend=["one", "two"])
        return run_scenario(experiment, backend_paths="back ends", out=tmp_path / "out")

    compiled("one")
    source = compiled("two") / "party.py"
    one, two = run()
    assert (one.row["status"], two.row["status"], builds(tmp_path)) == ("ok", "ok", 2)

    os.utime(source, (0, 0))
    assert [again.record for again in run()] == [one.record, two.record]

    source.write_text(source.read_text() + "# changed\n")
    same, new = run()
    assert (same.record, builds(tmp_path)) == (one.record, 3)
    assert new.row["run_id"] != two.row["run_id"]
    assert (two.folder / "run.json").exists()


def test_a_moved_backend_is_not_built_again(compiled, run_scenario, tmp_path):
    (first,) = run_scenario(echo(), backend_paths=[folder := compiled("one")])
    (second,) = run_scenario(echo(), backend_paths=[folder.rename(tmp_path / "elsewhere")])
    assert (second.row["status"], builds(tmp_path)) == ("ok", 1)
    assert first.row["run_id"] == second.row["run_id"]


def test_parties_of_different_backends_run_together(compiled, run_scenario):
    compiled("one")
    source = compiled("two") / "party.py"
    source.write_text(source.read_text().replace('"rounds": me + 1', '"rounds": 77'))
    (run,) = run_scenario(triples(backend="one + two", parties=3), backend_paths="back ends")
    assert (run.row["backend"], run.row["verified"]) == ("one+two", "true")
    seen = [(party["backend"], party["rounds"]) for party in run.record["per_party"]]
    assert seen == [("one", 1), ("two", 77), ("one", 3)]


def test_missing_tools_and_broken_builds_spoil_only_their_own_rows(
    compiled, run_scenario, monkeypatch, capfd
):
    def run():
        experiment = echo(backend=["no-tool", "no-library", "broken", "good"])
        return [run.row for run in run_scenario(experiment, backend_paths="back ends")]

    compiled("no-tool", programs={"no-such-compiler": "the package no-such"})
    compiled("no-library", environment={"TOY_ROOT": "install Toy, and point to it"})
    compiled("broken", "echo a syntax error; exit 1")
    compiled("good")
    rows = run()
    assert [row["status"] for row in rows] == ["unsupported", "unsupported", "failed", "ok"]
    assert "install the package no-such" in rows[0]["reason"]
    assert "TOY_ROOT is not set: install Toy" in rows[1]["reason"]
    assert "did not build" in rows[2]["reason"]
    assert "a syntax error" in capfd.readouterr().err

    monkeypatch.setenv("TOY_ROOT", "/opt/toy")
    assert run()[1]["status"] == "ok"


def test_a_build_of_sources_that_changed_meanwhile_is_not_kept(compiled, run_scenario, capfd):
    compiled("one", f"echo '# edit' >> party.py; {COMPILE}")
    (run,) = run_scenario(echo(), backend_paths="back ends")
    assert run.row["status"] == "failed"
    assert "changed during its build" in capfd.readouterr().err


def test_a_backend_without_tls_says_so_in_its_rows(run_scenario, tmp_path):
    file = shutil.copytree(TOY, tmp_path / "plain") / "backend.yaml"
    file.write_text(file.read_text() + "channels: [plain]\n")
    (run,) = run_scenario(echo(), backend_paths="plain")
    assert (run.row["status"], run.row["channel"]) == ("ok", "plain")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("contract: 1", "contract: 2", ":1: contract"),
        ("    task: triples\n", "", ":6: protocols.toy-triples.task: is missing"),
        ("dealer: true", "deeler: true", ":10: .*did you mean 'dealer'"),
        ("culprit:", "status:", "no key may be called 'status'"),
        ("when: {preset: paper}", "when: {mode: x}", "'mode', which is not among 'keys'"),
        ("default: default,", "default: best,", "'best' is not among 'choices'"),
    ],
)
def test_a_mistake_in_a_backend_file_is_named(tmp_path, old, new, message):
    (tmp_path / "backend.yaml").write_text((TOY / "backend.yaml").read_text().replace(old, new))
    with pytest.raises(WeirError, match=message):
        load_backend(tmp_path)
