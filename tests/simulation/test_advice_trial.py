"""Holds the shipped advice against emulation, on random questions. It takes some minutes:

    WEIR_ADVICE_TRIAL=/tmp/trial pytest -s tests/simulation/test_advice_trial.py

The folder keeps the runs, so an interrupted trial resumes.
"""

import os
import random
from pathlib import Path

import pytest
import yaml

from weir.analysis.advice.candidates import field_of
from weir.analysis.advice.ranking import rank
from weir.analysis.costs.catalogue import read_table
from weir.cli.questions import experiment_on, read_question
from weir.paths import COST_MODELS
from weir.planning.plan import make_plan
from weir.sweep import Sweep
from weir.testbeds import parse_network

FOLDER = os.environ.get("WEIR_ADVICE_TRIAL")
QUESTIONS, NETWORKS = 20, 4
# A question is drawn again unless two protocols answer it so soon. Slower rivals do not run.
BEST_SECONDS, RIVAL_SECONDS, RIVALS = 2.5, 5, 2
TASKS = [
    ("triples", "passive", (8, 64)),
    ("triples", "passive", (8, 64)),
    ("ole", "passive", (32, 128)),
    ("ole", "active", (64, 128)),
    ("arithmetic", "passive", (64, 64)),
    ("circuit", "passive", (1, 1)),
]


def draw_questions(rng):
    def log_uniform(low, high):
        return round(low * (high / low) ** rng.random())

    places = [
        (
            parties,
            {"bandwidth": f"{log_uniform(10, 1000)} Mbit/s", "rtt": f"{log_uniform(1, 300)} ms"},
        )
        for parties in [2] * (NETWORKS - 1) + [3]
    ]
    entries = read_table(COST_MODELS)
    while True:
        (task, security, widths), (parties, links) = rng.choice(TASKS), rng.choice(places)
        options = {"task": task, "security": security, "parties": parties, "by": "time"}
        options |= {"bits": rng.randint(*widths), "count": log_uniform(100, 2**21), "cpu-speed": 1}
        network = parse_network(links)
        texts = {name: str(value) for name, value in options.items()}
        question = read_question(texts, network, [], prices=(None, None), honest_majority=True)
        ranking = rank(field_of(entries, question).candidates, question)
        quick = [each for each in ranking if each.seconds <= RIVAL_SECONDS][: 1 + RIVALS]
        if len(quick) > 1 and quick[0].seconds <= BEST_SECONDS:
            yield question, {each: experiment_on(network, each, question) for each in quick}


@pytest.mark.skipif(not FOLDER, reason="set WEIR_ADVICE_TRIAL to a folder")
def test_first_choice_is_within_a_tenth_of_the_fastest():
    folder, drawn = Path(FOLDER), draw_questions(random.Random(1))
    trials = [next(drawn) for _ in range(QUESTIONS)]
    experiments = [keys for _, rivals in trials for keys in rivals.values()]
    folder.mkdir(exist_ok=True)
    file = folder / "scenario.yaml"
    file.write_text(yaml.safe_dump({"repetitions": 1, "experiments": experiments}))
    records = Sweep(make_plan(file), folder).run_directly()
    assert [record["status"] for record in records] == ["ok"] * len(experiments)

    times = (sum(r[f"{p}_seconds"] or 0 for p in ("setup", "offline", "online")) for r in records)
    regrets = []
    for question, rivals in trials:
        measured = {forecast: next(times) for forecast in rivals}
        regrets.append(next(iter(measured.values())) / min(measured.values()))
        size = f"{question.parties} parties, {question.bits} bits, count {question.count}"
        print(
            f"{regrets[-1]:.2f} {question.task}, {question.adversary}, {size}, {question.network}"
        )
        for forecast, seconds in measured.items():
            print(f"    {forecast.candidate.name}: {forecast.seconds:.3f} s, found {seconds:.3f} s")
    assert max(regrets) <= 1.1
