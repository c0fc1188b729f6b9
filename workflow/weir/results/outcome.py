"""What the terminal shows when a workflow ends."""

from rich.console import Console

from weir.results.store import Store


def print_outcome(store: Store) -> None:
    from weir.analysis import summary  # pandas and Altair are slow to import

    Console().print(summary(store.folder))
    print(f"Report: {store.report}")
