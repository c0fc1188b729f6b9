import json
import math

import pytest
from made_up_traces import MB, all_to_all, end, network, one_way, receive, seconds, send, stage
from pytest import approx

from weir.simulation import trace
from weir.simulation.coverage import gap
from weir.simulation.replay import replay

FAST = "100 Gbit/s"


def test_bytes_take_the_links_time_and_headers_count():
    assert seconds(one_way(10 * MB), network()) == approx(1.009, rel=0.002)
    assert seconds(one_way(10 * MB), network(mtu=1500)) == approx(1.047, rel=0.002)


def test_each_message_of_a_chain_takes_half_a_round_trip():
    ping = stage([send(1, 1), receive(1)] * 5, [receive(0), send(0, 1)] * 5)
    assert seconds(ping, network(FAST, "100 ms")) == approx(0.5, rel=0.002)


def test_threads_and_parties_have_their_own_cores_at_the_given_speed():
    party = {1: [("spawn", 10**9, [5, 6], 0), end(1)], 5: [end(2)], 6: [end(3)]}
    assert seconds(stage(party, party), network()) == approx(5)
    assert seconds(stage(party, party), network(), cpu_speed=2) == approx(2.5)


def test_a_message_reaches_only_its_own_stream():
    spawn = [("spawn", 0, [5, 6], 0), end()]
    sender = {1: spawn, 5: [send(1, 1, after=2), end()], 6: [send(1, 1), end()]}
    reader = {1: spawn, 5: [receive(0), end(1)], 6: [receive(0), end()]}
    assert seconds(stage(sender, reader), network()) == approx(3, rel=0.001)


def test_work_overlaps_sending_only_as_far_as_the_buffer_goes():
    busy = stage([send(1, 10 * MB), end(1)], [receive(0), end()])
    assert seconds(busy, network(tcp_buffer="16 MiB")) == approx(1, rel=0.02)
    assert seconds(busy, network(tcp_buffer="1 MB")) == approx(1.9, rel=0.02)


@pytest.mark.parametrize("parties", [3, 12])
def test_peers_share_a_partys_link(parties):
    taken = seconds(all_to_all(parties, MB), network(tcp_buffer="2 MB"))
    assert taken == approx((parties - 1) / 10, rel=0.03)


def test_messages_larger_than_the_buffer_make_all_wait_for_one_receiver():
    assert seconds(all_to_all(6, MB), network(tcp_buffer="100 kB")) > 1.5 * 0.5


def test_senders_share_the_receivers_link():
    senders = [[send(0, 5 * MB), end()]] * 3
    gathering = stage([receive(1), receive(2), receive(3), end()], *senders)
    assert seconds(gathering, network()) == approx(1.5, rel=0.03)


def test_bottlenecks_routes_and_single_links_limit_those_who_cross_them():
    exchange, wide = all_to_all(4, MB), "8 Gbit/s"
    route = {"between": ["a", "b"], "rtt": "0 ms", "bandwidth": "80 Mbit/s"}
    for megabytes, links in [
        (12, network(wide, bottleneck="80 Mbit/s")),
        (4, network(wide, regions=["a", "b"], routes=[route])),
        (3, network(wide, links=[{"party": 2, "bandwidth": "80 Mbit/s"}])),
    ]:
        assert seconds(exchange, links) == approx(megabytes / 10, rel=0.05)


def test_slow_start_doubles_the_window_which_a_later_phase_keeps():
    size = 10 * 8948 * (1 + 2 + 4 + 8) - 1000
    phases = replay([one_way(size, "setup"), one_way(size)], network(FAST, "100 ms"))
    assert max(phases["setup"]) == approx(0.35, rel=0.01)
    assert max(phases["offline"]) == approx(0.05, rel=0.01)


def test_a_small_buffer_limits_each_round_trip():
    taken = seconds(one_way(100 * MB), network(FAST, "100 ms", tcp_buffer="1 MB"))
    assert 100 * 0.1 < taken < 140 * 0.1


def test_jitter_follows_the_seed_and_keeps_the_mean():
    ping = stage([send(1, 1), receive(1)] * 200, [receive(0), send(0, 1)] * 200)
    links = network(FAST, "100 ms", jitter="20 ms")
    first, again, other = (seconds(ping, links, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first == approx(20, abs=4 * 0.02 * math.sqrt(200))


def test_a_message_that_none_sent_is_an_error():
    with pytest.raises(trace.TraceError, match="none sent"):
        seconds(stage([receive(1), end()], [end()]), network())


def test_work_behind_the_trace_is_not_guessed():
    record = {"offline_bytes": 1000, "offline_cpu_seconds": 0.01}
    assert gap([one_way(1000)], record) is None
    assert "messages" in gap([one_way(999)], record)
    assert "threads" in gap([one_way(1000)], record | {"offline_cpu_seconds": 1})


BEGIN = {"stream": 1, "cpu_nanos": 5, "step": "begin", "phase": "setup"}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ({"step": "dance"}, "is no step"),
        ({"step": "send", "peer": 1, "bytes": -1}, "is no step"),
        ({"step": "end", "cpu_nanos": 10**400}, "is no step"),
        ({"step": "end", "note": "x" * trace.LONGEST_LINE}, "is no step"),
        ({"step": "send", "peer": 2}, "cannot have happened"),
        ({"step": "send"}, "cannot have happened"),
        ({"step": "end", "cpu_nanos": 1}, "cannot have happened"),
        ({"step": "spawn", "streams": [1]}, "left no trace"),
        ({"step": "begin", "phase": "online"}, "same phases"),
    ],
)
def test_a_backends_bad_trace_is_named(tmp_path, line, complaint):
    for party, lines in enumerate([[BEGIN, {"stream": 1, "cpu_nanos": 9} | line], [BEGIN]]):
        trace.party_file(tmp_path, party).write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(trace.TraceError, match=complaint):
        trace.gather(tmp_path, 2)


def test_threads_nested_without_end_are_refused(tmp_path):
    nested = (
        {"stream": stream, "cpu_nanos": 9, "step": "spawn", "streams": [stream + 1]}
        for stream in range(1, 2000)
    )
    trace.party_file(tmp_path, 0).write_text("\n".join(map(json.dumps, [BEGIN, *nested])))
    with pytest.raises(trace.TraceError, match="nested its threads"):
        trace.gather(tmp_path, 1)
