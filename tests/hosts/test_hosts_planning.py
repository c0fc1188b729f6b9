"""What is decided before any host is reached."""

import re
import subprocess
import sys

import pytest
import yaml

from weir.errors import WeirError
from weir.planning.plan import make_plan
from weir.remote.bundles import agent_bundle

INVENTORY = """\
[parties]
second ansible_host=127.0.0.2 weir_port=7001
first ansible_host=127.0.0.1 ansible_port=2222 weir_address=127.0.0.9

[parties:vars]
ansible_ssh_private_key_file={{ inventory_hostname }}.pem
"""


@pytest.fixture
def plan(tmp_path):
    folder = tmp_path / "my {{ hosts }}"
    folder.mkdir()
    (folder / "hosts.ini").write_text(INVENTORY)

    def make(*experiments, **settings):
        scenario = {"testbed": "hosts", "inventory": "hosts.ini", "repetitions": 1} | settings
        scenario = {key: value for key, value in scenario.items() if value is not None}
        experiments = [{"protocol": "triple-ot"} | each for each in experiments or [{}]]
        (folder / "s.yaml").write_text(yaml.safe_dump(scenario | {"experiments": experiments}))
        return make_plan(folder / "s.yaml")

    return make


def test_ansible_resolves_the_inventory_and_unfit_cells_are_unsupported(plan):
    lossy = {"bandwidth": "10 Mbit/s", "rtt": "10 ms", "loss": "1%"}
    fit, *unfit = plan({}, {"parties": 3}, {"backend": "mp-spdz"}, {"network": lossy}).runs
    zero, one = fit.cell.site.inventory.hosts
    assert (zero.name, str(zero.endpoint)) == ("second", "127.0.0.2:7001")
    assert str(one.endpoint) == "127.0.0.9:7000"
    assert one.ssh == ("-p2222", "-ifirst.pem", "--", "127.0.0.1")
    assert (fit.unsupported, fit.cell.site.network) == (None, None)
    for run, reason in zip(unfit, ["there are 2", "cannot speak TLS", "not by loss"], strict=True):
        assert reason in run.unsupported
    assert plan(collect_shares=False).runs[0].id != fit.id


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"inventory": None}, "needs an 'inventory'"),
        ({"inventory": "absent.yml"}, "there is no file"),
        ({"inventory": "s.yaml"}, "s.yaml:.*inventory: .*"),
        ({"channel": "plain"}, "'plain' exists for"),
        ({"testbed": "local", "collect_shares": False}, "exists for 'testbed: hosts' alone"),
    ],
)
def test_mistakes_are_refused(plan, settings, message):
    with pytest.raises(WeirError, match=message):
        plan(**settings)


def test_the_agent_imports_only_what_hosts_are_given():
    script = (
        "import sys; before = set(sys.modules)\n"
        "import weir.remote.agent.__main__, weir.export\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    package = agent_bundle().members["__main__.py"].parents[3]
    imported = subprocess.check_output([sys.executable, "-c", script], cwd=package, text=True)
    others = {name for name in imported.split() if not re.match("_|cython", name)}
    given = {"weir", "cryptography", "gmpy2", "numpy", "platformdirs", "psutil"}
    assert others - sys.stdlib_module_names <= given
