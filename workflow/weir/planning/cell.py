"""One point of an experiment: all that a run is, but for its repetition."""

from dataclasses import dataclass

from weir.planning.modelling import Modelling
from weir.reading.document import Node
from weir.registry.backends import Backend
from weir.registry.keys import Value
from weir.registry.manifest import Protocol
from weir.remote.inventory import Inventory
from weir.testbeds import Network, network_label


@dataclass(frozen=True)
class Site:
    """Where parties run."""

    testbed: str
    network: Network | None
    channel: str
    modelling: Modelling | None = None  # on the simulated testbed
    inventory: Inventory | None = None  # on real hosts
    collect_shares: bool = True

    @property
    def columns(self) -> dict[str, str]:
        """What a row shows beside the protocol's keys."""
        speed = self.modelling.cpu_speed if self.modelling else 1
        return {} if speed == 1 else {"cpu_speed": f"{speed:g}"}

    @property
    def label(self) -> str:
        return network_label(self.network) if self.network else self.testbed


@dataclass(frozen=True, eq=False, repr=False)  # no repr: `values` holds private inputs
class Cell:
    experiment: Node
    protocol: str
    backends: tuple[Backend, ...]  # dealt to the parties in turn
    site: Site
    declared: Protocol
    values: dict[str, Value]  # every key, as the parties get it
    public: dict[str, Value]  # as the row shows them
    unsupported: str | None

    @property
    def backend_label(self) -> str:
        return "+".join(backend.name for backend in self.backends)

    @property
    def processes(self) -> int:
        parties = self.integer("parties")
        return min(parties, self.declared.processes or parties)

    def backend_of(self, party: int) -> Backend:
        return self.backends[party % len(self.backends)]

    def integer(self, key: str, default: int = 1) -> int:
        value = self.values.get(key)
        return value if isinstance(value, int) else default

    def keys_for(self, party: int) -> dict[str, Value]:
        """The job's keys, without the private entries of other parties that run."""

        def is_own(owner: int) -> bool:
            return party == (owner if owner < self.processes else 0)

        return {
            name: {owner: entry for owner, entry in value.items() if is_own(int(owner))}
            if isinstance(value, dict) and self.declared.keys[name].private
            else value
            for name, value in self.values.items()
        }

    def private_texts(self) -> list[str]:
        private = (
            self.values[name]
            for name, key in self.declared.keys.items()
            if key.private and key.type != "files"
        )
        return [
            str(text)
            for value in private
            for text in (value.values() if isinstance(value, dict) else [value])
            if text is not None
        ]

    def describe(self) -> str:
        keys = (f"{name}={value}" for name, value in self.public.items() if value is not None)
        return " ".join([self.protocol, self.backend_label, self.site.label, *keys])
