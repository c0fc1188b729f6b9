"""A cloud file: the hosts that its user asks for."""

import platform
import re
from dataclasses import dataclass
from ipaddress import IPv4Network
from pathlib import Path

from weir.reading.document import read_document, read_one
from weir.reading.values import integer_within

# A security group holds 60 rules unless the account's quota was raised.
MAX_PARTIES = 50
MAX_MINUTES = 7 * 24 * 60

_KEYS = ("regions", "ssh_from", "instance_type", "minutes", "disk_gib")
_PLACE = re.compile(r"([a-z]{2}(?:-[a-z]+)+-\d)[a-z]?")
_NEVER_SEEN_OUTSIDE = ("10.0.0.0/8", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
_WIDEST_PREFIX = 24


@dataclass(frozen=True)
class Order:
    places: list[str]  # each party's region or zone
    ssh_from: str
    instance_type: str
    minutes: int
    disk_gib: int


def read_order(path: Path) -> Order:
    document = read_document(path)
    fields = document.fields("a cloud file", _KEYS)
    for name in ("regions", "ssh_from"):
        if name not in fields:
            raise document.error(f"'{name}' is missing")
    places = [node.read("regions", _place) for node in fields["regions"].alternatives()]
    if not 2 <= len(places) <= MAX_PARTIES:
        raise fields["regions"].error(f"regions: list one for each of 2 to {MAX_PARTIES} parties")

    return Order(
        places,
        fields["ssh_from"].read("ssh_from", _operator),
        read_one(
            fields, "instance_type", _instance_type, "c7g.xlarge" if is_arm() else "c7i.xlarge"
        ),
        read_one(fields, "minutes", integer_within(10, MAX_MINUTES), 120),
        read_one(fields, "disk_gib", integer_within(8, 16_384), 30),
    )


def is_arm() -> bool:
    """The hosts run the programs that are built here."""
    return platform.machine() == "aarch64"


def region_of(place: str) -> str:
    return _PLACE.sub(r"\1", place)


def _place(text: str) -> str:
    if "," in text:
        raise ValueError(f"write a list as [{text}]")
    if not _PLACE.fullmatch(text.lower()):
        raise ValueError(f"'{text}' is no region such as eu-central-1, or zone such as us-east-1b")
    return text.lower()


def _instance_type(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]+\.[a-z0-9-]+", text.lower()):
        raise ValueError(f"'{text}' is no instance type such as c7i.xlarge")
    return text.lower()


def _operator(text: str) -> str:
    try:
        network = IPv4Network(text)
    except ValueError:
        example = "such as 203.0.113.7 or 203.0.113.0/24"
        raise ValueError(f"'{text}' is no IPv4 address or network, {example}") from None
    if network.prefixlen < _WIDEST_PREFIX:
        raise ValueError(f"{text} is wider than /{_WIDEST_PREFIX}; give your own address")
    if any(network.subnet_of(IPv4Network(private)) for private in _NEVER_SEEN_OUTSIDE):
        raise ValueError(f"{text} is private; give the address that the internet sees")
    return str(network)
