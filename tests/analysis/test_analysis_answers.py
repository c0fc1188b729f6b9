import random

import pytest
from made_up_results import quick, run, write

from weir.analysis import load
from weir.analysis.answers import answers
from weir.analysis.cells import pool
from weir.analysis.contests import backend_contests, break_evens, contests
from weir.analysis.estimates import estimate, ratio
from weir.analysis.measures import ONLINE, TIME, TRAFFIC
from weir.analysis.studies import studies_of
from weir.analysis.study_tables import predictions


def studies(folder, cells, **options):
    return studies_of(pool(load(write(folder, cells, **options))))


def headlines(study, measure=TIME):
    return [finding.headline for each in answers(study) for finding in each.findings[measure]]


@pytest.mark.parametrize("repetitions", [2, 3, 10])
def test_ratio_intervals_cover_the_truth(repetitions):
    rng = random.Random(repetitions)

    def sample(median, noise):
        return estimate([median * rng.lognormvariate(0, noise) for _ in range(repetitions)])

    ratios = [ratio(sample(3, 0.2), sample(2, 0.1)) for _ in range(1000)]
    assert 940 <= sum(each.low <= 1.5 <= each.high for each in ratios) < 1000


@pytest.mark.parametrize(("size", "ranks"), [(1, (1, 1)), (8, (1, 8)), (9, (2, 8)), (20, (6, 15))])
def test_median_intervals_use_the_sign_tests_ranks(size, ranks):
    found = estimate(range(1, size + 1))
    assert (found.low, found.high) == ranks


def test_the_answer_says_who_wins_where(tmp_path):
    [study] = studies(tmp_path, quick())
    assert headlines(study) == [
        "chatty is fastest on lan1 (4 of 8 settings)",
        "lean is fastest on wan (4 of 8 settings)",
    ]
    [traffic] = answers(study)[0].findings[TRAFFIC]
    assert traffic.headline == "lean sends least in all 8 settings"
    assert traffic.lead.startswith("6.67")


@pytest.mark.parametrize(
    ("slower", "options", "headline"),
    [
        (1.05, {"noise": 0.1}, "No clear winner"),
        (1.005, {"noise": 0}, "No clear winner"),
        (1.05, {"noise": 0.001}, "a is fastest"),
        (9, {"repetitions": 1}, "Too few runs"),
    ],
)
def test_a_win_must_stand_out_from_the_noise(tmp_path, slower, options, headline):
    cells = [run("a", offline_seconds=1), run("b", offline_seconds=slower)]
    [study] = studies(tmp_path, cells, **options)
    assert headlines(study)[0].startswith(headline)


@pytest.mark.parametrize(
    "difference",
    [
        {"task": "ole"},
        {"adversary": "active"},
        {"max_corrupt": "minority"},
        {"dealer": "true"},
        {"security_bits": 112},
        {"security_bits": ""},
        {"statistical_bits": 30},
        {"source": "simulated"},
        {"machine_id": "m2"},
        {"threads": 2},
        {"circuit": "aes"},
        {"status": "failed"},
    ],
)
def test_unlike_runs_are_not_ranked_together(tmp_path, difference):
    cells = [run("lean", circuit="sha"), run("chatty", **{"circuit": "sha"} | difference)]
    held = [contest for study in studies(tmp_path, cells) for contest in contests(study, TIME)]
    assert {contest.outcome for contest in held} == {"no rival"}


def test_tuning_keys_and_extra_strength_do_not_split_a_ranking(tmp_path):
    cells = [run(batch=1), run(batch=2, security_bits=192), run("chatty", statistical_bits="")]
    [study] = studies(tmp_path, cells)
    [contest] = contests(study, TRAFFIC)
    names = ["lean · rust · batch 1", "lean · rust · batch 2", "chatty · rust"]
    assert [study.choice(cell) for cell in contest.ranking] == names


def test_a_backend_that_did_no_work_is_not_compared(tmp_path):
    [study] = studies(tmp_path, quick())
    assert {each.best.keys["protocol"] for each in backend_contests(study)} == {"lean"}
    assert {len(contest.ranking) for contest in contests(study, TIME)} == {3}


def test_break_even_is_where_the_setup_has_paid_off(tmp_path):
    cells = [
        run("a", count=100, setup_seconds=10, offline_seconds=1),
        run("b", count=100, setup_seconds=1, offline_seconds=4),
    ]
    [study] = studies(tmp_path, cells)
    [point] = break_evens(contests(study, TIME)[0])
    assert point.low < point.count < point.high
    assert point.count == pytest.approx(300, rel=0.1)
    assert "a rival finishes the asked count first" in answers(study)[0].findings[TIME][0].detail


def test_the_online_phase_has_its_own_winner(tmp_path):
    cells = [
        run("a", offline_seconds=9, online_seconds=1),
        run("b", offline_seconds=1, online_seconds=3),
    ]
    [study] = studies(tmp_path, cells)
    assert headlines(study) == ["b is fastest in this setting"]
    assert headlines(study, ONLINE) == ["a is fastest online in this setting"]


def test_predictions_stand_beside_measurements(tmp_path):
    model = run(offline_seconds=3, source="simulated", testbed="simulated")
    [study] = studies(tmp_path, [run(offline_seconds=2), model], noise=0)
    [row] = predictions(study).rows
    assert row["Ratio"].values[0] == 1.5


def test_rivals_at_their_own_counts_are_ranked_but_a_swept_count_is_a_setting(tmp_path):
    cells = [run("a", count=100, offline_seconds=1), run("b", count=2**20, offline_seconds=2)]
    [study] = studies(tmp_path, cells)
    [contest] = contests(study, TIME)
    assert study.choice(contest.best) == "b · rust · count 2^20"
    [study] = studies(tmp_path, [*cells, run("b", count=100)])
    assert [len(contest.ranking) for contest in contests(study, TIME)] == [2, 1]
