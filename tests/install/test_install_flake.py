"""flake.nix, as far as it can be evaluated without nixpkgs."""

import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from weir.paths import ROOT

# The shell has SEAL and so fetches none, and nixpkgs lacks the plugin.
LEFT_OUT = {"unearth", "snakemake-executor-plugin-slurm"}


@pytest.fixture(scope="module", params=["x86_64-linux", "aarch64-linux"])
def shell(request):
    if not shutil.which("nix-instantiate"):
        pytest.skip("Nix is not installed")
    stand_in = Path(__file__).with_name("nixpkgs-stand-in.nix")
    command = ["nix-instantiate", "--store", "dummy://", "--eval", "--strict", "--json", stand_in]
    return json.loads(subprocess.check_output(command))["devShells"][request.param]["default"]


def test_python_has_every_dependency(shell):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["cloud"]
    wanted = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
    given = {name.replace("mininet-python", "mininet") for name in shell["packages"][0]}
    assert wanted - given == LEFT_OUT


def test_seal_is_the_one_that_other_builds_fetch(shell):
    recipe = (ROOT / "backends" / "seal" / "cmake" / "install-seal.cmake").read_text()
    seal = shell["SEAL_ROOT"]
    assert f"archive_sha256 {seal['src']['sha256']}" in recipe
    assert set(re.findall(r"-DSEAL_\w+=\w+", recipe)) <= set(seal["cmakeFlags"])


def test_the_launcher_installs_nothing_in_the_shell(shell, tmp_path):
    for program in ("bash", "dirname", "readlink"):
        (tmp_path / program).symlink_to(shutil.which(program))
    (tmp_path / "python3").symlink_to(shutil.which("echo"))
    environment = dict.fromkeys(("PATH", "HOME"), str(tmp_path))
    environment["WEIR_NIX_SHELL"] = shell["WEIR_NIX_SHELL"]
    command = ["bash", "-c", f'{shell["shellHook"]} "$0" run; echo $WEIR_CACHE', ROOT / "weir"]
    printed = subprocess.check_output(command, env=environment, text=True)
    assert printed == f"-P -m weir run\n{tmp_path}/.cache/weir/nix\n"
    assert not (tmp_path / ".cache").exists()
