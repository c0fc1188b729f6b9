"""The folder beside a cloud file: the keys, and the record that create.yml leaves."""

import json
import secrets
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from weir.cloud.order import Order, is_arm, region_of
from weir.errors import WeirError
from weir.files import write_atomically
from weir.remote.inventory import DEFAULT_PORT

Record = dict[str, Any]

_DEBIANS_ACCOUNT = "136693071363"
_TIME = "%Y-%m-%d %H:%M:%S UTC"
# What a running instance cannot change.
_FIXED = ("places", "instance_type", "minutes", "disk_gib")


@dataclass(frozen=True)
class Deployment:
    folder: Path

    @classmethod
    def beside(cls, cloud_file: Path) -> "Deployment":
        return cls(cloud_file.absolute().with_suffix(".cloud"))

    @property
    def inventory(self) -> Path:
        return self.folder / "inventory.yml"

    @property
    def file(self) -> Path:
        return self.folder / "deployment.json"

    def read(self) -> Record:
        """Empty if nothing was ever created."""
        try:
            return dict(json.loads(self.file.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise WeirError(f"{self.file} is damaged; see the tag weir-deployment in EC2") from None

    def planned(self, order: Order) -> Record:
        """The record as `order` would leave it. A live deployment keeps its time limit."""
        earlier = self.read()
        now = datetime.now(UTC)
        ends = f"{now + timedelta(minutes=order.minutes):{_TIME}}"
        if earlier.get("ends", "") > f"{now:{_TIME}}":
            ends = earlier["ends"]
            if changed := [name for name in _FIXED if earlier[name] != getattr(order, name)]:
                names = ", ".join(changed).replace("places", "regions")
                raise WeirError(f"running hosts cannot change their {names}: destroy them first")
        regions = list(map(region_of, order.places))
        return asdict(order) | {
            "id": earlier.get("id") or secrets.token_hex(8),
            "regions": regions,
            "regions_ever": sorted({*regions, *earlier.get("regions_ever", [])}),
            "ends": ends,
            "port": DEFAULT_PORT,
            "image_owner": _DEBIANS_ACCOUNT,
            "image_name": f"debian-13-{'arm64' if is_arm() else 'amd64'}-*",
        }

    def make_keys(self, parties: int) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(self.folder / ".gitignore", b"*\n")
        for name in ("operator", *(f"party-{party}" for party in range(parties))):
            _make_key(self.folder / f"{name}.key")

    def end(self) -> None:
        """The id stays, so that a destruction in the wrong account can be done again."""
        record = self.read()
        kept = {name: record[name] for name in ("id", "regions_ever")}
        write_atomically(self.file, json.dumps(kept).encode())
        for file in (self.inventory, self.folder / "known_hosts", *self.folder.glob("*.key*")):
            file.unlink(missing_ok=True)


def describe(record: Record) -> str:
    parties = (f"  party-{party}  {place}" for party, place in enumerate(record["places"]))
    return "\n".join(
        [
            f"An EC2 instance of type {record['instance_type']} for each party, with "
            f"{record['image_name']} on {record['disk_gib']} GiB and a public address:",
            *parties,
            f"A security group weir-{record['id']} in each of these regions, open on",
            f"  TCP port 22 to {record['ssh_from']}",
            f"  TCP port {record['port']} to these instances",
            f"All carry the tag weir-deployment={record['id']}.",
            f"Amazon charges for the instances until they end themselves at {record['ends']}.",
        ]
    )


def _make_key(file: Path) -> None:
    if not file.exists():
        key = Ed25519PrivateKey.generate()
        public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
        write_atomically(file.with_suffix(".key.pub"), public + b"\n")
        private = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
        write_atomically(file, private, mode=0o600)
