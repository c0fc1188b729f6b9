"""What a call of the workflow is asked to do."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

from weir.errors import WeirError
from weir.paths import DEFAULT_SCENARIO
from weir.reading.document import parse_path
from weir.reading.values import one_of, parse_boolean

# Snakemake passes `--config` through YAML and through shells, which not every path survives.
_VARIABLE = "WEIR_SETTINGS"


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
            return cls(
                parse_path(given.get("scenario", str(DEFAULT_SCENARIO))).absolute(),
                parse_path(given["out"]).absolute() if "out" in given else None,
                parse_boolean(given.get("keep_shares", "no")),
                _job_size(given["runs_per_job"]) if "runs_per_job" in given else None,
                parse_boolean(given.get("full", "no")),
            )
        except ValueError as problem:
            raise WeirError(f"--config: {problem}") from None

    def export(self) -> None:
        given = {name: str(value) for name, value in vars(self).items() if value is not None}
        os.environ[_VARIABLE] = json.dumps(given)


def _job_size(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"runs_per_job is '{text}', and must be a whole number above 0")
    return int(text)
