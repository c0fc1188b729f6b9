import pytest


@pytest.mark.parametrize(
    ("preset", "bits", "most_bytes"), [("default", 64, 146), ("default", 8, 62), ("paper", 64, 448)]
)
def test_two_parties_stay_within_the_stated_bytes(run_cell, preset, bits, most_bytes):
    record = run_cell(protocol="triple-rlwe", preset=preset, bits=bits, count=20_000).record
    assert most_bytes - 1 < record["offline_bytes"] / record["produced"] <= most_bytes
    assert (record["security_bits"], record["statistical_bits"]) == (128, 40)


def test_three_parties_on_two_threads_at_an_odd_width(run_cell):
    run = run_cell(protocol="triple-rlwe", parties=3, threads=2, bits=37, count=50_000)
    a, b, c = (sum(run.shares(party, column) for party in range(3)) for column in "abc")
    assert len(a) == 4 * 16384
    assert not ((a * b - c) % 2**37).any()
