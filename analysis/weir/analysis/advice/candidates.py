"""The protocols that qualify for a question, each with its cost models."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from weir.analysis.advice.question import Question, has_full_strength
from weir.analysis.costs.catalogue import Entry, Variant
from weir.analysis.costs.model import CostModel
from weir.analysis.costs.profile import Demand, Profile

# Variants that differ in these keys do different jobs, or on different terms, and are no rivals.
_JOB_KEYS = ("circuit", "workload", "width", "tuples", "input_masks", "covert", "threads")


@dataclass(frozen=True, eq=False)
class Candidate:
    variant: Variant
    name: str
    models: tuple[CostModel, CostModel]  # of the nearest widths, below and above
    lean: float  # towards the wider one, from 0 to 1
    has_width: bool
    notes: tuple[str, ...]

    def covers(self, parties: int) -> bool:
        is_sound = self.variant.max_corrupt != "minority" or parties > 2
        return is_sound and all(model.covers(parties) for model in self.models)

    def profile(self, parties: int, count: int) -> Profile:
        narrow, wide = (model.profile(parties, count) for model in self.models)
        if narrow is wide:
            return wide
        return {
            phase: Demand(*map(self._between, astuple(narrow[phase]), astuple(demand)))
            for phase, demand in wide.items()
        }

    def _between(self, low: float, high: float) -> float:
        """Costs follow a power of the width."""
        if low and high:
            return float(low * (high / low) ** self.lean)
        return low + (high - low) * self.lean


@dataclass(frozen=True)
class Field:
    """The candidates of one machine, the terms that they share, and who is out, and why."""

    candidates: list[Candidate]
    terms: dict[str, str]
    excluded: dict[str, str]


def field_of(entries: Iterable[Entry], question: Question) -> Field:
    """Times of different machines do not compare, so the one with the most protocols is taken."""
    machines: dict[str, dict[Variant, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        if question.admits(entry.variant):
            machines[entry.variant.machine][entry.variant].append(entry)
    fields = (_field(variants, question) for variants in machines.values())
    return max(fields, key=lambda field: len(field.candidates), default=Field([], {}, {}))


def _field(variants: dict[Variant, list[Entry]], question: Question) -> Field:
    candidates, excluded = [], {}
    terms: dict[str, str] = {}
    for variant, entries in variants.items():
        job = {key: value for key, value in variant.keys if key in _JOB_KEYS}
        if job | terms != terms | job:
            continue
        name = _name(variant, variants)
        found = _candidate(variant, name, entries, question)
        if isinstance(found, str):
            excluded[name] = found
        else:
            candidates.append(found)
            terms |= job
    return Field(candidates, terms, excluded)


def _name(variant: Variant, rivals: Iterable[Variant]) -> str:
    """The protocol, and what tells it from its other forms."""
    own, *siblings = (
        {"backend": each.backend, **dict(each.keys)}
        for each in (variant, *rivals)
        if each.protocol == variant.protocol
    )
    telling = [
        f"{key} {value}"
        for key, value in own.items()
        if key not in _JOB_KEYS and any(form.get(key, value) != value for form in siblings)
    ]
    return variant.protocol + (f" ({', '.join(telling)})" if telling else "")


def _candidate(
    variant: Variant, name: str, entries: list[Entry], question: Question
) -> Candidate | str:
    """Or the reason why it is none."""
    standing, bits = question.standing(variant), question.bits
    if reason := variant.caveat or standing.excluded:
        return reason
    by_width: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_width[entry.bits or bits].append(entry)
    models = {width: CostModel([each.sample for each in by_width[width]]) for width in by_width}
    fullest = max(models.values(), key=lambda model: len(model.samples))
    if not fullest.covers(question.parties):
        return f"has run with {fullest.samples[0].parties} parties alone"
    if bits > max(models):
        return f"has run with at most {max(models)} bits"
    wide = min(width for width in models if width >= bits)
    narrow = max((width for width in models if width <= bits), default=wide)
    if not has_full_strength(by_width[narrow] + by_width[wide]):
        return "its parameters are below 128-bit computational or 40-bit statistical security"
    lean = math.log(bits / narrow) / math.log(wide / narrow) if narrow < wide else 1
    notes = standing.note, f"costed at {narrow} bits" if narrow > bits else None
    shaped = {width: models[width].shaped_like(fullest) for width in {narrow, wide}}
    nearest, has_width = (shaped[narrow], shaped[wide]), entries[0].bits is not None
    return Candidate(variant, name, nearest, lean, has_width, tuple(filter(None, notes)))
