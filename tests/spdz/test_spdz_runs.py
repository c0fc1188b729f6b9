"""SPDZ's preprocessing at its real sizes, between separate processes."""

import pytest

CHEAP = {"protocol": "spdz", "security": "covert", "covert": 2, "count": 1}


def test_covert_triples_stay_within_their_bytes(run_cell):
    record = run_cell(**CHEAP | {"covert": 5}).record
    assert 2 * record["produced"] == record["parameters"]["degree"] == 16384
    assert record["offline_bytes"] / record["produced"] < 1100
    assert (record["security_bits"], record["statistical_bits"]) == (128, 40)


def test_active_security_is_the_default_and_still_ranks_as_covert(run_cell):
    record = run_cell(protocol="spdz", covert=2, tuples="inputs", count=100).record
    assert record["keys"]["security"] == "active"
    assert (record["adversary"], record["dealer"], record["produced"]) == ("covert", False, 100)
    assert record["parameters"]["bucket_size"] == 12


def test_the_papers_preset_makes_table_1s_mix_at_a_weak_level(run_cell):
    run = run_cell(**CHEAP, preset="paper", bits=32, tuples="all", parties=3, threads=2)
    parameters = run.record["parameters"]
    assert parameters["degree"] == 8192
    assert parameters["ciphertext_modulus_bits"] == parameters["q1_bits"]
    assert len(run.shares(2, "own_mask")) == 1000
    assert run.record["security_bits"] < 128
    assert run.record["statistical_bits"] < 40


@pytest.mark.parametrize(
    ("tuples", "keys"), [("squares", {"backend": "rust+seal"}), ("bits", {"bits": 128})]
)
def test_each_kind_is_a_task_of_its_own(run_cell, tuples, keys):
    run = run_cell(**CHEAP, tuples=tuples, **keys)
    assert run.record["task"] == f"field-{tuples}"
    assert not (run.folder / "party-0" / "a.npy").exists()
