"""Multiplying an experiment's lists into cells.

A value that no cell can take is a mistake, and is refused. A value that only some cells can take
makes the others `unsupported`.
"""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress

from weir.planning.cell import Cell
from weir.planning.scenario import TOP_LEVEL_KEYS, Scenario, parse_repetitions
from weir.planning.sites import SITE_KEYS, fit_channel, read_sites, require_used
from weir.reading.document import Node, read_one
from weir.reading.values import one_of, parse_integer
from weir.registry.backends import Backend, backends_offering, protocol_names
from weir.registry.keys import Key, Value
from weir.registry.offer import Offer, Refusal
from weir.registry.offering import make_offer

Team = tuple[Backend, ...]

_HARNESS_KEYS = ("protocol", "backend", "repetitions", *SITE_KEYS)
_ELSEWHERE = {
    TOP_LEVEL_KEYS: "at the top level, beside 'experiments'",
    ("bandwidth", "rtt", "jitter", "loss"): "in 'network', as in {bandwidth: 1 Gbit/s, rtt: 5 ms}",
}


class Experiment:
    def __init__(self, node: Node, scenario: Scenario) -> None:
        self._node = node
        self._backends = scenario.backends
        self._teams: dict[str, list[Team]] = {}
        fields = node.fields("an experiment")
        if "protocol" not in fields:
            node.fields("an experiment", self._keys_of(self._known_protocols()))
            raise node.error("an experiment needs a 'protocol'")
        listed = fields["backend"].alternatives() if "backend" in fields else []
        teams = list(dict.fromkeys(item.read("backend", self._parse_team) for item in listed))
        self._teams = dict(
            self._protocol(item, teams) for item in fields["protocol"].alternatives()
        )
        what = f"an experiment on {', '.join(self._teams)}"
        known = self._keys_of(list(self._teams))
        for keys, place in _ELSEWHERE.items():
            node.refuse_misplaced(set(keys).difference(known), place)
        node.fields(what, known)
        self._sites = read_sites(scenario.inherited | fields)
        require_used(fields, self._sites)
        self.repetitions = read_one(fields, "repetitions", parse_repetitions, scenario.repetitions)
        self._lists = {
            key: value.alternatives() for key, value in fields.items() if key not in _HARNESS_KEYS
        }

    def size(self) -> int:
        """The number of cells, found without making them."""
        return len(self._sites) * sum(
            len(teams) * math.prod(map(len, self._lists_for(protocol).values()))
            for protocol, teams in self._teams.items()
        )

    def cells(self) -> list[Cell]:
        cells: list[Cell] = []
        taken: set[Node] = set()
        complaints: dict[Node, str] = {}
        # A model may have more parties than a backend can run.
        kinds = itertools.groupby(self._sites, lambda site: bool(site.modelling))
        groups = [(modelled, list(sites)) for modelled, sites in kinds]
        for (protocol, team, given), (modelled, sites) in itertools.product(
            self._combinations(), groups
        ):
            offer = self._offer(protocol, team, given, modelled)
            refused = {refusal.key: refusal.reason for refusal in offer.refusals}
            label = f"{protocol} on {'+'.join(backend.name for backend in team)}"
            unsupported = offer.unsupported
            for key, reason in refused.items():
                unsupported = f"{label}: {key}: {reason}"
                complaints.setdefault(given.get(key, self._node), unsupported)
            if _offered_by(team, protocol):
                taken.update(node for key, node in given.items() if key not in refused)
            if not refused:
                taken.add(self._node)
            public = _public_values(offer, given)
            cells += [
                Cell(
                    self._node,
                    protocol,
                    team,
                    site,
                    offer.protocol,
                    offer.values,
                    public | site.columns,
                    unsupported or unfit,
                )
                for site, unfit in (fit_channel(site, team) for site in sites)
            ]
        for node, complaint in complaints.items():
            if node not in taken:
                raise node.error(complaint)
        return cells

    def _combinations(self) -> Iterator[tuple[str, Team, dict[str, Node]]]:
        for protocol, teams in self._teams.items():
            lists = self._lists_for(protocol)
            for team, nodes in itertools.product(teams, itertools.product(*lists.values())):
                yield protocol, team, dict(zip(lists, nodes, strict=True))

    def _offer(self, protocol: str, team: Team, given: dict[str, Node], modelled: bool) -> Offer:
        if not _offered_by(team, protocol):
            # Another backend's declaration tells what the row would have been.
            stand_in = make_offer(self._offering(protocol)[0], protocol, given, modelled)
            absent = next(backend.name for backend in team if protocol not in backend.protocols)
            reason = f"backend {absent} does not offer {protocol}"
            return Offer(stand_in.protocol, stand_in.values, [], reason)
        if len(team) > 2 and "parties" not in given:
            given = given | {"parties": Node(self._node.file, self._node.line, str(len(team)))}
        first, *others = offers = [make_offer(each, protocol, given, modelled) for each in team]
        refusals = [refusal for offer in offers for refusal in offer.refusals]
        refusals += [
            Refusal(key, "this backend has no such key")
            for key in given
            if any(key not in offer.values for offer in offers)
        ]
        parties = first.values["parties"]
        if isinstance(parties, int) and parties < len(team):
            refusals.append(Refusal("parties", f"{len(team)} backends need as many parties"))
        unsupported = next((offer.unsupported for offer in offers if offer.unsupported), None)
        if any(other.values != first.values for other in others):
            unsupported = unsupported or "these backends differ in their keys or defaults"
        return Offer(first.protocol, first.values, refusals, unsupported)

    def _protocol(self, node: Node, teams: list[Team]) -> tuple[str, list[Team]]:
        protocol = node.read("protocol", one_of(self._known_protocols()))
        offering = self._offering(protocol)
        if teams and not any(_offered_by(team, protocol) for team in teams):
            names = ", ".join(backend.name for backend in offering)
            raise node.error(f"no listed backend offers {protocol}; those that do: {names}")
        return protocol, teams or [(offering[0],)]

    def _parse_team(self, text: str) -> Team:
        return tuple(self._backends[one_of(self._backends)(name)] for name in text.split("+"))

    def _known_protocols(self) -> list[str]:
        return protocol_names(self._backends.values())

    def _offering(self, protocol: str) -> list[Backend]:
        return backends_offering(protocol, self._backends.values())

    def _declared(self, protocol: str) -> list[str]:
        teams = self._teams.get(protocol, [self._offering(protocol)])
        declarations = (backend.protocols.get(protocol) for team in teams for backend in team)
        return [key for declared in declarations if declared for key in declared.keys]

    def _keys_of(self, protocols: list[str]) -> list[str]:
        declared = (key for protocol in protocols for key in self._declared(protocol))
        return list(dict.fromkeys([*_HARNESS_KEYS, *declared]))

    def _lists_for(self, protocol: str) -> dict[str, list[Node]]:
        declared = self._declared(protocol)
        return {key: nodes for key, nodes in self._lists.items() if key in declared}


def _offered_by(team: Team, protocol: str) -> bool:
    return all(protocol in backend.protocols for backend in team)


def _public_values(offer: Offer, given: dict[str, Node]) -> dict[str, Value]:
    return {
        name: _shown(key, offer.values[name], given.get(name))
        for name, key in offer.protocol.keys.items()
        if not key.private
    }


def _shown(key: Key, value: Value, node: Node | None) -> Value:
    """Paths and refused values appear as they were typed."""
    is_folder = key.type == "folder" and not key.is_builtin(str(value))
    if node is None or (value is not None and not is_folder and not key.files(value)):
        return value
    if key.type == "integer":
        with suppress(ValueError):
            return parse_integer(node.text())
    typed: Value = node.plain()
    return typed
