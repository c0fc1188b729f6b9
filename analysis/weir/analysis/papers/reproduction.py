"""One paper beside one machine's runs: its exhibits, and what they come to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from weir.analysis import wording
from weir.analysis.cells import Cell, group
from weir.analysis.charts import Chart
from weir.analysis.papers import claims as verdicts
from weir.analysis.papers import sheets
from weir.analysis.papers.claims import Claim, claims_table
from weir.analysis.papers.published import Paper
from weir.analysis.papers.readings import PRESETS
from weir.analysis.papers.sheets import Size, Sizes, causes_table
from weir.analysis.tables import Table

Part = Sizes | Table | Chart | None


@dataclass(frozen=True)
class Outcome:
    topic: str
    headline: str
    detail: str


@dataclass(frozen=True)
class Reproduction:
    name: str
    paper: Paper
    cells: Sequence[Cell]
    claims: Sequence[Claim]
    parts: Sequence[Part]  # in the paper's order

    @property
    def context(self) -> str:
        paper = self.paper
        return (
            f"{paper.citation}. Its times are from {paper.hardware}. Ours are from"
            f" {self.cells[0].keys['machine']}, so only ratios of times compare. {paper.lost}"
        ).strip()

    @cached_property
    def sizes(self) -> list[Size]:
        return [size for part in self.parts if isinstance(part, Sizes) for size in part.sizes]

    def sections(self) -> dict[str, list[Table | Chart | None]]:
        explained = group(
            (size for size in self.sizes if size.agreement == sheets.EXPLAINED),
            lambda size: size.why.text if size.why else "",
        )
        parts = [p.table(list(explained)) if isinstance(p, Sizes) else p for p in self.parts]
        return {
            "Claims": [claims_table(self.claims)],
            "Tables": [*(p for p in parts if isinstance(p, Table)), causes_table(explained)],
            "Figures": [part for part in parts if isinstance(part, Chart)],
        }

    def outcomes(self) -> list[Outcome]:
        found = [self._claims_outcome(preset) for preset in PRESETS]
        return [*found, self._sizes_outcome()] if self.sizes else found

    def _claims_outcome(self, preset: str) -> Outcome:
        counts = Counter(claim.verdict(preset) for claim in self.claims)
        others = (verdicts.NOT_HELD, *verdicts.UNDECIDED, verdicts.NOT_TESTED)
        return Outcome(
            f"Claims, {PRESETS[preset]}",
            f"{counts[verdicts.HELD]} of {wording.plural(len(self.claims), 'claim')} held",
            _listed(counts, others),
        )

    def _sizes_outcome(self) -> Outcome:
        counts = Counter(size.agreement for size in self.sizes)
        compared = sum(size.difference is not None for size in self.sizes)
        others = (sheets.EXPLAINED, sheets.UNEXPLAINED, sheets.NOT_RUN, sheets.PUBLISHED_ONLY)
        return Outcome(
            "Parameters and bytes",
            f"{counts[sheets.AGREES]} of {compared} within 5% of the published figure",
            _listed(counts, others),
        )


def _listed(counts: Counter[str], words: Sequence[str]) -> str:
    return " ".join(f"{word.capitalize()}: {counts[word]}." for word in words if counts[word])
