import numpy as np
import pytest

from weir.errors import WeirError
from weir.verifier.rings import words_of

PROTOCOLS = ["ole-sk", "ole-pk", "ole-ahe"]
MODULUS_30 = 1073479681


@pytest.mark.parametrize("security", ["passive", "active"])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_random_products_between_processes(run_cell, protocol, security):
    record = run_cell(protocol=protocol, security=security, bits=61, count=20_000, threads=2).record
    assert record["adversary"] == security
    assert not record["caveat"]
    assert (record["security_bits"], record["statistical_bits"]) == (128, 40)


def test_the_papers_unproved_replies_are_marked(run_cell):
    run = run_cell(protocol="ole-ahe", security="active", preset="paper", bits=60, count=1)
    assert run.record["caveat"] == "replies not proved"


@pytest.mark.parametrize(
    ("protocol", "security"), [("ole-sk", "active"), ("ole-pk", "passive"), ("ole-ahe", "passive")]
)
def test_users_inputs_set_the_count(run_cell, tmp_path, protocol, security):
    modulus = int(run_cell(protocol="ole-ahe", count=1).record["modulus"])
    u, v = [0, 1, modulus - 1, modulus // 2, 2**100], [5, modulus - 1, modulus - 1, 2, 2**64]
    (tmp_path / "my u.txt").write_text("u\n" + "\n".join(map(str, u)))
    np.save(tmp_path / "v.npy", words_of(v, 2))
    run = run_cell(protocol=protocol, security=security, inputs={0: "my u.txt", 1: "v.npy"})
    assert run.record["count"] == run.record["produced"] == 5
    shares = zip(run.integers(0, "z"), run.integers(1, "z"), strict=True)
    assert [sum(pair) % modulus for pair in shares] == [
        x * y % modulus for x, y in zip(u, v, strict=True)
    ]


def test_the_largest_centred_inputs_can_be_proved(run_cell, tmp_path):
    modulus = int(run_cell(protocol="ole-ahe", bits=128, count=1).record["modulus"])
    (tmp_path / "u.txt").write_text(f"{modulus // 2}\n" * 32768)
    run_cell(protocol="ole-sk", security="active", bits=128, inputs={0: "u.txt", 1: "u.txt"})


def test_one_party_may_stay_random(run_cell, tmp_path):
    np.save(tmp_path / "v.npy", np.full(20_000, 7))
    run = run_cell(protocol="ole-sk", preset="paper", bits=60, inputs={1: "v.npy"})
    assert set(run.integers(1, "x")) == {7}


@pytest.mark.parametrize(
    ("second", "count", "message"),
    [
        (f"1\n{MODULUS_30}\n3\n", {}, f"v.txt: row 1 .*line 2.* modulus {MODULUS_30}"),
        ("1\n2\n", {}, "v.txt: row 2 .* missing"),
        ("1\n2\n3\n", {"count": 2}, "u.txt: row 2 .* too many"),
    ],
)
def test_bad_inputs_are_refused_before_any_run(run_scenario, tmp_path, second, count, message):
    (tmp_path / "u.txt").write_text("1\n2\n3\n")
    (tmp_path / "v.txt").write_text(second)
    with pytest.raises(WeirError, match=message):
        run_scenario({"protocol": "ole-sk", "bits": 30, "inputs": {0: "u.txt", 1: "v.txt"}} | count)
