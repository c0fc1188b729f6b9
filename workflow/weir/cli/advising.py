"""The options of `advise` and `models`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from weir.errors import WeirError, exiting_on_error
from weir.paths import COST_MODELS


def advise(
    task: Annotated[
        str, Option(help="Such as triples, field-triples, ole, arithmetic or circuit.")
    ] = "triples",
    security: Annotated[str, Option(help="passive, covert or active.")] = "active",
    parties: Annotated[str, Option(metavar="N", help="2 to 1,000.")] = "2",
    bits: Annotated[str, Option("--bits", "--width", metavar="N", help="Of each value.")] = "64",
    count: Annotated[str, Option(metavar="N", help="Items, or AND gates; up to 2^32.")] = "2^20",
    network: Annotated[
        str | None,
        Option(help="A name, a YAML mapping, or a file that has one.", show_default="lan1"),
    ] = None,
    bandwidth: Annotated[str | None, Option(help="With --rtt, in place of --network.")] = None,
    rtt: Annotated[str | None, Option(help="The round trip between two parties.")] = None,
    honest_majority: Annotated[
        bool, Option("--honest-majority", help="Admit protocols that need one.")
    ] = False,
    price_per_gb: Annotated[float | None, Option(help="Of traffic, in any currency.")] = None,
    price_per_core_hour: Annotated[float | None, Option(help="In the same currency.")] = None,
    by: Annotated[str, Option(help="Rank by time, traffic or cost.")] = "time",
    cpu_speed: Annotated[str, Option(metavar="FACTOR", help="Against the models' machine.")] = "1",
    keys: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Fix a protocol's key.")
    ] = None,
    results: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A result folder to answer from.", show_default="results/*"),
    ] = None,
    reference: Annotated[
        bool, Option("--reference", help="Answer from the shipped cost models.")
    ] = False,
    scenario: Annotated[
        Path | None, Option(metavar="FILE", help="Write the scenario that confirms the choice.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Rank the protocols that qualify for a task, by time, traffic and cost."""
    from rich.console import Console

    from weir.analysis.advice import answer, forms
    from weir.analysis.records import ResultsError
    from weir.cli import questions

    if results and reference:
        raise WeirError("give --results or --reference, not both")
    links = questions.read_network(network, bandwidth, rtt)
    question = questions.read_question(
        {"task": task, "security": security, "parties": parties, "bits": bits, "count": count}
        | {"by": by, "cpu-speed": cpu_speed},
        links,
        keys or [],
        prices=(price_per_gb, price_per_core_hour),
        honest_majority=honest_majority,
    )
    found = sorted(table.parent for table in Path("results").glob("*/runs.csv"))
    own = [folder for folder in found if folder.name != COST_MODELS.parent.name]
    with exiting_on_error(ResultsError):
        advice = answer.advise(question, [] if reference else results or own, COST_MODELS)
    if scenario:
        questions.write_scenario(advice, links, scenario)
    if as_json:
        print(json.dumps(forms.as_json(advice), indent=1))
    else:
        Console().print(forms.for_terminal(advice))
        if scenario:
            print(f"To confirm: ./weir run {scenario}")


def models(
    folder: Annotated[Path, Argument(metavar="DIR", help="A result folder.")],
    table: Annotated[Path, Argument(metavar="FILE", help="The CSV file to write.")],
) -> None:
    """Reduce a result folder to the table of cost models that `advise` falls back on."""
    from weir.analysis.costs.catalogue import as_table, read_table
    from weir.analysis.costs.sampling import read_results
    from weir.analysis.records import ResultsError
    from weir.files import write_atomically

    with exiting_on_error(ResultsError):
        if table.exists():
            read_table(table)  # so that nothing else is overwritten
        if not (entries := read_results([folder])):
            raise WeirError(f"{folder} has no verified run that counted its bytes and CPU time")
    write_atomically(table, as_table(entries).encode())
    print(f"Wrote {len(entries):,} samples to {table}")
