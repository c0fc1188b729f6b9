import pytest
from made_up_traces import MB, all_to_all, network, seconds
from pytest import approx

from weir.analysis.costs.model import CostModel, Sample
from weir.analysis.costs.profile import Demand, Reach
from weir.simulation.profiling import profile_of, reach_of

REACH = Reach(link_rate=10 * MB, rtt=0.01)


def traced(parties, batches):
    return all_to_all(parties, 300_000, batches, work=0.004)


@pytest.fixture(scope="module")
def model():
    def sample(parties, batches):
        profile = profile_of([traced(parties, batches)], {"offline_cpu_seconds": 1})
        return Sample(parties, batches * 100 - 1, batches * 100, profile)

    return CostModel([sample(parties, batches) for parties in (2, 3, 4) for batches in (1, 5)])


@pytest.mark.parametrize(
    "links",
    [
        network("50 Mbit/s", "1 ms"),
        network("1 Gbit/s", "100 ms"),
        network("10 Gbit/s", "1 ms"),
        network("1 Gbit/s", "5 ms", bottleneck="500 Mbit/s"),
    ],
)
def test_the_interval_holds_the_replay_of_a_size_that_the_fit_has_not_seen(model, links):
    predicted = model.seconds(10, 1950, reach_of(links, 10))
    doubt = model.doubt(10, 1950, model.checks(lambda parties: reach_of(links, parties)))
    assert predicted / doubt < seconds(traced(10, 20), links) < predicted * doubt
    assert doubt < 1.5


def test_bytes_are_exact_and_batches_round_up(model):
    assert model.produced(101) == 200
    assert model.profile(1000, 10**6)["offline"].bytes == approx(1000 * 999 * 10**4 * 300_000)


def test_a_small_count_pays_for_the_least_batch_where_batches_vary():
    profile = {"offline": Demand(1, 1, 1, 0, 1, 1, 1)}
    varying = CostModel([Sample(2, 1, 16_472, profile), Sample(2, 100_000, 131_072, profile)])
    assert varying.produced(1000) == 16_472
    assert varying.produced(110_000) == 131_072


def fitted(total_bytes):
    def sample(parties, count):
        sent = total_bytes(parties, count)
        return Sample(
            parties, count, count, {"offline": Demand(0, sent / parties, 1, 0, 1, sent, 0)}
        )

    return CostModel([sample(parties, count) for parties in (2, 3, 4, 6, 8) for count in (9, 99)])


@pytest.mark.parametrize(
    "law", [lambda n, x: 1000 * (n - 1) * x, lambda n, x: n * (n - 1) * (n * x + 500)]
)
def test_stars_and_cubes_are_told_from_pairs(law):
    assert fitted(law).profile(500, 10**6)["offline"].bytes == approx(law(500, 10**6), rel=0.01)


def test_a_law_that_the_model_lacks_shows_in_the_held_out_sizes():
    def doubt(law):
        model = fitted(law)
        return model.doubt(16, 99, model.checks(lambda _: REACH))

    assert doubt(lambda n, x: MB * 3**n * x) > 2 * doubt(lambda n, x: MB * n * (n - 1) * x)


def test_a_route_is_shared_by_all_who_cross_it():
    route = {"between": ["a", "b"], "rtt": "90 ms", "bandwidth": "80 Mbit/s"}
    reach = reach_of(network("1 Gbit/s", "1 ms", regions=["a", "b"], routes=[route]), 1000)
    assert reach.rtt == approx(0.09, rel=0.01)
    assert reach.shared_rate == approx(4 * 10 * MB, rel=0.02)  # a quarter goes each way


def test_one_small_run_of_more_parties_does_not_bend_the_cost_per_item():
    def sample(parties, count):
        compute, trips = 5 + (parties - 1) * (1 + count), parties + count
        return Sample(parties, count, count, {"online": Demand(compute, 0, trips, 0, 0, 0, 0)})

    demand = CostModel([sample(2, 1), sample(2, 100), sample(3, 1)]).profile(11, 1000)["online"]
    assert (demand.compute, demand.trips) == (approx(10_015), approx(1011))
