"""Buffers, queues and frames, sized from bandwidth times round trip."""

import itertools

from weir.testbeds.network import Network

ETHERNET_HEADER = 14
_SMALLEST_BUFFER = 256 << 10
_LARGEST_BUFFER = 1 << 30
_LARGEST_FRAME = 65_000
# How long a busy machine may keep a host or the delay line waiting without the link falling idle.
_HICCUP = 0.03
_BURST = 0.002


def _window(bandwidth: int, rtt: float) -> int:
    """Three times what is in flight: Linux may spend half of a buffer on bookkeeping."""
    size = round(bandwidth / 8 * (3 * rtt + _HICCUP))
    return min(max(size, _SMALLEST_BUFFER), _LARGEST_BUFFER)


def tcp_sysctls(buffer: int) -> dict[str, str]:
    return {
        "net.ipv4.tcp_rmem": f"4096 {buffer} {buffer}",
        "net.ipv4.tcp_wmem": f"4096 {buffer} {buffer}",
        "net.ipv4.tcp_slow_start_after_idle": "0",
        # No run may profit from what an earlier one learnt about the path.
        "net.ipv4.tcp_no_metrics_save": "1",
    }


class Sizing:
    """The sizes, in bytes, for one network and number of parties."""

    def __init__(self, network: Network, parties: int) -> None:
        self._mtu = network.mtu
        pairs = {network.pair(*ends) for ends in itertools.combinations(range(parties), 2)}
        self.longest_rtt = max(pair.rtt + 2 * pair.jitter for pair in pairs)
        self.tcp_buffer = max(_window(pair.bandwidth, pair.rtt + 2 * pair.jitter) for pair in pairs)
        # Hosts hand over several packets as one frame, which saves most of the CPU time.
        # Loss must strike single packets, though.
        burst = min(min(pair.bandwidth for pair in pairs) / 8 * _BURST, _LARGEST_FRAME)
        lossy = any(pair.loss for pair in pairs)
        self.packets_per_frame = 1 if lossy else max(1, int(burst // self._mtu))
        self.frame = self.packets_per_frame * self._mtu + ETHERNET_HEADER

    def queue(self, bandwidth: int) -> int:
        """Holds two full windows, so that two senders can share a link without loss."""
        return 2 * _window(bandwidth, self.longest_rtt)

    def burst(self, bandwidth: int) -> int:
        """What a token bucket may save up while its timer is late."""
        return round(bandwidth / 8 * _BURST) + 2 * self.frame


def token_bucket(bandwidth: int, sizing: Sizing) -> str:
    return (
        f"tbf rate {bandwidth}bit burst {sizing.burst(bandwidth)} limit {sizing.queue(bandwidth)}"
    )
