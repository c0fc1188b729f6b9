"""Orders of events that are hard to bring about with real processes."""

import json

import pytest

from weir.runner.blame import explain_failure
from weir.runner.party import Party


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        pytest.param(
            [(1, 0, "timeout"), (0, 1, "timeout"), (2, 1, "timeout")], "party 1 is", id="cut link"
        ),
        pytest.param(
            [(0, 2, "disconnect"), (1, 0, "disconnect"), (2, None, None)],
            "party 2 stopped",
            id="late cause",
        ),
        pytest.param([(0, 2, "disconnect"), (2, 1, "timeout")], "party 1 hung", id="late timeout"),
        pytest.param(
            [(1, 0, "disconnect"), (0, 1, None)], "party 1 is", id="a bystander is still busy"
        ),
        pytest.param([(0, 99, None)], "party 0 stopped", id="blames nobody that exists"),
    ],
)
def test_the_cause_is_told_from_its_symptoms(monkeypatch, reports, expected):
    monkeypatch.setattr(Party, "is_stopped", lambda _: False)
    parties = [Party(index, process=None) for index in range(3)]
    for party, blame, symptom in reports:
        event = {"event": "error", "reason": "why", "blame": blame, "symptom": symptom}
        parties[party].take_events(json.dumps(event).encode() + b"\n")
    assert explain_failure(parties).startswith(expected)
