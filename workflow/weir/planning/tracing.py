"""Which real runs a simulated cell rests on: itself, or smaller ones to extrapolate from."""

from dataclasses import dataclass, replace

from weir.analysis.costs.profile import MOST_ITEMS
from weir.planning.capacity import fits_in_memory
from weir.planning.cell import Cell, Site
from weir.reading.document import Node
from weir.registry.manifest import Protocol
from weir.registry.offering import make_offer
from weir.registry.spending import source_key, stored_run
from weir.simulation.coverage import obstacle

MOST_TRACED_PARTIES = 64
# Work is pairs of parties times count. Its unit is the protocol's default count between two.
_MOST_TRACED_WORK = 128
_PROBE_WORK = 4
_PROBE_PARTIES = (2, 3, 4, 6, 8)


@dataclass(frozen=True)
class Basis:
    source: str
    traced: tuple[Cell, ...] = ()
    unsupported: str | None = None


def basis_of(cell: Cell) -> Basis:
    modelling, network = cell.site.modelling, cell.site.network
    if not modelling or not network:
        return Basis("measured")
    if reason := cell.unsupported or obstacle(network):
        return Basis("simulated", unsupported=reason)
    itself = replace(
        cell,
        site=Site("local", None, cell.site.channel),
        public={name: value for name, value in cell.public.items() if name in cell.values},
    )
    runnable = _resized(itself, cell.integer("parties"), cell.integer("count")) is not None
    if modelling.extrapolate is False and not runnable:
        return Basis("simulated", unsupported="the backend cannot run so many parties")
    if modelling.extrapolate is False or (
        modelling.extrapolate is None and runnable and _is_traceable(itself)
    ):
        return Basis("simulated", (itself,))
    if stored_run(cell.declared, cell.values):
        return Basis("extrapolated", unsupported="fitting a model would spend the stored tuples")
    if cell.integer("count") > MOST_ITEMS:
        return Basis("extrapolated", unsupported="extrapolation ends at a count of 2^32")
    if probes := _probes(itself):
        return Basis("extrapolated", probes)
    return Basis("extrapolated", unsupported="too few smaller runs are possible to fit a model to")


def _pairs(parties: int) -> int:
    return max(parties * (parties - 1) // 2, 1)


def _usual_count(protocol: Protocol) -> int:
    key = protocol.keys.get("count")
    return key.default if key and isinstance(key.default, int) else 0


def _probe_count(cell: Cell) -> int:
    """A protocol that spends another's tuples must span several of that one's batches."""
    usual, protocols = _usual_count(cell.declared), cell.backends[0].protocols
    if usual and (source := source_key(cell.declared)):
        made = _usual_count(protocols[str(cell.values[source])])
        return max(usual, usual * made // _usual_count(protocols[cell.protocol]))
    return usual


def _is_traceable(cell: Cell) -> bool:
    work, unit = _pairs(cell.processes) * cell.integer("count"), _usual_count(cell.declared)
    is_short = not unit or work <= _MOST_TRACED_WORK * unit
    return is_short and cell.processes <= MOST_TRACED_PARTIES and fits_in_memory(cell)


def _probes(cell: Cell) -> tuple[Cell, ...]:
    """Enough sizes to leave the largest out of the fit. Cells that differ in size share them."""
    parties, count, unit = cell.integer("parties"), cell.integer("count"), _probe_count(cell)
    is_small = bool(unit) and parties <= _PROBE_PARTIES[-1]
    sizes = {
        (fewer, min(max(_PROBE_WORK * unit // _pairs(fewer) // divisor, 1), count))
        for fewer in ([parties] if is_small else _PROBE_PARTIES)
        for divisor in ((16, 4, 1) if is_small else (4, 1))
    }
    resized = (_resized(cell, *size) for size in sorted(sizes))
    probes = tuple(probe for probe in resized if probe and fits_in_memory(probe))
    return probes if is_small or len({probe.integer("parties") for probe in probes}) > 2 else ()


def _resized(cell: Cell, parties: int, count: int) -> Cell | None:
    """The cell at another size, on random inputs. None if a backend refuses that."""
    size = {"parties": parties} | ({"count": count} if "count" in cell.values else {})
    given = {
        name: Node(cell.experiment.file, cell.experiment.line, str(value))
        for name, value in (cell.values | size).items()
        if value is not None and name in cell.public and not isinstance(value, dict)
    }
    offers = [make_offer(backend, cell.protocol, given) for backend in cell.backends]
    if parties < len(offers) or any(offer.refusals or offer.unsupported for offer in offers):
        return None
    return replace(
        cell, declared=offers[0].protocol, values=offers[0].values, public=cell.public | size
    )
