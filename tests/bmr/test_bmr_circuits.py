"""Circuit files are checked before anything is built, and outputs against the clear circuit."""

import random
import re

import numpy as np
import pytest

from weir import circuits
from weir.errors import WeirError
from weir.planning.plan import make_plan
from weir.verifier import Claim, verify

# Every kind of gate: (a XOR b) AND NOT c, then NOT a, a AND c, and b.
SAMPLE = """7 11
2 2 1
2 1 3

2 1 0 1 3 XOR
1 1 2 4 INV
2 1 3 4 5 AND
1 1 1 6 EQ
1 1 5 7 EQW
2 1 6 0 8 XOR
4 2 0 1 2 6 9 10 MAND
"""


def load(folder, text, name="sample.txt"):
    (folder / name).write_bytes(text.encode())
    return circuits.load(str(folder / name))


def plan(folder, keys):
    file = folder / "scenario.yaml"
    file.write_text(f"testbed: local\nexperiments:\n  - protocol: bmr\n    {keys}\n")
    return make_plan(file)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \t\n\n"])
def test_every_gate_evaluates_however_the_file_is_saved(tmp_path, end):
    circuit = load(tmp_path, "\ufeff" + SAMPLE.replace("\n", end).lower())
    assert (circuit.and_gates, circuit.xor_gates) == (3, 2)
    for a, b, c in np.ndindex(2, 2, 2):
        expected = [(a ^ b) & (1 - c), 1 - a + 2 * (a & c) + 4 * b]
        assert circuit.evaluate([a + 2 * b, c]) == expected


def test_a_file_in_utf_16_is_refused_with_the_cure(tmp_path):
    (tmp_path / "wide.txt").write_text(SAMPLE, encoding="utf-16")
    with pytest.raises(circuits.CircuitError, match=r"wide.txt:1: .*save the file as UTF-8"):
        circuits.load(str(tmp_path / "wide.txt"))


def test_the_older_format(tmp_path):
    circuit = load(tmp_path, "1 3\n2 0 1\n\n2 1 0 1 2 AND")
    assert (circuit.input_widths, circuit.evaluate([3, 0])) == ([2, 0], [1])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("7 11", "8 11", "1: 8 gates declared, but 7 found"),
        ("7 11", "6 11", "11: more gates than the 6 declared"),
        ("7 11", "7 99999999999", "1: more than 16777216 gates or wires"),
        ("7 11", "7 12", "3: output wire 11 is never set"),
        ("2 2 1\n", "3 2 1\n", "2: 3 input values declared, but 2 widths found"),
        ("0 1 3 XOR", "0 11 3 XOR", "5: wire 11 is out of range: the last is 10"),
        ("0 1 3 XOR", "0 4 3 XOR", "5: wire 4 is used before it is set"),
        ("0 1 3 XOR", "0 -1 3 XOR", "5: '-1' is not a number"),
        ("0 1 3 XOR", "0 3 XOR", "5: 3 wires declared, but 2 found"),
        ("2 4 INV", "2 3 INV", "6: wire 3 is set twice"),
        ("INV", "AND", "6: AND has 2 inputs and 1 output, not 1 and 1"),
        ("INV", "NAND", "6: unknown gate 'NAND'"),
        ("1 6 EQ", "2 6 EQ", "8: EQ sets 0 or 1, not 2"),
    ],
)
def test_a_malformed_file_stops_the_plan_with_file_line_and_cause(tmp_path, old, new, expected):
    (tmp_path / "sample.txt").write_text(SAMPLE.replace(old, new, 1))
    with pytest.raises(WeirError, match=re.escape(f"{tmp_path / 'sample.txt'}:{expected}")):
        plan(tmp_path, "circuit: sample.txt")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("circuit: and:0", "must be from 1 to 10000000"),
        ("circuit: three.txt", "takes inputs from 3 parties"),
        ("circuit: adder:8\n    inputs: {1: '0x777'}", "party 1's input does not fit"),
        ("inputs: {0: 777x}", "party 0's input is not a whole number"),
        ("parties: 3\n    inputs: {2: 777}", "no input from party 2"),
    ],
)
def test_unfit_keys_stop_the_plan_without_showing_an_input(tmp_path, keys, expected):
    (tmp_path / "three.txt").write_text("1 4\n3 1 1 1\n1 1\n2 1 0 1 3 AND\n")
    with pytest.raises(WeirError, match=expected) as refusal:
        plan(tmp_path, keys)
    assert "777" not in str(refusal.value).replace(str(tmp_path), "")


def test_a_mutated_file_is_refused_with_a_line_or_evaluates(tmp_path):
    chance = random.Random(1)
    pieces = [*"0123456789 \n\r\0-é²", "", "AND", "EQ", "MAND", "9" * 30]
    refusals = []
    for trial in range(1500):
        text = list(SAMPLE)
        for _ in range(chance.randint(1, 3)):
            text[chance.randrange(len(text))] = chance.choice(pieces)
        try:
            circuit = load(tmp_path, "".join(text), f"{trial}.txt")
        except circuits.CircuitError as refusal:
            refusals.append(str(refusal))
        else:
            assert circuit.evaluate([0] * len(circuit.input_widths))
    assert 1000 < len(refusals) < 1500
    assert all(re.search(r"\.txt:\d+: \S", refusal) for refusal in refusals)


def test_the_verifier_rejects_wrong_outputs_and_missing_inputs(tmp_path):
    folders = [tmp_path / "0", tmp_path / "1"]
    for folder in folders:
        folder.mkdir()

    def reason(outputs, produced=34):
        keys = {"circuit": "adder:8", "inputs": {"0": "0x10"}}
        return verify("circuit", folders, Claim(keys, produced, outputs=outputs)).reason

    assert "input_1 is missing" in reason(["0x15"])
    np.save(folders[1] / "input_1.npy", np.array([[5]], "<u8"))
    assert reason(["0x15"]) == ""
    assert "differs" in reason(["0x14"])
    assert "0 output values" in reason([])
    assert "35 gates" in reason(["0x15"], produced=35)
