"""Garbled circuits between separate processes, through the harness."""

import json
import os
from pathlib import Path

import pytest

from weir import circuits

SAMPLES = Path(os.environ.get("WEIR_BRISTOL", Path(__file__).parents[3] / "shared" / "circuits"))
PROTOCOLS = ["bmr", "bmr-ddh", "bmr-rlwe"]
SHA_STATE = 0x6A09E667BB67AE853C6EF372A54FF53A510E527F9B05688C1F83D9AB5BE0CD19
KNOWN_ANSWERS = {
    "adder64": ([2**64 - 1, 5], 4),
    "mult64": ([0x123456789, 0xABCDEF01], 0xC379AAAB5AA34E89),
    "neg64": ([1], 2**64 - 1),
    "aes_128": (
        [0x000102030405060708090A0B0C0D0E0F, 0x00112233445566778899AABBCCDDEEFF],
        0x69C4E0D86A7B0430D8CDB78070B4C55A,
    ),
    "sha256": (
        [(0x61626380 << 480) + 24, SHA_STATE],
        0xBA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD,
    ),
}


def test_every_protocol_runs_in_every_offline_mode(run_scenario):
    runs = run_scenario(
        {"protocol": PROTOCOLS, "offline": ["ot", "bgw", "dealer"], "circuit": "multiplier:3"}
    )
    assert [(run.record["status"], run.record["verified"]) for run in runs] == [("ok", True)] * 9
    for record in (run.record for run in runs):
        assert record["dealer"] == (record["offline"] == "dealer")
        assert record["max_corrupt"] == (
            "minority" if record["offline"] == "bgw" else "all-but-one"
        )
        assert record["security_bits"] == 128
        assert min(record["offline_bytes"], record["online_bytes"]) > 0


def test_one_evaluator_stands_for_a_crowd_and_the_row_says_so(run_scenario):
    crowd = {"protocol": PROTOCOLS, "offline": "dealer", "parties": 1000, "circuit": "adder:8"}
    for run in run_scenario(crowd | {"inputs": {0: "0x1f", 1: 200}}):
        assert (run.record["outputs"], run.record["verified"]) == (["0xe7"], True)
        assert (run.row["evaluators"], run.row["processes"]) == ("one", "1")


def test_inputs_reach_no_record_or_log(run_cell):
    run = run_cell(protocol="bmr", circuit="and:700", inputs={0: "0x123456789abcdef"})
    drawn = int.from_bytes(run.shares(party=1, column="input_1").tobytes(), "little")
    shown = json.dumps([run.record, run.row]) + run.log
    assert not any(text in shown for text in ("123456789abcdef", f"{drawn:x}", str(drawn)))


def test_the_verifier_counts_each_generators_gates_as_the_backend_does(run_scenario):
    names = ["and:1", "adder:1", "adder:2", "multiplier:1", "multiplier:7", "comparison:65"]
    runs = run_scenario({"protocol": "bmr", "circuit": names, "offline": "dealer", "parties": 17})
    assert [run.record["reason"] for run in runs] == [""] * len(names)


def test_what_a_mode_cannot_do_is_unsupported(run_scenario):
    runs = run_scenario(
        {"protocol": "bmr", "offline": "bgw", "parties": 2},
        {"protocol": "bmr", "parties": 100},
        {"protocol": "bmr-ddh", "group_bits": 2048},
    )
    assert {run.record["status"] for run in runs} == {"unsupported"}
    for cure, run in zip(("3 parties", "offline: dealer", "preset: paper"), runs, strict=True):
        assert cure in run.record["reason"]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="WEIR_BRISTOL names no folder of circuits")
@pytest.mark.parametrize("name", KNOWN_ANSWERS)
def test_published_circuits_give_their_known_answers(run_scenario, name):
    inputs, answer = KNOWN_ANSWERS[name]
    file = SAMPLES / f"{name}.txt"
    assert circuits.load(str(file)).evaluate(inputs) == [answer]
    given = {"circuit": file, "inputs": dict(enumerate(map(hex, inputs)))}
    experiments = [given | {"protocol": "bmr"}]
    if name in ("neg64", "adder64") or os.environ.get("WEIR_BMR_LONG"):
        dealt = {"offline": "dealer", "preset": "paper"}
        experiments.append(given | dealt | {"protocol": ["bmr-ddh", "bmr-rlwe"]})
    assert {tuple(run.record["outputs"]) for run in run_scenario(*experiments)} == {(hex(answer),)}
