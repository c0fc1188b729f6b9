"""The janitor may itself be killed."""

import psutil
import pytest

from weir.janitor import Janitor


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_killed_janitor_stops_no_run_and_leaves_no_secret(tmp_path, goes_on):
    with Janitor(tmp_path / "scratch") as janitor:
        (janitor.scratch / "a.npy").touch()
        janitor._process.kill()
        janitor._process.wait()
        if goes_on:
            with janitor.spawn(["sleep", "60"]) as party:
                assert janitor._process.poll() is None
            assert not psutil.pid_exists(party.pid)
    assert not janitor.scratch.exists()
