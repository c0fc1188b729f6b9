"""What a call of the workflow is asked to do."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeVar

from weir.errors import WeirError
from weir.paths import DEFAULT_SCENARIO, find_scenario
from weir.planning.scenario import MAX_RUNS
from weir.reading.document import parse_path
from weir.reading.values import integer_within, one_of, parse_boolean

# Snakemake passes `--config` through YAML and through shells, which not every path survives.
_VARIABLE = "WEIR_SETTINGS"

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    scenario: Path
    out: Path | None
    keep_shares: bool
    runs_per_job: int | None = None
    full: bool = False

    @classmethod
    def read(cls, config: Mapping[str, object]) -> "Settings":
        """Snakemake's `config`, and over it whatever this process or a parent has exported."""
        known = one_of([field.name for field in fields(cls)])
        try:
            given = {known(name): str(value) for name, value in config.items()}
            given |= json.loads(os.environ.get(_VARIABLE, "{}"))
        except ValueError as problem:
            raise WeirError(f"--config: {problem}") from None

        def read(name: str, parse: Callable[[str], T]) -> T | None:
            try:
                return parse(given[name]) if name in given else None
            except ValueError as problem:
                raise WeirError(f"--config: {name}: {problem}") from None

        out = read("out", parse_path)
        return cls(
            find_scenario(read("scenario", parse_path) or DEFAULT_SCENARIO),
            out and out.absolute(),
            bool(read("keep_shares", parse_boolean)),
            read("runs_per_job", integer_within(1, MAX_RUNS)),
            bool(read("full", parse_boolean)),
        )

    def export(self) -> None:
        given = {name: str(value) for name, value in vars(self).items() if value is not None}
        os.environ[_VARIABLE] = json.dumps(given)
