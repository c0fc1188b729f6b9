"""triple-ot and spdz2k between separate processes. `run_cell` asserts that the verifier passed."""

import pytest


@pytest.mark.parametrize(("preset", "bytes_each"), [("default", 1032), ("paper", 3072)])
def test_triple_ot_sends_what_its_preset_promises(run_cell, preset, bytes_each):
    record = run_cell(protocol="triple-ot", backend="rust", preset=preset, count=4096).record
    assert record["offline_bytes"] == 4096 * bytes_each
    assert record["library_work"] == "ot"


def test_triple_ot_with_three_parties_and_two_threads(run_cell):
    run = run_cell(protocol="triple-ot", backend="rust", parties=3, threads=2, bits=13, count=1000)
    assert run.record["produced"] == 1024


def test_spdz2k_sends_less_than_mp_spdz(run_cell):
    record = run_cell(protocol="spdz2k", backend="rust", count=1024).record
    assert record["offline_bytes"] < 1024 * 20_000
    assert (record["adversary"], record["statistical_bits"]) == ("active", 55)


def test_spdz2k_makes_input_masks_for_three_parties(run_cell):
    keys = {"parties": 3, "threads": 2, "bits": 17, "mac_bits": 46, "input_masks": 70}
    run = run_cell(protocol="spdz2k", backend="rust", count=200, **keys)
    assert run.record["mac_modulus"] == str(2**92)
    assert run.record["statistical_bits"] == 40
    assert run.shares(party=2, column="own_mask").shape == (70, 2)
