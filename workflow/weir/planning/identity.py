"""Naming a run by everything that decides its result."""

import os
import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path

from weir import paths
from weir.errors import WeirError
from weir.files import digest, file_digest, write_atomically
from weir.locks import waiting_for
from weir.planning.cell import Cell
from weir.testbeds import network_to_json

_PARTY_VARIABLES = ("WEIR_SIMD",)


def party_environment() -> dict[str, str]:
    """The variables that change what a party does, where they are set."""
    return {name: os.environ[name] for name in _PARTY_VARIABLES if name in os.environ}


def cell_namer() -> Callable[[Cell], str]:
    """A function that names cells, and reads each input file once."""
    content = cache(_content)
    secret = cache(_secret)
    environment = party_environment()

    def name(cell: Cell) -> str:
        site = cell.site
        network = site.network and network_to_json(site.network)
        terms: list[object] = [cell.protocol, cell.backend_label, cell.public, environment]
        terms += [site.testbed, network, site.channel]
        terms += [site.modelling.extrapolate] if site.modelling else []
        if site.inventory:
            terms += [site.inventory.identities()[: cell.processes], site.collect_shares]
        for key_name, value in cell.values.items():
            key = cell.declared.keys[key_name]
            contents = [content(file) for file in key.files(value)]
            if key.private and value is not None:
                # Without the secret, anyone could try guesses at an input against the run's id.
                owners = sorted(value) if isinstance(value, dict) else None
                terms.append([key_name, secret(), owners, contents or value])
            elif contents:
                terms.append([key_name, contents])
        return digest(terms)

    return name


def _content(file: Path) -> str:
    try:
        return file_digest(file)
    except OSError as problem:
        raise WeirError(f"{file}: {problem.strerror}") from None


def _secret() -> str:
    file = paths.cache() / "run-id-secret"
    with waiting_for(file.with_suffix(".lock"), "the cache"):
        if not file.exists():
            write_atomically(file, secrets.token_hex(32).encode(), mode=0o600)
    return file.read_text()
