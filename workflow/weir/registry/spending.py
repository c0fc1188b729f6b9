"""The offer of a protocol that spends tuples, which takes after whatever makes them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from weir import arithmetic
from weir.errors import WeirError
from weir.reading.document import Node
from weir.reading.values import evaluate
from weir.registry.keys import Value
from weir.registry.lengths import checked_length
from weir.registry.manifest import Needs, Protocol
from weir.registry.offer import Offer
from weir.tuples.runs import read_record, why_no_tuples

Given = Mapping[str, Node]
OfferOf = Callable[[str, Given], Offer]

_TRUST = ("adversary", "max_corrupt", "dealer")


class Refused(Exception):
    def __init__(self, key: str, reason: object) -> None:
        super().__init__(reason)
        self.key = key


def source_key(protocol: Protocol) -> str | None:
    """The key that names the preprocessing, if the protocol spends any."""
    return next((name for name, key in protocol.keys.items() if key.tuples), None)


def workload_key(protocol: Protocol) -> str | None:
    return next((name for name, key in protocol.keys.items() if key.arithmetic), None)


def stored_run(protocol: Protocol, values: Mapping[str, Value]) -> Path | None:
    """The folder of the earlier run whose tuples are to be spent."""
    name = source_key(protocol)
    is_stored = name and not protocol.keys[name].is_builtin(str(values[name]))
    return Path(str(values[name])) if name and is_stored else None


def modulus_of(protocol: Protocol, values: Mapping[str, Value]) -> int:
    if folder := stored_run(protocol, values):
        return int(read_record(folder)["modulus"])
    name, bits = source_key(protocol), int(str(values["bits"]))
    tuples = name and protocol.keys[name].tuples
    primes = tuples.primes.get(str(values[str(name)]), {}) if tuples else {}
    return primes.get(bits, 1 << bits)


def resolve(name: str, offer: Offer, given: Given, offer_of: OfferOf) -> Offer:
    """`offer` with the keys and the adversary of its preprocessing, and its workload checked."""
    if not (source := source_key(offer.protocol)):
        return offer
    tuples = offer.protocol.keys[source].tuples
    assert tuples is not None
    try:
        if folder := stored_run(offer.protocol, offer.values):
            inherited, trust = _stored(folder, offer, given, [*tuples.own, "threads"])
            nodes = {key: replace(given[source], value=text) for key, text in inherited.items()}
            offer = offer_of(name, nodes | dict(given))
            offer = replace(offer, protocol=offer.protocol.model_copy(update=trust))
            return offer if offer.refusals else _with_workload(offer, given, None)
        passed = {key: node for key, node in given.items() if key not in tuples.own}
        maker = offer_of(str(offer.values[source]), passed)
    except (WeirError, ValueError) as problem:
        raise Refused(source, problem) from None
    for key in passed.keys() - maker.values.keys():
        if offer.values.get(key) is not None:
            raise Refused(key, f"{offer.values[source]} has no such key")
    keys = {key: each for key, each in maker.protocol.keys.items() if key not in tuples.own}
    update = {field: getattr(maker.protocol, field) for field in _TRUST}
    added = {key: each for key, each in keys.items() if key not in offer.values}
    offer = replace(
        maker,
        protocol=offer.protocol.model_copy(update=update | {"keys": offer.protocol.keys | added}),
        values=offer.values | {key: maker.values[key] for key in keys},
        unsupported=offer.unsupported or maker.unsupported,
    )
    return offer if offer.refusals else _with_workload(offer, given, maker)


def _stored(
    folder: Path, offer: Offer, given: Given, own: list[str]
) -> tuple[dict[str, str], dict[str, object]]:
    """The keys that the stored run decides, and whom its tuples trust."""
    record = read_record(folder)
    if reason := why_no_tuples(record):
        raise WeirError(f"{folder} cannot be spent: {reason}")
    if not record["shares_kept"]:
        raise WeirError(f"{folder} has no shares: run its scenario with --keep-shares")
    made = {key: record["keys"].get(key) for key in offer.values if key not in own}
    for key in made.keys() & given.keys():
        if offer.values[key] not in (None, made[key]):
            had = "no such key" if made[key] is None else made[key]
            raise Refused(key, f"the stored tuples were made with {had}")
    inherited = {key: str(value) for key, value in made.items() if value is not None}
    return inherited, {field: record[field] for field in _TRUST}


def _with_workload(offer: Offer, given: Given, maker: Offer | None) -> Offer:
    """Holds the parties and their files against the workload, and sizes the run by it."""
    if not (name := workload_key(offer.protocol)):
        return offer
    values, modulus = dict(offer.values), modulus_of(offer.protocol, offer.values)
    files = values["inputs"] if isinstance(values["inputs"], dict) else {}
    try:
        workload = arithmetic.load(values, name, modulus)
    except ValueError as problem:
        raise Refused("value_bits" if "value_bits" in given else name, problem) from None
    if len(workload.inputs) > int(str(values["parties"])):
        raise Refused(name, f"this takes inputs from {len(workload.inputs)} parties")
    is_open = workload.count_is_rows and "count" not in given
    try:
        for party, file in sorted((int(party), Path(file)) for party, file in files.items()):
            if not workload.rows_of(party):
                raise ValueError(f"the workload takes no input from party {party}")
            rows = checked_length(
                file, workload.limit, None if is_open else workload.rows_of(party)
            )
            if is_open:
                values["count"], is_open = rows, False
                offer.protocol.keys["count"].read(replace(given["inputs"], value=str(rows)))
                workload = arithmetic.load(values, name, modulus)
    except ValueError as problem:
        raise Refused("inputs", problem) from None
    values |= workload.keys
    protocol = offer.protocol
    if maker:
        protocol = protocol.model_copy(update={"needs": _needs(protocol, maker, workload)})
    return replace(offer, protocol=protocol, values=values)


def _needs(protocol: Protocol, maker: Offer, workload: arithmetic.Workload) -> Needs:
    """The spender's needs, and those of making what it spends."""
    integers = {key: value for key, value in maker.values.items() if isinstance(value, int)}
    integers |= {"count": workload.tuples, "input_masks": max(workload.inputs, default=0)}
    both = {}
    for field in Needs.model_fields:
        own, makers = getattr(protocol.needs, field), getattr(maker.protocol.needs, field)
        both[field] = f"{own or 0} + {int(evaluate(makers or '0', integers))}"
    return Needs(**both)
