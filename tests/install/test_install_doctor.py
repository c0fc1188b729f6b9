import os
import shutil
import subprocess
import sys

import pytest

from weir.paths import ROOT
from weir.toolchain import diagnose_tools


def test_each_missing_tool_has_its_cure(tmp_path, monkeypatch):
    (tmp_path / "cargo").write_text("#!/bin/sh\necho cargo 1.9.0\n")
    (tmp_path / "cargo").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    findings = {finding.name: finding for finding in diagnose_tools()}
    assert not any(finding.ok or not finding.cure for finding in findings.values())
    assert findings["Rust"].detail.startswith("found 1.9, and")
    assert findings["GMP"].cure == "sudo apt-get install libgmp-dev"


def test_namespaces_that_are_switched_off_are_named():
    # The limit belongs to the new user namespace alone, and ends with it.
    script = 'echo 0 > /proc/sys/user/max_net_namespaces && exec "$@"'
    limited = ["unshare", "--map-root-user", "sh", "-c", script, "sh"]
    if not shutil.which("mnexec") or subprocess.call([*limited, "true"]):
        pytest.skip("needs Mininet and user namespaces")
    environment = os.environ | {"PYTHONPATH": f"{ROOT / 'workflow'}:{ROOT / 'analysis'}"}
    command = [*limited, sys.executable, "-m", "weir", "doctor"]
    printed = subprocess.check_output(command, env=environment, text=True)
    assert "MISSING network namespaces" in printed
    assert "cure: sudo sysctl -w user.max_net_namespaces=15000" in printed
