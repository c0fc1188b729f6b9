"""A backend's answer to a protocol's keys."""

from dataclasses import dataclass

from weir.registry.keys import Value
from weir.registry.manifest import Protocol


@dataclass(frozen=True)
class Refusal:
    key: str
    reason: str


@dataclass(frozen=True)
class Offer:
    protocol: Protocol  # with the matching cases applied
    values: dict[str, Value]
    refusals: list[Refusal]  # values that the backend does not take
    unsupported: str | None  # valid values, for which a case gives this reason
