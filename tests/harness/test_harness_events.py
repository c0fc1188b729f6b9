"""What a party, or the agent on a host, may print."""

import json

import pytest

from weir.remote.wire import Inbox
from weir.runner.party import MAX_EVENT_BYTES, Party

DEEP = b"[" * 200_000


def result(figures=None, **fields):
    phases = {"offline": {"seconds": 1} | (figures or {})}
    return json.dumps({"event": "result", "produced": 1, "phases": phases} | fields).encode()


@pytest.mark.parametrize(
    ("printed", "breach"),
    [
        (result(), None),
        (result(produced=10**400), "produced"),
        (result(rounds=-1), "rounds"),
        (result({"bytes": 2**63}), "offline.bytes"),
        (result({"seconds": float("nan")}), "offline.seconds"),
        (result({"cpu_seconds": 1e308}), "offline.cpu_seconds"),
        (result(modulus="9" * 5000), "modulus"),
        (result() + b"\n" + result(), "after its 'result'"),
        (DEEP, "not an event"),
        (b"\xff\xfe", "not an event"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_value_out_of_range_is_a_named_breach(printed, breach):
    party = Party(0, process=None)
    party.take_events(printed + b"\n")
    assert breach in party.breach if breach else party.breach is None


def test_an_endless_line_is_cut_off():
    party = Party(0, process=None)
    party.take_events(bytes(MAX_EVENT_BYTES + 1))
    assert "more than 64 MiB" in party.breach


@pytest.mark.parametrize("line", [b"-1 {}", b"99999999999 {}", b"0 []", b"0 " + DEEP], ids=len)
def test_an_agents_nonsense_is_refused(tmp_path, line):
    (tmp_path / "said").write_bytes(b"\x1eweir " + line + b"\n")
    with (tmp_path / "said").open("rb") as said, pytest.raises(ValueError, match="malformed"):
        Inbox(said.fileno(), 5).take()
