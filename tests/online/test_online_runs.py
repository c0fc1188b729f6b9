"""`online` between separate processes, on tuples of the same run."""

import pytest

from weir.errors import WeirError
from weir.verifier import Claim, verify

FIELD = {"preprocessing": "spdz", "security": "covert", "covert": 2}
CIRCUIT = """
# Outputs, and then more work on what they showed.
x = input(0, 3)
y = input(1, 3)
z = input(2)
total = output(sum(x * y) + z ** 2)
output((x[1:] - 7) * total * -z)
"""


def outputs(run):
    return [int(text, 16) for text in run.record["outputs"]]


def write_inputs(folder, *columns):
    files = {party: folder / f"party-{party}.txt" for party in range(len(columns))}
    for file, values in zip(files.values(), columns, strict=True):
        file.write_text("".join(f"{value}\n" for value in values))
    return files


@pytest.mark.parametrize(
    ("keys", "adversary"),
    [
        ({"preprocessing": "triple-rlwe", "bits": 32}, "passive"),
        ({"preprocessing": "triple-dgk", "key_bits": 2048, "bits": 9}, "passive"),
        ({"preprocessing": "spdz2k", "bits": 128, "parties": 3, "opening": "nominated"}, "active"),
        ({"preprocessing": "multipars", "bits": 32, "mac_bits": 46}, "active"),
        (FIELD | {"bits": 128}, "covert"),
    ],
    ids=lambda keys: keys["preprocessing"] if isinstance(keys, dict) else "",
)
def test_every_kind_of_preprocessing_is_spent(run_cell, keys, adversary):
    run = run_cell(protocol="online", count=30, width=4, threads=2, **keys)
    assert (run.record["produced"], run.record["adversary"]) == (32, adversary)
    assert run.record["verified"] is True
    assert run.record["offline_bytes"] > run.record["online_bytes"] > 0


def test_an_inner_product_takes_its_length_from_the_files(run_cell, tmp_path):
    files = write_inputs(tmp_path, [2, 3, 2**64 - 1], [10, 100, 5])
    run = run_cell(
        protocol="online", preprocessing="triple-ot", workload="inner-product", inputs=files
    )
    assert (run.record["count"], outputs(run)) == (3, [315])
    assert not list(run.folder.glob("party-*/input.npy"))


def test_a_comparison_spends_shared_bits(run_cell, tmp_path):
    files = write_inputs(tmp_path, [0, 5, 5, 2**22 - 1, 0], [0, 6, 4, 0, 2**22 - 1])
    run = run_cell(protocol="online", **FIELD, workload="comparison", value_bits=22, inputs=files)
    assert outputs(run) == [0, 1, 0, 0, 1]
    assert run.record["parameters"]["spent_bits"] == 5 * 63


@pytest.mark.parametrize("keys", [{"preprocessing": "spdz2k"}, FIELD], ids=["ring", "field"])
def test_a_users_circuit_goes_on_after_an_output(run_cell, tmp_path, keys):
    (tmp_path / "mine.circuit").write_text(CIRCUIT)
    files = write_inputs(tmp_path, [1, 2, 9], [4, 5, 6], [10])
    run = run_cell(protocol="online", **keys, parties=3, workload="mine.circuit", inputs=files)
    assert outputs(run) == [168, 5 * 1680, int(run.record["modulus"]) - 2 * 1680]
    assert run.record["parameters"]["spent_squares"] == (keys is FIELD)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (FIELD | {"workload": "comparison", "value_bits": 23}, "too narrow to mask"),
        (FIELD | {"workload": "comparison", "bits": 32, "preset": "paper"}, "too narrow to mask"),
        ({"preprocessing": "spdz2k", "workload": "comparison"}, "spends shared bits"),
        ({"preprocessing": "triple-ot", "security": "active"}, "triple-ot has no such key"),
        ({"preprocessing": "triple-ot", "bits": 65}, "the nearest is 64"),
        ({"workload": "mine.circuit"}, "inputs from 3 parties"),
        ({"parties": 3, "inputs": {2: "party-0.txt"}}, "no input from party 2"),
        ({"inputs": {0: "party-0.txt"}}, "the length must be 1"),
        ({"workload": "inner-product", "inputs": {0: "party-0.txt", 1: "party-1.txt"}}, "missing"),
        (FIELD | {"workload": "comparison", "inputs": {0: "party-0.txt"}}, "out of range"),
    ],
)
def test_what_cannot_run_is_refused_beforehand(run_scenario, tmp_path, keys, cause):
    (tmp_path / "mine.circuit").write_text(CIRCUIT)
    write_inputs(tmp_path, [1, 2**16], [3])
    with pytest.raises(WeirError, match=cause):
        run_scenario({"protocol": "online"} | keys)


def test_the_verifier_rejects_any_other_output(run_cell):
    run = run_cell(protocol="online", preprocessing="triple-ot", workload="inner-product", count=99)
    folders = sorted(run.folder.glob("party-*"))

    def verdict(outputs, produced=99):
        claim = Claim(run.record["keys"], produced, 2**64, outputs=list(map(hex, outputs)))
        return verify("arithmetic", folders, claim)

    (right,) = outputs(run)
    assert verdict([right]).passed
    for wrong in ([right ^ 1], [], [right, right]):
        assert "differs from the one computed in the clear" in verdict(wrong).reason
    assert "not 99" in verdict([right], produced=100).reason
