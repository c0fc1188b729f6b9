"""The peers file of `weir party`: where each party listens, and the certificate that is its own."""

import re
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import serialization

from weir.errors import WeirError
from weir.reading.document import Node, read_document
from weir.reading.values import integer_within
from weir.testbeds import Endpoint


@dataclass(frozen=True)
class Peers:
    endpoints: list[Endpoint]
    certificates: list[Path]
    scenario: Path | None

    def pinned(self) -> list[str]:
        """Every party's certificate, in PEM."""
        pinned: list[str] = []
        for party, file in enumerate(self.certificates):
            if not file.is_file():
                raise WeirError(f"party {party}'s certificate is missing: get {file} from them")
            try:
                certificate = x509.load_pem_x509_certificate(file.read_bytes())
            except ValueError:
                raise WeirError(f"{file} is not a PEM certificate") from None
            text = certificate.public_bytes(serialization.Encoding.PEM).decode()
            if text in pinned:
                raise WeirError(f"parties {pinned.index(text)} and {party} have one certificate")
            pinned.append(text)
        return pinned


def read_peers(file: Path) -> Peers:
    document = read_document(file.absolute())
    fields = document.fields("a peers file", ("peers", "scenario"))
    listed = fields["peers"].alternatives() if "peers" in fields else []
    if len(listed) < 2:
        raise fields.get("peers", document).error("a peers file needs a list of 2 'peers' or more")
    endpoints, certificates = [], []
    for party, node in enumerate(listed):
        is_bare = isinstance(node.value, str)
        peer = {"address": node} if is_bare else node.fields("a peer", ("address", "certificate"))
        if "address" not in peer:
            raise node.error("a peer needs an 'address'")
        endpoints.append(peer["address"].read("address", parse_endpoint))
        if endpoints[-1] in endpoints[:-1]:
            raise peer["address"].error(f"two parties have the address {endpoints[-1]}")
        default = document.file.with_name(f"party-{party}.crt")
        certificates.append(_path(peer, "certificate") or default)
    return Peers(endpoints, certificates, _path(fields, "scenario"))


def parse_endpoint(text: str) -> Endpoint:
    if not (match := re.fullmatch(r"(\w[\w.-]*):(\d+)", text)):
        raise ValueError(f"'{text}' is not a host's name or IPv4 address, a colon and a port")
    return Endpoint(match[1].lower(), integer_within(1, 65535)(match[2]))


def _path(fields: dict[str, Node], key: str) -> Path | None:
    return fields[key].path(key) if key in fields else None
