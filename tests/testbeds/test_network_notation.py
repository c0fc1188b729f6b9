import pytest

from weir.testbeds import (
    NAMED_NETWORKS,
    NetworkError,
    network_label,
    network_to_json,
    parse_network,
    units,
)
from weir.testbeds.link_check import representative_pairs, shared_links

PLAIN = {"bandwidth": "1 Gbit/s", "rtt": "3 ms"}
ROUTE = {"between": ["EU", "us"], "rtt": "80 ms", "bandwidth": "200 Mbit/s", "loss": "0.1%"}
WORLD = PLAIN | {
    "regions": ["eu", "US"],
    "routes": [ROUTE],
    "links": [{"party": 4, "bandwidth": "10 Mbit/s", "extra_rtt": "20 ms"}],
    "jitter": "0.1 ms",
    "congestion_control": "CUBIC",
    "tcp_buffer": "4 MiB",
    "mtu": 1500,
}


@pytest.mark.parametrize(
    "text",
    [
        *("100Mbps", "100 Mbit/s", "100mbit", "100 mbps", "100 MBPS", "100 Mb/s", "100 MBit/s"),
        *("0.1 Gbit/s", "1e8 bit/s", "100_000 kbps", "12.5 MB/s", " 100\u00a0Mbits/sec "),
    ],
)
def test_bandwidths_as_people_type_them(text):
    assert units.parse_bandwidth(text) == 100_000_000


@pytest.mark.parametrize("text", ["100ms", "0.1 s", ".1s", "100 MS", "1e5 us", "100000 \u00b5s"])
def test_times_as_people_type_them(text):
    assert units.parse_time(text) == 0.1


@pytest.mark.parametrize(
    ("change", "path", "words"),
    [
        ({"bandwidth": 100}, ("bandwidth",), "no unit"),
        ({"bandwidth": "100 MBps"}, ("bandwidth",), "ambiguous"),
        ({"bandwidth": "100 mb/s"}, ("bandwidth",), "ambiguous"),
        ({"bandwidth": "100 MB"}, ("bandwidth",), "ambiguous"),
        ({"bandwidth": "1,000 Mbit/s"}, ("bandwidth",), "not a quantity"),
        ({"bandwidth": "100 M"}, ("bandwidth",), "not a bandwidth"),
        ({"bandwidth": "0 Mbit/s"}, ("bandwidth",), "out of range"),
        ({"rtt": 0.1}, ("rtt",), "no unit"),
        ({"rtt": "-1 ms"}, ("rtt",), "not a quantity"),
        ({"rtt": "1e99 s"}, ("rtt",), "out of range"),
        ({"RTT": "1 ms"}, ("RTT",), "twice"),
        ({"bandwith": "1 Mbit/s"}, ("bandwith",), "did you mean 'bandwidth'"),
        ({"loss": 0.1}, ("loss",), "no unit"),
        ({"jitter": "2 ms"}, (), "a third"),
        ({"name": "wan"}, ("name",), "another network"),
        ({"congestion_control": "reno\nlink"}, ("congestion_control",), "not a congestion"),
        ({"regions": ["eu", "us"]}, ("regions",), "no route joins"),
        ({"regions": ["eu", "usa"], "routes": [ROUTE]}, ("routes", 0, "between"), "mean 'usa'"),
        (WORLD | {"routes": [ROUTE, ROUTE]}, ("routes", 1, "between"), "already"),
        ({"links": [{"bandwidth": "1 Gbit/s"}]}, ("links", 0), "'party' is missing"),
    ],
)
def test_a_bad_network_names_the_key_and_the_cause(change, path, words):
    with pytest.raises(NetworkError, match=words) as caught:
        parse_network(PLAIN | change)
    assert caught.value.path == path


def test_named_networks():
    assert parse_network(" WAN") == parse_network({"bandwidth": "100Mbps", "rtt": "0.1 s"})
    assert network_label(parse_network("Lan1")) == "lan1"
    with pytest.raises(NetworkError, match="did you mean 'wan500'"):
        parse_network("wan5000")


def test_the_canonical_form_reads_back_and_labels_differ():
    values = [*NAMED_NETWORKS, PLAIN, PLAIN | {"loss": "1%"}, WORLD, WORLD | {"mtu": 9000}]
    networks = [parse_network(value) for value in values]
    assert [parse_network(network_to_json(network)) for network in networks] == networks
    assert len({network_label(network) for network in networks}) == len(networks)


def test_what_a_pair_sees():
    world = parse_network(WORLD)
    seen = [world.pair(*ends) for ends in [(0, 2), (0, 1), (1, 4)]]
    assert [pair.bandwidth / 1e6 for pair in seen] == [1000, 200, 10]
    assert [pair.rtt for pair in seen] == pytest.approx([0.003, 0.08, 0.1])
    assert [pair.loss for pair in seen] == [0, 0.001, 0.001]


def test_the_check_covers_each_kind_of_link_once():
    world = parse_network(WORLD)
    assert representative_pairs(world, 6) == [(0, 1), (0, 2), (0, 4)]
    assert list(shared_links(world, 6)) == [("from eu to us", 200_000_000, [(0, 1), (2, 3)])]
    assert representative_pairs(parse_network("wan"), 32) == [(0, 1)]
