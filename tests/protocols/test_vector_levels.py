"""WEIR_SIMD, from the user's environment to the report."""

from weir.analysis import load
from weir.analysis.cells import pool


def test_runs_on_other_instructions_are_not_pooled(run_cell, monkeypatch):
    folders = []
    for level in ("avx2", "scalar"):
        monkeypatch.setenv("WEIR_SIMD", level)
        run = run_cell(protocol="triple-ot", backend="rust", count=100)
        folders.append(run.folder.parent.parent)
    assert run.record["parameters"]["simd"] == "scalar"
    assert [cell.keys["build"].split("+")[0] for cell in pool(load(*folders))] == ["avx2", "scalar"]
