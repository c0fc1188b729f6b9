import pytest
from made_up_results import quick, run, write
from rich.console import Console

from weir.analysis import ResultsError, compare


def regressions(tmp_path, old, new, **options):
    folders = (
        write(tmp_path / "old", [old], **options),
        write(tmp_path / "new", [new], seed=1, **options),
    )
    return [change.figure for change in compare(*folders).regressions]


@pytest.mark.parametrize("noise", [0.02, 0.1, 0.3])
def test_noise_raises_no_alarm(tmp_path, noise):
    rebuilt = [cell | {"build": "other"} for cell in quick()]
    old = write(tmp_path / "old", quick(), noise=noise, seed=1)
    comparison = compare(old, write(tmp_path / "new", rebuilt, noise=noise, seed=2))
    assert len(comparison.changes) == 64
    assert comparison.regressions == []


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"offline_seconds": 1.5}, []),
        ({"offline_seconds": 3}, ["time per item"]),
        ({"offline_seconds": 1.5, "build": "new"}, ["time per item"]),
        ({"offline_seconds": 1.05, "build": "new"}, []),
        ({"offline_seconds": 0.5, "build": "new"}, []),
        ({"setup_seconds": 2, "build": "new"}, ["setup time"]),
        ({"offline_bytes": 12_000_000}, ["bytes per item"]),
        ({"status": "failed"}, ["status"]),
        ({"verified": "false"}, ["status"]),
        ({"security_bits": 100}, ["status"]),
    ],
)
def test_only_a_real_worsening_is_a_regression(tmp_path, change, found):
    old = run(offline_seconds=1)
    assert regressions(tmp_path, old, old | change) == found


def test_single_runs_and_tiny_times_prove_nothing(tmp_path):
    assert not regressions(tmp_path, run(offline_seconds=1), run(offline_seconds=9), repetitions=1)
    assert not regressions(tmp_path, run(offline_seconds=0.001), run(offline_seconds=0.004))


def test_the_printout_has_ratios_and_names_what_is_unmatched(tmp_path):
    old = write(tmp_path / "old", [run("[red]x", offline_seconds=1), run(bits=8)], noise=0.001)
    new = write(tmp_path / "new", [run("[red]x", offline_seconds=2)], noise=0.001)
    console = Console(width=200, record=True)
    console.print(compare(old, new))
    printed = console.export_text()
    for expected in ("[red]x · rust", "2.00", "1 regression", "1 configuration ran only in"):
        assert expected in printed


def test_sets_with_nothing_in_common_are_refused(tmp_path):
    with pytest.raises(ResultsError, match="no configuration in common"):
        regressions(tmp_path, run(bits=8), run(bits=16))


def test_a_key_that_a_newer_release_added_still_matches(tmp_path):
    old, new = run(offline_seconds=1), run(offline_seconds=3, added="default")
    assert regressions(tmp_path, old, new) == ["time per item"]
