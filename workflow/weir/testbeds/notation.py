"""A scenario's `network` value: reading it, and writing it back in one canonical form."""

import hashlib
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any, TypeVar

from weir.errors import suggest
from weir.testbeds import units
from weir.testbeds.network import NAMED_NETWORKS, Link, Network, Route

MAX_REGIONS = 32
_Record = TypeVar("_Record", Network, Route, Link)


class NetworkError(ValueError):
    """A bad `network` value. `path` leads from that value to the key or item at fault."""

    def __init__(self, problem: str, path: tuple[str | int, ...] = ()) -> None:
        where = ".".join(map(str, path))
        super().__init__(f"{where}: {problem}" if path else problem)
        self.problem, self.path = problem, path


@contextmanager
def _at(step: str | int) -> Iterator[None]:
    try:
        yield
    except NetworkError as error:
        raise NetworkError(error.problem, (step, *error.path)) from None
    except ValueError as error:
        raise NetworkError(str(error), (step,)) from None


def _choose(value: object, choices: Iterable[str], what: str) -> str:
    name, known = str(value).strip().lower(), list(choices)
    if name in known:
        return name
    raise NetworkError(f"unknown {what} {value!r}; {suggest(name, known)}")


@dataclass(frozen=True)
class _Key:
    read: Callable[[Any], Any]
    write: Callable[[Any], Any]


def _ranged(read: Callable[[Any], Any], write: Callable[[Any], Any], low: Any, high: Any) -> _Key:
    def checked(value: object) -> Any:
        number = read(value)
        if not read(low) <= number <= read(high):
            raise NetworkError(f"{value} is out of range; choose from {low} to {high}")
        return number

    return _Key(checked, write)


def _listed(read: Callable[[Any], Any], write: Callable[[Any], Any]) -> _Key:
    def each(values: object) -> tuple[Any, ...]:
        if not isinstance(values, list | tuple) or len(values) > 1000:
            raise NetworkError("expected a list of at most 1000 items")
        items = []
        for index, value in enumerate(values):
            with _at(index):
                items.append(read(value))
        return tuple(items)

    return _Key(each, lambda items: [write(item) for item in items])


def _integer(value: object) -> int:
    if not str(value).strip().isdecimal():
        raise NetworkError(f"{value!r} is not a whole number")
    return int(str(value))


def _name(value: object) -> str:
    name = str(value).strip().lower()
    if not isinstance(value, str | int) or not re.fullmatch(r"\w[\w .-]{0,63}", name):
        raise NetworkError(f"{value!r} is not a name of 1 to 64 letters, digits, '-' or '.'")
    return name


def _algorithm(value: object) -> str:
    name = str(value).strip().lower()
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,14}", name):
        raise NetworkError(f"{value!r} is not a congestion control such as reno, cubic or bbr")
    return name


def _read(kind: type[_Record], value: object) -> _Record:
    if not isinstance(value, Mapping):
        raise NetworkError(f"expected a mapping, not {value!r}")
    given: dict[str, Any] = {}
    for typed, item in value.items():
        with _at(typed):
            key = _choose(
                str(typed).replace("-", "_"), (field.name for field in fields(kind)), "key"
            )
            if key in given:
                raise NetworkError("this key is given twice")
            given[key] = _KEYS[key].read(item)
    for field in fields(kind):
        if field.default is MISSING and field.name not in given:
            raise NetworkError(f"the key {field.name!r} is missing")
    return kind(**given)


def _write(record: Network | Route | Link) -> dict[str, Any]:
    return {
        field.name: _KEYS[field.name].write(value)
        for field in fields(record)
        if (value := getattr(record, field.name)) != field.default
    }


_BANDWIDTH = _ranged(units.parse_bandwidth, units.format_bandwidth, "1 Mbit/s", "400 Gbit/s")
_TIME = _ranged(units.parse_time, units.format_time, "0 ms", "2 s")
_KEYS: dict[str, _Key] = {
    "bandwidth": _BANDWIDTH,
    "rtt": _TIME,
    "name": _Key(_name, str),
    "jitter": _TIME,
    "loss": _ranged(units.parse_percentage, units.format_percentage, "0%", "10%"),
    "bottleneck": _BANDWIDTH,
    "regions": _listed(_name, str),
    "routes": _listed(lambda value: _read(Route, value), _write),
    "between": _listed(_name, str),
    "links": _listed(lambda value: _read(Link, value), _write),
    "party": _ranged(_integer, int, 0, 999),
    "extra_rtt": _TIME,
    "congestion_control": _Key(_algorithm, str),
    "tcp_buffer": _ranged(units.parse_size, units.format_size, "64 KiB", "1 GiB"),
    "mtu": _ranged(_integer, int, 1280, 9000),
}


def _check_routes(network: Network) -> None:
    regions = list(dict.fromkeys(network.regions))
    if len(regions) > MAX_REGIONS:
        raise NetworkError(f"at most {MAX_REGIONS} regions are supported", ("regions",))
    joined: set[frozenset[str]] = set()
    for index, route in enumerate(network.routes):
        with _at("routes"), _at(index), _at("between"):
            if not regions:
                raise NetworkError("routes need the key 'regions'")
            ends = frozenset(_choose(end, regions, "region") for end in route.between)
            if len(route.between) != 2 or len(ends) != 2:
                raise NetworkError("expected two different regions")
            if ends in joined:
                raise NetworkError("these regions already have a route")
            joined.add(ends)
    for one, other in itertools.combinations(regions, 2):
        if {one, other} not in joined:
            raise NetworkError(f"no route joins {one!r} and {other!r}", ("regions",))


def _check(network: Network) -> None:
    _check_routes(network)
    if len({link.party for link in network.links}) != len(network.links):
        raise NetworkError("a party has two links", ("links",))
    paths: list[Network | Route] = [network, *network.routes]
    for path in paths:
        if 3 * (network.jitter if path.jitter is None else path.jitter) > path.rtt:
            rtt = units.format_time(path.rtt)
            raise NetworkError(f"jitter may be at most a third of the round trip, here {rtt}")
    if network.name in NAMED_NETWORKS and network != NAMED_NETWORKS[network.name]:
        raise NetworkError(f"{network.name!r} is the name of another network", ("name",))


def parse_network(value: object) -> Network:
    """Reads a name or a mapping. A mapping that spells out a named network gets that name."""
    if not isinstance(value, Mapping):
        return NAMED_NETWORKS[_choose(value, NAMED_NETWORKS, "network")]
    network = _read(Network, value)
    _check(network)
    same = (named for named in NAMED_NETWORKS.values() if replace(named, name=None) == network)
    return next(same, network)


def network_to_json(network: Network) -> dict[str, Any]:
    """The canonical mapping, without defaults. `parse_network` reads it back."""
    return _write(network)


def network_label(network: Network) -> str:
    """The text of a row's `network` column."""
    if network.name:
        return network.name
    label = f"{units.format_bandwidth(network.bandwidth)}, {units.format_time(network.rtt)}"
    rest = {key: value for key, value in _write(network).items() if key not in ("bandwidth", "rtt")}
    if network.regions or network.links:
        return f"{label}, topology {hashlib.sha256(json.dumps(rest).encode()).hexdigest()[:8]}"
    return label + "".join(f", {key} {value}" for key, value in rest.items())
