"""Hosts for the tests: each an sshd in namespaces of its own, on a switch that leads nowhere."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import yaml
from waiting import eventually

from weir import paths
from weir.runner.tls import make_identity
from weir.testbeds.machine import search_path
from weir.testbeds.namespaces import Namespace

SSHD = shutil.which("sshd", path=search_path())
PORT = 7000
# The operator's builds are hidden, so a host can run only what was installed on it.
BOOT = """
mount -t tmpfs none /run && mkdir /run/sshd
mount -t tmpfs none "$2" && mount -t tmpfs none "$3"
exec "$0" -D -e -f "$1"
"""


@dataclass
class Host:
    name: str
    address: str
    folder: Path
    namespace: Namespace

    @property
    def home(self):
        return self.folder / "weir home"

    def files(self, *folders):
        """`scratch` holds the secrets of runs in progress, and `runs` the shares that are kept."""
        places = (place for folder in folders for place in os.walk(self.home / folder))
        return [Path(place, name) for place, _, names in places for name in names]

    def network_state(self):
        script = "tc qdisc; ip -brief link | cut -d' ' -f1; cat /proc/sys/net/ipv4/tcp_?mem"
        with self.namespace.entered():
            return subprocess.check_output(script, shell=True, text=True)

    def is_shaped(self):
        return "weir-up" in self.network_state()


@dataclass
class Site:
    switch: Namespace  # the operator is here too
    hosts: list[Host]
    folder: Path  # the operator's, which no host can see

    @property
    def inventory(self):
        return self.folder / "inventory.yml"

    @contextmanager
    def cut_off(self, host):
        self.switch.batch("ip", [f"link set {host.name} nomaster"])
        try:
            yield
        finally:
            self.switch.batch("ip", [f"link set {host.name} master switch"])


def new_key(file):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file], check=True)
    return file.with_suffix(".pub").read_text()


def raise_site(stack, janitor, folder, count):
    def isolated(*command):
        process = stack.enter_context(janitor.spawn(["unshare", "--net", *command]))
        own = Path("/proc/self/ns/net").stat().st_ino
        eventually(lambda: Path(f"/proc/{process.pid}/ns/net").stat().st_ino != own)
        return stack.enter_context(closing(Namespace(process.pid)))

    site = Site(isolated("sleep", "infinity"), [], folder / "the operator")
    site.folder.mkdir()
    site.switch.batch(
        "ip",
        ["link set lo up", "link add switch up type bridge", "addr add 10.9.0.100/24 dev switch"],
    )
    login = new_key(site.folder / "login")
    builds = paths.cache() / "builds"
    builds.mkdir(parents=True, exist_ok=True)
    known = []
    # Not in the order of the alphabet, which must not decide who is which party.
    for number, name in enumerate(["oslo", "lima", "pune", "bern"][:count], start=1):
        home, address = folder / name, f"10.9.0.{number}"
        home.mkdir()
        known.append(f"{address} {new_key(home / 'host_key')}")
        (home / "authorized").write_text(login)
        (home / "sshd.conf").write_text(
            f"HostKey {home}/host_key\nAuthorizedKeysFile {home}/authorized\nSetEnv HOME={home}\n"
            "StrictModes no\nPasswordAuthentication no\nLogLevel FATAL\n"
            "KexAlgorithms curve25519-sha256\nSubsystem sftp internal-sftp\n"
        )
        boot = ["sh", "-ec", BOOT, SSHD, home / "sshd.conf", builds, site.folder]
        namespace = isolated("--pid", "--fork", "--kill-child", "--mount-proc", *boot)
        cable = f"link add {name} up master switch type veth peer name eth0 netns {namespace.pid}"
        site.switch.batch("ip", [cable])
        namespace.batch(
            "ip", ["link set lo up", "link set eth0 up", f"addr add {address}/24 dev eth0"]
        )
        site.hosts.append(Host(name, address, home, namespace))
    (site.folder / "known_hosts").write_text("".join(known))
    site.inventory.write_text(yaml.safe_dump(_inventory(site), sort_keys=False))
    with site.switch.entered():
        eventually(lambda: all(_answers(host.address) for host in site.hosts))
    return site


def _inventory(site):
    hosts = {
        host.name: {
            "ansible_host": host.address,
            "ansible_remote_tmp": str(host.folder / "tmp"),
            "weir_home": str(host.home),
        }
        for host in site.hosts
    }
    shared = {
        "ansible_user": "root",
        "ansible_python_interpreter": os.environ.get("WEIR_HOSTS_PYTHON", sys.executable),
        "ansible_ssh_private_key_file": "{{ inventory_dir }}/login",
        # Weir must check the keys in spite of the last option.
        "ansible_ssh_common_args": "-F none -o IdentityAgent=none -o UserKnownHostsFile=/dev/null"
        " -o StrictHostKeyChecking=no",
    }
    return {"parties": {"hosts": hosts, "vars": shared}}


def _answers(address):
    with socket.socket() as probe:
        return probe.connect_ex((address, 22)) == 0


@contextmanager
def stranger(door, folder):
    """Knocks at a party's port, with a certificate of its own and with rubbish, until the end."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.load_cert_chain(*make_identity(folder, 1))
    answers, stop = [], threading.Event()

    def knock():
        while not stop.wait(0.02):
            with (
                suppress(OSError),
                socket.create_connection((door.address, door.port), 0.3) as caller,
            ):
                caller.sendall(b"GET / HTTP/1.0\r\n\r\n")
            with (
                suppress(OSError),
                socket.create_connection((door.address, door.port), 0.3) as caller,
            ):
                try:
                    answers.append(context.wrap_socket(caller).recv(1))
                except ssl.SSLError as refusal:
                    answers.append(refusal.reason)

    thread = threading.Thread(target=knock)
    thread.start()
    try:
        yield answers
    finally:
        stop.set()
        thread.join()


@contextmanager
def weir(*arguments, cwd=None):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "weir", *arguments]
    with subprocess.Popen(
        command, cwd=cwd, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()
