"""Between `advise` and the harness: its options, the backends' declarations, and scenarios."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import yaml

from weir.analysis.advice.answer import Advice
from weir.analysis.advice.forms import experiment
from weir.analysis.advice.question import ADVERSARIES, GOALS, Question, Standing
from weir.analysis.advice.ranking import Forecast
from weir.analysis.costs.catalogue import COUNT, Variant
from weir.analysis.costs.profile import MOST_ITEMS, MOST_PARTIES
from weir.errors import WeirError
from weir.planning.modelling import parse_speed
from weir.reading.document import Node, canonical, parse_document, parse_path, read_document
from weir.reading.values import integer_within, one_of
from weir.registry.backends import Backend, find_backends
from weir.registry.offering import make_offer
from weir.results.machine import cores
from weir.simulation.coverage import obstacle
from weir.simulation.profiling import reach_of
from weir.testbeds import Network, network_label, network_to_json, parse_network

_MOST_BITS = 4096
# A confirming scenario holds the choice, and its nearest rivals within this factor of time.
_RIVALS, _RIVALS_WITHIN = 2, 10
_LONGEST_EMULATION_SECONDS = 600
_MOST_EMULATED_PARTIES = 8

T = TypeVar("T")


def read_network(network: str | None, bandwidth: str | None, rtt: str | None) -> Network:
    value: object = network or "lan1"
    if bandwidth or rtt:
        if network or not (bandwidth and rtt):
            raise WeirError("give --network, or both --bandwidth and --rtt")
        value = {"bandwidth": bandwidth, "rtt": rtt}
    elif network and network.lstrip().startswith("{"):
        value = parse_document(os.fsencode(network), Path("--network")).plain()
    try:
        if isinstance(value, str) and Path(value).suffix.lower() in (".yaml", ".yml", ".json"):
            value = _network_in(parse_path(value))
        found = parse_network(value)
    except ValueError as problem:
        raise WeirError(f"--network: {problem}") from None
    if reason := obstacle(found):
        raise WeirError(f"--network: {reason}")
    return found


def _network_in(file: Path) -> object:
    """The file is a network, or a scenario with one."""

    def networks(node: Node) -> Iterator[Node]:
        fields = node.fields("a network or a scenario")
        if "network" in fields:
            yield from fields["network"].alternatives()
        for each in fields["experiments"].alternatives() if "experiments" in fields else ():
            yield from networks(each)

    document = read_document(file)
    first, *others = [node.plain() for node in networks(document)] or [document.plain()]
    if any(other != first for other in others):
        raise WeirError(f"--network: {file} has several networks")
    return first


def read_question(
    options: Mapping[str, str],
    network: Network,
    keys: Sequence[str],
    *,
    prices: tuple[float | None, float | None],
    honest_majority: bool,
) -> Question:
    def read(name: str, parse: Callable[[str], T]) -> T:
        try:
            return parse(options[name].strip())
        except ValueError as problem:
            raise WeirError(f"--{name}: {problem}") from None

    parties = read("parties", integer_within(2, MOST_PARTIES))
    bits, goal = read("bits", integer_within(1, _MOST_BITS)), read("by", one_of(GOALS))
    if not all(price is None or 0 <= price < math.inf for price in prices):
        raise WeirError("a price must be a number that is not negative")
    if goal == "cost" and prices == (None, None):
        raise WeirError("--by cost needs --price-per-gb or --price-per-core-hour")
    if not all("=" in pair for pair in keys):
        raise WeirError("--set: write KEY=VALUE, such as packing=slots")
    return Question(
        task=canonical(options["task"]).replace("_", "-"),
        adversary=read("security", one_of(ADVERSARIES)),
        parties=parties,
        bits=bits,
        count=read("count", integer_within(1, MOST_ITEMS)),
        network=network_label(network),
        mbit_s=min(map(network.link_bandwidth, range(parties))) / 1e6,
        reach=cache(partial(reach_of, network)),
        honest_majority=honest_majority,
        cpu_speed=read("cpu-speed", parse_speed),
        price_per_gb=prices[0],
        price_per_core_hour=prices[1],
        goal=goal,
        keys={canonical(key): text.strip() for key, _, text in (p.partition("=") for p in keys)},
        standing=partial(_standing, parties, bits),
    )


_backends = cache(find_backends)


def _backend_of(variant: Variant) -> Backend | None:
    """Results may come from a backend that is not here, of which nothing more is known."""
    backend = _backends().get(variant.backend.partition("+")[0])
    return backend if backend and variant.protocol in backend.protocols else None


def _standing(parties: int, bits: int, variant: Variant) -> Standing:
    if not (backend := _backend_of(variant)):
        return Standing()
    declared = backend.protocols[variant.protocol].keys
    given = {
        name: Node(Path(), 0, str(value))
        for name, value in (*variant.keys, ("parties", parties), ("bits", bits))
        if name in declared and COUNT not in str(value) and declared[name].type != "path"
    }
    offer = make_offer(backend, variant.protocol, given, any_parties=True)
    refusals = (f"{refusal.key}: {refusal.reason}" for refusal in offer.refusals)
    if reason := next(refusals, offer.unsupported or offer.protocol.caveat):
        return Standing(excluded=reason)
    if make_offer(backend, variant.protocol, given).refusals:
        return Standing(note=f"the backend cannot run {parties} parties as it stands")
    return Standing()


def experiment_on(network: Network, forecast: Forecast, question: Question) -> dict[str, object]:
    """Without the keys that a row shows but that the protocol takes from another."""
    keys, variant = experiment(forecast, question), forecast.candidate.variant
    if backend := _backend_of(variant):
        known = {"protocol", "backend", *backend.protocols[variant.protocol].keys}
        keys = {name: value for name, value in keys.items() if name in known}
    return keys | {"network": network_to_json(network)}


def write_scenario(advice: Advice, network: Network, file: Path) -> None:
    """Emulated where this machine has the cores and the user the time, and else simulated."""
    question, best = advice.question, advice.ranking[0]
    rivals = (each for each in advice.ranking[1:] if each.seconds < _RIVALS_WITHIN * best.seconds)
    chosen = [best, *list(rivals)[:_RIVALS]]
    can_emulate = question.cpu_speed == 1 and all(
        question.parties <= _MOST_EMULATED_PARTIES
        and each.seconds <= _LONGEST_EMULATION_SECONDS
        and (question.parties <= cores() or each.cpu_seconds <= each.seconds * cores() / 2)
        for each in chosen
    )
    scenario = {
        "description": f"Whether {best.candidate.name} is the best choice",
        "testbed": "emulated" if can_emulate else "simulated",
        **({} if question.cpu_speed == 1 else {"cpu_speed": question.cpu_speed}),
        "experiments": [experiment_on(network, each, question) for each in chosen],
    }
    try:
        with file.open("x", encoding="utf-8") as out:
            yaml.safe_dump(scenario, out, sort_keys=False, allow_unicode=True)
    except FileExistsError:
        raise WeirError(f"--scenario: {file} exists; name a new file") from None
