"""The cells that real hosts cannot run."""

from weir.planning.cell import Cell
from weir.testbeds import network_to_json

_SHAPED = ("name", "bandwidth", "rtt", "congestion_control", "tcp_buffer")


def obstacle_on_hosts(cell: Cell) -> str | None:
    inventory, network = cell.site.inventory, cell.site.network
    if inventory is None:
        return None
    if cell.processes > len(inventory.hosts):
        return f"{cell.processes} parties need as many hosts, and there are {len(inventory.hosts)}"
    if network and cell.processes < 2:
        return "one party has no link to shape"
    if network and (others := [key for key in network_to_json(network) if key not in _SHAPED]):
        return f"real hosts are shaped by bandwidth and rtt, and not by {', '.join(others)}"
    for name, key in cell.declared.keys.items():
        if key.type == "folder" and cell.values[name] is not None:
            return f"'{name}' names a folder, which is not copied to hosts"
    return None
