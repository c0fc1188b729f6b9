"""An experiment's `testbed`, `network` and `channel`."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from weir.planning.cell import Site
from weir.planning.modelling import MODELLING_KEYS, read_modelling
from weir.planning.scenario import MAX_RUNS
from weir.reading.document import Node, canonical, read_distinct
from weir.reading.values import one_of, parse_boolean
from weir.registry.backends import Backend
from weir.remote.inventory import Inventory, load_inventory
from weir.testbeds import KINDS, NAMED_NETWORKS, Network, NetworkError, parse_network

SITE_KEYS = ("testbed", "network", "channel", "inventory", "collect_shares", *MODELLING_KEYS)
DEFAULT_NETWORK = "lan1"
_DESCRIBING_ONE_NETWORK = ("regions", "routes", "links")
_ON_ONE_MACHINE = {"local", "emulated"}


def read_sites(fields: Mapping[str, Node]) -> list[Site]:
    testbeds = read_distinct(fields, "testbed", one_of(KINDS), "emulated")
    channels = read_distinct(fields, "channel", one_of(("tls", "plain")), "tls")
    if "plain" in channels and set(testbeds) - _ON_ONE_MACHINE:
        raise fields["channel"].error("channel: 'plain' exists for 'local' and 'emulated' alone")
    networks = [NAMED_NETWORKS[DEFAULT_NETWORK]]
    if "network" in fields:
        if testbeds == ["local"]:
            raise fields["network"].error(
                "the 'local' testbed has no 'network'; remove it, or use 'testbed: emulated'"
            )
        networks = _networks(fields["network"])
    modellings = read_modelling(fields, "simulated" in testbeds)
    inventory, collect_shares = _hosts(fields, testbeds)
    unshaped = {"local"} if "network" in fields else {"local", "hosts"}
    inventories = {"hosts": inventory}
    return [
        Site(testbed, network, channel, modelling, inventories.get(testbed), collect_shares)
        for testbed in testbeds
        for network in ([None] if testbed in unshaped else networks)
        for channel in channels
        for modelling in (modellings if testbed == "simulated" else [None])
    ]


def require_used(fields: Mapping[str, Node], sites: Iterable[Site]) -> None:
    """Whoever names an inventory expects its hosts' figures, and must not get a model's."""
    if "inventory" in fields and not any(site.inventory for site in sites):
        raise fields["inventory"].error("'inventory' needs 'testbed: hosts'")


def fit_channel(site: Site, backends: Sequence[Backend]) -> tuple[Site, str | None]:
    """`site` with a channel that all the backends speak, or the reason why there is none."""
    spoken = [
        channel
        for channel in (site.channel, "tls", "plain")
        if all(channel in backend.manifest.channels for backend in backends)
        and (channel == "tls" or site.testbed in _ON_ONE_MACHINE)
    ]
    plain = [backend.name for backend in backends if "tls" not in backend.manifest.channels]
    if plain and site.testbed not in _ON_ONE_MACHINE:
        return site, f"backend {plain[0]} cannot speak TLS, which '{site.testbed}' requires"
    if not spoken:
        return site, f"the parties have no channel that '{site.testbed}' allows in common"
    return replace(site, channel=spoken[0]), None


def _hosts(fields: Mapping[str, Node], testbeds: list[str]) -> tuple[Inventory | None, bool]:
    """The inventory, and whether shares are collected."""
    collecting = fields.get("collect_shares")
    collect_shares = not collecting or collecting.read("collect_shares", parse_boolean)
    if collecting and not collect_shares and testbeds != ["hosts"]:
        raise collecting.error("'collect_shares: false' exists for 'testbed: hosts' alone")
    if "hosts" not in testbeds:
        return None, collect_shares
    if "inventory" not in fields:
        raise fields["testbed"].error("'testbed: hosts' needs an 'inventory'")
    node = fields["inventory"]
    file = node.path("inventory")
    return node.read("inventory", lambda _: load_inventory(file.resolve())), collect_shares


def _networks(listing: Node) -> list[Network]:
    """Lists inside a mapping multiply, as an experiment's do."""
    grids = [(node, _lists_in(node)) for node in listing.alternatives()]
    size = sum(math.prod(map(len, lists.values())) for _, lists in grids)
    if size > MAX_RUNS:
        raise listing.error(f"this makes {size:,} networks; the limit is {MAX_RUNS:,} runs")
    nodes = (
        replace(node, value=dict(zip(lists, entries, strict=True))) if lists else node
        for node, lists in grids
        for entries in itertools.product(*lists.values())
    )
    networks = list(dict.fromkeys(map(_network, nodes)))
    for name, uses in Counter(network.name for network in networks if network.name).items():
        if uses > 1:
            raise listing.error(f"network: the name '{name}' stands for several networks")
    return networks


def _lists_in(network: Node) -> dict[str, list[Node]]:
    return {
        key: [entry] if canonical(key) in _DESCRIBING_ONE_NETWORK else entry.alternatives()
        for key, entry in (network.value.items() if isinstance(network.value, dict) else ())
    }


def _network(node: Node) -> Network:
    try:
        return parse_network(node.plain())
    except NetworkError as problem:
        raise node.at(problem.path).error(f"network: {problem}") from None
