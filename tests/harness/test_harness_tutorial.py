import shutil

from typer.testing import CliRunner

from weir.cli import app
from weir.paths import ROOT

EXAMPLE = ROOT / "examples" / "python-backend"


def check(folder):
    return CliRunner().invoke(app, ["check", "--backend", str(folder)])


def test_the_tutorials_backend_makes_right_triples(run_scenario):
    experiment = {"protocol": "triple-dealer", "parties": 3, "bits": [7, 64], "count": 5000}
    runs = run_scenario(experiment, backend_paths=[EXAMPLE])
    assert [(run.row["verified"], run.row["channel"]) for run in runs] == [("true", "tls")] * 2
    assert runs[0].row["offline_bytes"] == str(2 * 3 * 8 * 5000)


def test_check_tells_an_author_what_is_missing(tmp_path):
    passed = check(EXAMPLE)
    assert (passed.exit_code, "triple-dealer: ok, verified" in passed.stdout) == (0, True)
    assert "will have no peak_rss_bytes" in passed.stdout

    folder = shutil.copytree(EXAMPLE, tmp_path / "mine")
    party, manifest = folder / "party.py", folder / "backend.yaml"
    party.write_text(party.read_text().replace('"abc"', '"abd"'))
    failed = check(folder)
    assert (failed.exit_code, "wrong output" in failed.stdout) == (1, True)

    manifest.write_text(manifest.read_text().replace("output: triples", "output: tripels"))
    assert "did you mean 'triples'" in check(folder).stdout
