"""The cells that real hosts cannot run, or that only they can."""

from pathlib import Path

from weir.planning.cell import Cell
from weir.registry.spending import stored_run
from weir.testbeds import network_to_json
from weir.tuples.runs import is_on_hosts, read_record

_SHAPED = ("name", "bandwidth", "rtt", "congestion_control", "tcp_buffer")


def obstacle_on_hosts(cell: Cell) -> str | None:
    inventory, network = cell.site.inventory, cell.site.network
    stored = stored_run(cell.declared, cell.values)
    if stored and (elsewhere := _tuples_elsewhere(cell, stored)):
        return elsewhere
    if inventory is None:
        return None
    if cell.processes > len(inventory.hosts):
        return f"{cell.processes} parties need as many hosts, and there are {len(inventory.hosts)}"
    if network and cell.processes < 2:
        return "one party has no link to shape"
    if network and (others := [key for key in network_to_json(network) if key not in _SHAPED]):
        return f"real hosts are shaped by bandwidth and rtt, and not by {', '.join(others)}"
    for name, key in cell.declared.keys.items():
        if key.type == "folder" and cell.values[name] is not None and not key.tuples:
            return f"'{name}' names a folder, which is not copied to hosts"
    return None


def _tuples_elsewhere(cell: Cell, stored: Path) -> str | None:
    """Stored tuples are never copied: each copy would have its own record of what is spent."""
    record, inventory = read_record(stored), cell.site.inventory
    holders = [host["name"] for host in record["hosts"]] if is_on_hosts(record) else []
    hosts = [host.name for host in inventory.hosts[: cell.processes]] if inventory else []
    place = ", ".join(holders) or "this machine"
    return None if holders == hosts else f"the stored tuples can be spent only on {place}"
