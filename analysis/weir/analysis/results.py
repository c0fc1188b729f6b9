"""Loads result folders as one typed table."""

import csv
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from weir.analysis import records, schema
from weir.analysis.records import ResultsError
from weir.spreadsheets import as_typed

__all__ = ["Folder", "ResultsError", "key_columns", "load"]

Folder = str | os.PathLike[str]


def load(folder: Folder, *more: Folder) -> pd.DataFrame:
    """A row per repetition in the folders, with nullable types; see docs/reports.md.

    `machine` tells the folders' machines apart, and `folder` says where a row came from. A row
    that was copied into several folders counts once. Raises `ResultsError`.
    """
    tables = [_read_folder(Path(each)) for each in (folder, *more)]
    keys = list(dict.fromkeys(key for table in tables for key in key_columns(table)))
    runs = pd.concat(tables, ignore_index=True)
    for name in runs.columns.difference([*schema.TYPES, *records.TYPES, "folder"]):
        runs[name] = _infer_type(runs[name].astype("string"))
    runs = runs[~runs.drop(columns="folder").duplicated()].reset_index(drop=True)
    runs["machine"] = _machine_names(runs)
    return runs[list(dict.fromkeys(["run_id", "repetition", *keys, "testbed", *runs.columns]))]


def key_columns(runs: pd.DataFrame) -> list[str]:
    """The experiments' keys: `protocol` and what else stands before `testbed`."""
    leading = runs.columns[: list(runs.columns).index("testbed")]
    return [*schema.COMMON_KEYS, *(name for name in leading if name not in schema.TYPES)]


def _read_folder(folder: Path) -> pd.DataFrame:
    path = folder / "runs.csv"
    text = _read_text_table(path)
    absent = pd.Series(pd.NA, index=text.index, dtype="string")
    typed = {name: _parse(text.get(name, absent), name, path) for name in schema.TYPES}
    runs = text.assign(**typed)
    details = pd.DataFrame(
        [records.read_record(folder / "runs" / name / "run.json") for name in runs["run_id"]],
        index=runs.index,
        columns=list(records.TYPES),
    ).astype(records.TYPES)
    details["folder"] = pd.Series(str(folder), index=runs.index, dtype="string")
    return runs.drop(columns=details.columns, errors="ignore").join(details)


def _read_text_table(path: Path) -> pd.DataFrame:
    """The table as text, indexed by line number."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = dict(_filled_rows(file))
    except FileNotFoundError:
        raise ResultsError(f"{path.parent} is not a result folder: it has no runs.csv") from None
    except (OSError, UnicodeError, csv.Error) as error:
        raise ResultsError(f"{path}: cannot be read as UTF-8 CSV: {error}") from None
    header = [name.strip().lower() for name in rows.pop(min(rows))] if rows else []
    if missing := [name for name in schema.REQUIRED if name not in header]:
        raise ResultsError(f"{path}: the comma-separated header lacks {', '.join(missing)}")
    if repeated := {name for name in header if name and header.count(name) > 1}:
        raise ResultsError(f"{path}: the header repeats {', '.join(sorted(repeated))}")
    for line, row in rows.items():
        if len(row) != len(header):
            raise ResultsError(f"{path}, line {line}: {len(row)} fields, not {len(header)}")
    cleaned = [[_clean(field) for field in row] for row in rows.values()]
    table = pd.DataFrame(cleaned, index=list(rows), columns=header, dtype="string")
    return table.drop(columns="", errors="ignore")


def _filled_rows(file: TextIO) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(file, strict=True)
    return ((reader.line_num, row) for row in reader if any(map(str.strip, row)))


def _clean(field: str) -> str | None:
    return as_typed(field.strip()) or None


def _parse(text: "pd.Series[str]", name: str, path: Path) -> pd.Series:
    kind = schema.TYPES[name]
    values: pd.Series
    if name in schema.CHOICES:
        values = text.str.lower().where(text.str.lower().isin(schema.CHOICES[name]))
        expected = f"one of {', '.join(schema.CHOICES[name])}"
    elif kind == "boolean":
        values, expected = text.str.lower().map({"true": True, "false": False}), "true or false"
    elif kind == "string":
        values, expected = text, "a name"
    else:
        values = pd.to_numeric(text, errors="coerce")
        values = values.where(values.between(0, 2**62).fillna(False))
        if kind == "Int64":
            values = values.round()  # a model's byte counts may be fractional
        expected = "a number that is not negative"
    wrong = values.isna() & (text.notna() | (name in schema.REQUIRED))
    if wrong.any():
        line, found = next(iter(text[wrong].fillna("").items()))
        raise ResultsError(f"{path}, line {line}: {name} is {found!r}, but must be {expected}")
    return values.astype(pd.api.types.pandas_dtype(kind))


def _infer_type(text: "pd.Series[str]") -> pd.Series:
    """Types a column that only some protocols have, from its values."""
    given = text.dropna().str.lower()
    if given.isin(["true", "false"]).all() and len(given):
        return text.str.lower().map({"true": True, "false": False}).astype("boolean")
    numbers = pd.to_numeric(given, errors="coerce").astype("Float64").fillna(np.inf)
    if len(given) and (numbers.abs() < 2**53).all():
        return numbers.reindex(text.index).astype(
            "Int64" if (numbers % 1 == 0).all() else "Float64"
        )
    return text


def _machine_names(runs: pd.DataFrame) -> "pd.Series[str]":
    """A readable name that two machines never share."""
    identity = runs["machine_id"].fillna(runs["folder"])
    names = runs["hostname"].groupby(identity).transform("first").fillna(identity)
    shared = identity.groupby(names).transform("nunique") > 1
    return names.mask(shared, names + " (" + identity + ")").astype("string")
