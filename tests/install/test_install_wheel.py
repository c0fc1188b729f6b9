"""The wheel, unpacked as an installer would, and used from an empty folder."""

import os
import subprocess
import sys
import zipfile

import pytest
import yaml

from weir.paths import ROOT

BUILDS = """
from weir.builds import Build
from weir.registry.backends import find_backends, load_tool
from weir.testbeds import DELAY_LINE_FOLDER
print([Build.of(b).id for b in (*find_backends().values(), load_tool(DELAY_LINE_FOLDER))])
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    builders = pytest.importorskip("hatchling.builders.wheel")
    folder = tmp_path_factory.mktemp("site")
    (wheel,) = builders.WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def python(path, *arguments, cwd=None):
    environment = os.environ | {"PYTHONPATH": str(path)}
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.check_output(command, env=environment, cwd=cwd, text=True)


def test_it_has_every_file_that_a_run_may_read(site):
    installed = site / "weir_mpc"
    assert python(site, "-c", "from weir.paths import ROOT; print(ROOT)") == f"{installed}\n"
    for folder in ("analysis", "ansible", "examples", "results/reference", "scenarios", "workflow"):
        for file in (ROOT / folder).rglob("*.*"):
            parts = file.relative_to(ROOT).parts
            if not any(part.startswith((".", "__pycache__")) for part in parts):
                copy = (
                    site.joinpath(*parts[1:]) if parts[1] == "weir" else installed.joinpath(*parts)
                )
                assert copy.exists(), file


def test_it_builds_what_the_checkout_builds(site):
    checkout = f"{ROOT / 'workflow'}:{ROOT / 'analysis'}"
    assert python(site, "-c", BUILDS) == python(checkout, "-c", BUILDS)


def test_it_runs_and_reports_in_an_empty_folder(site, tmp_path):
    (scripts,) = site.glob("weir_mpc-*.dist-info/entry_points.txt")
    assert "weir = weir.cli:main" in scripts.read_text()
    example = site / "weir_mpc" / "examples" / "python-backend"
    settings = {"testbed": "local", "repetitions": 1, "backend_paths": [str(example)]}
    scenario = site / "scenario.yaml"
    experiment = {"protocol": "triple-dealer", "count": 1000}
    scenario.write_text(yaml.safe_dump(settings | {"experiments": [experiment]}))
    printed = python(site, "-c", "from weir.cli import main; main()", "run", scenario, cwd=tmp_path)
    (report,) = tmp_path.glob("results/*/report.html")
    assert f"Report: {report}" in printed
