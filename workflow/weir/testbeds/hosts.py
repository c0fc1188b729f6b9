"""Mininet's part: one host per party, each with a cable to one switch."""

from dataclasses import dataclass
from ipaddress import IPv4Address

from mininet.net import Mininet
from mininet.node import Host as MininetHost
from mininet.node import Switch

from weir.testbeds.machine import sysctl_file
from weir.testbeds.namespaces import Namespace
from weir.testbeds.network import Network
from weir.testbeds.sizing import Sizing, tcp_sysctls, token_bucket

INTERFACE = "eth0"
_SUBNET = "10.0.0.0/16"
_NO_IPV6 = "net.ipv6.conf.default.disable_ipv6"


@dataclass(frozen=True)
class Host:
    party: int
    namespace: Namespace

    @property
    def address(self) -> str:
        return str(IPv4Address("10.0.0.1") + self.party)

    @property
    def mac(self) -> str:
        """The delay line reads the party from the last two bytes."""
        return "02:00:00:00:" + self.party.to_bytes(2).hex(":")

    @property
    def port(self) -> str:
        """The switch's end of the cable."""
        return f"s1-eth{self.party}"


def _silence(namespace: Namespace) -> None:
    """IPv6 would chatter on new interfaces, and so into the counters."""
    if sysctl_file(_NO_IPV6).exists():
        namespace.set_sysctls({_NO_IPV6: "1"})


def raise_hosts(switch: Namespace, network: Network, parties: int, sizing: Sizing) -> list[Host]:
    """Must run in `switch`. Nothing joins the switch's ports yet."""
    Mininet.inited = True  # Mininet's own set-up would change the whole machine's limits.
    mininet = Mininet(controller=None, switch=Switch, host=MininetHost, build=False)
    hub = mininet.addSwitch("s1")
    _silence(switch)
    hosts = []
    for party in range(parties):
        node = mininet.addHost(f"h{party}")
        host = Host(party, Namespace(node.pid))
        _silence(host.namespace)
        mininet.addLink(node, hub, intfName1=INTERFACE, intfName2=host.port, addr1=host.mac)
        hosts.append(host)
    switch.batch("ip", (f"link set {host.port} mtu {network.mtu} up" for host in hosts))
    for host in hosts:
        _configure(host, hosts, network, sizing)
    return hosts


def _configure(host: Host, hosts: list[Host], network: Network, sizing: Sizing) -> None:
    # Fixed neighbours: ARP would add a round trip to first contacts, in a table of bounded size.
    host.namespace.batch(
        "ip",
        [
            "link set lo up",
            f"link set {INTERFACE} mtu {network.mtu} gso_max_segs {sizing.packets_per_frame} up",
            f"address add {host.address}/32 dev {INTERFACE}",
            *(f"neigh add {peer.address} lladdr {peer.mac} dev {INTERFACE}" for peer in hosts),
        ],
    )
    shaper = token_bucket(network.link_bandwidth(host.party), sizing)
    host.namespace.batch("tc", [f"qdisc add dev {INTERFACE} root {shaper}"])


def tune_tcp(hosts: list[Host], congestion_control: str, buffer: int) -> dict[str, object]:
    """Sets up TCP on every host, and returns the settings for the record."""
    # A route may name any algorithm, whereas a namespace's sysctl takes only a few.
    route = f"route replace {_SUBNET} dev {INTERFACE} congctl {congestion_control} initcwnd 10"
    for host in hosts:
        host.namespace.set_sysctls(tcp_sysctls(buffer))
        host.namespace.batch("ip", [route])
    return {
        "congestion_control": congestion_control,
        "tcp_buffer_bytes": buffer,
        "initial_window_packets": 10,
        "slow_start_after_idle": False,
    }
