"""What is asked, and which protocols may answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from weir.analysis.costs.catalogue import Entry, Variant
from weir.analysis.costs.profile import Reach
from weir.analysis.schema import FULL_SECURITY_BITS, FULL_STATISTICAL_BITS

ADVERSARIES = ("passive", "covert", "active")  # each withstands those before it
GOALS = ("time", "traffic", "cost")


@dataclass(frozen=True)
class Standing:
    """What a protocol's own declaration says of a question."""

    excluded: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Question:
    task: str
    adversary: str
    parties: int
    bits: int
    count: int
    network: str  # its name
    mbit_s: float  # of the slowest party's link
    reach: Callable[[int], Reach]  # for a number of parties
    honest_majority: bool = False
    cpu_speed: float = 1.0
    price_per_gb: float | None = None
    price_per_core_hour: float | None = None
    goal: str = "time"
    keys: Mapping[str, str] = field(default_factory=dict)
    standing: Callable[[Variant], Standing] = lambda _: Standing()

    @property
    def is_priced(self) -> bool:
        return self.price_per_gb is not None or self.price_per_core_hour is not None

    def is_served_by(self, task: str) -> bool:
        """Authenticated tuples are the same tuples, with MACs."""
        return task in (self.task, f"authenticated-{self.task}")

    def admits(self, variant: Variant) -> bool:
        """Whether it does the task against the adversary, on the trust that the user has."""
        thresholds = ("all-but-one", *(["minority"] if self.honest_majority else []))
        keys = dict(variant.keys)
        return (
            self.is_served_by(variant.task)
            and variant.adversary in ADVERSARIES[ADVERSARIES.index(self.adversary) :]
            and variant.max_corrupt in thresholds
            and (variant.max_corrupt != "minority" or self.parties > 2)
            and not variant.dealer
            and all(keys.get(name, value) == value for name, value in self.keys.items())
        )


def has_full_strength(entries: Sequence[Entry]) -> bool:
    """A strength that is not stated does not count. Not every protocol has a statistical one."""
    return all(
        (entry.security_bits or 0) >= FULL_SECURITY_BITS
        and (entry.statistical_bits is None or entry.statistical_bits >= FULL_STATISTICAL_BITS)
        for entry in entries
    )
