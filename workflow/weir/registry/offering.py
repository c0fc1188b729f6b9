"""What one backend makes of a protocol's keys: defaults filled in, cases applied."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from weir import circuits
from weir.reading.document import Node, canonical
from weir.registry import spending
from weir.registry.backends import Backend
from weir.registry.keys import LIMITS, Value
from weir.registry.lengths import checked_length
from weir.registry.manifest import Case, Protocol, changed
from weir.registry.offer import Offer, Refusal

_REPLACEABLE = Case.model_fields.keys() - {"when", "keys", "unsupported"}


def make_offer(
    backend: Backend, name: str, given: Mapping[str, Node], any_parties: bool = False
) -> Offer:
    """`any_parties` lifts the limit on parties, unless the protocol is for two."""

    def offer_of(name: str, given: Mapping[str, Node]) -> Offer:
        if name not in backend.protocols:
            raise ValueError(f"backend {backend.name} does not offer {name}")
        return _plain_offer(backend, name, given, any_parties)

    offer = offer_of(name, given)
    try:
        return offer if offer.refusals else spending.resolve(name, offer, given, offer_of)
    except spending.Refused as refused:
        return replace(offer, refusals=[Refusal(refused.key, str(refused))])


def _plain_offer(
    backend: Backend, name: str, given: Mapping[str, Node], any_parties: bool
) -> Offer:
    applied: tuple[int, ...] = ()
    unsupported = None
    protocol = _with_cases(backend, name, applied, any_parties)
    values, refusals = _read(protocol, given)
    for index, case in enumerate(protocol.cases):
        if _matches(case, values):
            applied += (index,)
            protocol = _with_cases(backend, name, applied, any_parties)
            unsupported = unsupported or case.unsupported
            values, refusals = _read(protocol, given)
    refusals = refusals or _check_numbers(protocol, values, given)
    refusals = refusals or _check_circuits(protocol, values)
    return Offer(protocol, values, refusals, unsupported)


def _check_circuits(protocol: Protocol, values: Mapping[str, Value]) -> list[Refusal]:
    """Reads each circuit whole, and holds the parties and their inputs against it."""
    for name, key in protocol.keys.items():
        if key.circuit is None:
            continue
        try:
            circuit = circuits.load(str(values[name]))
        except circuits.CircuitError as problem:
            return [Refusal(name, str(problem))]
        parties, inputs = values["parties"], values.get(key.circuit.inputs)
        if isinstance(parties, int) and (needed := len(circuit.input_widths)) > parties:
            return [Refusal("parties", f"the circuit takes inputs from {needed} parties")]
        try:
            circuits.given_inputs(circuit, inputs if isinstance(inputs, dict) else None)
        except circuits.CircuitError as problem:
            return [Refusal(key.circuit.inputs, str(problem))]
    return []


def _check_numbers(
    protocol: Protocol, values: dict[str, Value], given: Mapping[str, Node]
) -> list[Refusal]:
    """Reads users' files of numbers. A length that the scenario leaves out becomes theirs."""
    for name, key in protocol.keys.items():
        if key.numbers is None:
            continue
        asked = values.get(key.numbers.rows)
        rows = asked if key.numbers.rows in given and isinstance(asked, int) else None
        try:
            for path in key.files(values[name]):
                modulus = key.numbers.modulus(values)
                rows = values[key.numbers.rows] = checked_length(path, modulus, rows)
        except ValueError as problem:
            return [Refusal(name, str(problem))]
    return []


def _read(protocol: Protocol, given: Mapping[str, Node]) -> tuple[dict[str, Value], list[Refusal]]:
    values: dict[str, Value] = {}
    refusals = []
    for name, key in protocol.keys.items():
        try:
            values[name] = key.read(given[name]) if name in given else key.default
        except ValueError as problem:
            values[name] = None
            refusals.append(Refusal(name, str(problem)))
    refusals += [
        Refusal(name, reason)
        for name, key in protocol.keys.items()
        if (reason := _beyond_harness(name, values))
    ]
    return values, refusals


def _beyond_harness(name: str, values: Mapping[str, Value]) -> str | None:
    value, parties = values[name], values["parties"]
    if name in LIMITS and isinstance(value, int) and not 1 <= value <= LIMITS[name]:
        return f"{value:,} is outside the limits of 1 to {LIMITS[name]:,}"
    if isinstance(value, dict) and isinstance(parties, int):
        last = max(map(int, value), default=0)
        if last >= parties:
            return f"there is no party {last}; {parties} parties are numbered 0 to {parties - 1}"
    return None


def _matches(case: Case, values: Mapping[str, Value]) -> bool:
    return all(
        any(_is(values[name], one) for one in (wanted if isinstance(wanted, list) else [wanted]))
        for name, wanted in case.when.items()
    )


def _is(value: Value, wanted: str | None) -> bool:
    if isinstance(value, int) and (span := re.fullmatch(r"(\d+)\.\.(\d+)", str(wanted))):
        return int(span[1]) <= value <= int(span[2])
    return canonical(str(value)) == canonical(str(wanted))


@lru_cache(maxsize=1024)
def _with_cases(
    backend: Backend, name: str, indices: tuple[int, ...], any_parties: bool
) -> Protocol:
    protocol = backend.protocols[name]
    for case in (protocol.cases[index] for index in indices):
        update: dict[str, Any] = {
            field: value for field in _REPLACEABLE if (value := getattr(case, field)) is not None
        }
        keys = {key: changed(protocol.keys[key], changes) for key, changes in case.keys.items()}
        protocol = protocol.model_copy(update=update | {"keys": protocol.keys | keys})
    parties = protocol.keys["parties"]
    if any_parties and parties.max and parties.max > max(parties.min or 2, 2):
        keys = {"parties": changed(parties, {"max": LIMITS["parties"]})}
        protocol = protocol.model_copy(update={"keys": protocol.keys | keys})
    return protocol
