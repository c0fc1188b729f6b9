"""The native protocols' declared needs, at a size that no test can run."""

import pytest
import yaml

from weir.planning.capacity import disk_per_party
from weir.planning.plan import make_plan

COUNT = 10**7


@pytest.mark.parametrize(
    ("cell", "bytes_each"),
    [
        *(({"protocol": f"triple-{kind}"}, 24) for kind in ("rlwe", "ot", "paillier", "dgk")),
        *(({"protocol": f"ole-{kind}", "bits": 60}, 16) for kind in ("sk", "pk", "ahe")),
        ({"protocol": "ole-sk", "bits": 120, "security": "active"}, 32),
        *(({"protocol": name}, 96) for name in ("multipars", "spdz2k")),
        *(({"protocol": name, "bits": 128}, 144) for name in ("multipars", "spdz2k")),
        ({"protocol": "spdz"}, 48),
        ({"protocol": "spdz", "bits": 128, "tuples": "all"}, 192),
        ({"protocol": "online", "preprocessing": "spdz2k"}, 96),
    ],
    ids=str,
)
def test_the_declared_disk_is_that_of_the_share_files(tmp_path, cell, bytes_each):
    (tmp_path / "s.yaml").write_text(yaml.safe_dump({"experiments": [cell | {"count": COUNT}]}))
    declared = disk_per_party(make_plan(tmp_path / "s.yaml").runs[0].cell)
    assert COUNT * bytes_each <= declared < 1.02 * COUNT * bytes_each
