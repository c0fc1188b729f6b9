"""The command line. Each command imports what it needs itself, so that all start quickly."""

import os
import sysconfig
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from weir.cli import cloud, hosts
from weir.cli.advising import advise, models
from weir.errors import exiting_on_error
from weir.paths import DEFAULT_SCENARIO, find_scenario

app = typer.Typer(
    help="Benchmarks multi-party computation on checked networks, and verifies every output.",
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show variables, and those may hold a party's inputs.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(cloud.app, name="cloud")

ScenarioFile = Annotated[
    Path,
    Argument(
        metavar="SCENARIO",
        help="A scenario file, or the name of a shipped one.",
        show_default="quick",
    ),
]
Full = Annotated[bool, Option("--full", help="Take the scenario's full grid: its key `full`.")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from weir.toolchain import release

        print(f"weir {release()['version']}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print Weir's version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def run(
    scenario: ScenarioFile = DEFAULT_SCENARIO,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The result folder.", show_default="results/NAME")
    ] = None,
    keep_shares: Annotated[
        bool, Option("--keep-shares", help="Keep the parties' share files. They are secret.")
    ] = False,
    profile: Annotated[
        str, Option(metavar="NAME|DIR", help="A Snakemake profile: slurm, or a folder of your own.")
    ] = "default",
    full: Full = False,
) -> None:
    """Build, run, verify and report. Exits with 1 if a run failed."""
    from weir.cli.running import run_workflow

    raise typer.Exit(run_workflow(find_scenario(scenario), out, keep_shares, profile, full))


@app.command()
def check(
    scenario: ScenarioFile = DEFAULT_SCENARIO,
    backend: Annotated[
        Path | None, Option(metavar="DIR", help="Instead, try out the backend in this folder.")
    ] = None,
    full: Full = False,
) -> None:
    """Validate a scenario and print its plan. Runs nothing."""
    if backend:
        from weir.cli.backend_check import check_backend

        raise typer.Exit(check_backend(backend))
    from weir.cli.listings import print_plan

    print_plan(find_scenario(scenario), full)


@app.command("list")
def list_(
    name: Annotated[
        str | None, Argument(metavar="PROTOCOL", help="Show this protocol's keys.")
    ] = None,
) -> None:
    """Show the backends and their protocols."""
    from weir.cli.listings import print_backends, print_keys

    if name:
        print_keys(name)
    else:
        print_backends()


@app.command()
def doctor() -> None:
    """Show what this machine can emulate and build, and the cure for each lack."""
    from weir.cli.listings import print_diagnosis

    print_diagnosis()


@app.command()
def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A result folder.")],
    more: Annotated[
        list[Path] | None,
        Argument(metavar="MORE", help="Further folders to merge into its report."),
    ] = None,
    paper_tables: Annotated[
        Path | None,
        Option(metavar="DIR", help="Instead, store a reproduction's tables in DIR/PAPER."),
    ] = None,
) -> None:
    """Write a result folder's report again."""
    from rich.console import Console

    from weir.analysis import ResultsError, summary, write_report
    from weir.analysis.papers import store_tables
    from weir.locks import machine_shared

    folders = [folder, *(more or [])]
    if paper_tables:
        with exiting_on_error(ResultsError):
            print(*(f"Tables: {each}" for each in store_tables(paper_tables, *folders)), sep="\n")
        return
    with exiting_on_error(ResultsError), machine_shared():
        file = write_report(*folders)
        Console().print(summary(*folders))
    print(f"Report: {file}")


@app.command()
def compare(
    old: Annotated[Path, Argument(metavar="OLD", help="The result folder to compare against.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The result folder to judge.")],
    tolerance: Annotated[
        float, Option(min=0, help="The slowdown to let pass, as a fraction.")
    ] = 0.1,
) -> None:
    """Set two result folders side by side. Exits with 1 on a regression."""
    from rich.console import Console

    from weir import analysis

    with exiting_on_error(analysis.ResultsError):
        comparison = analysis.compare(old, new, tolerance=tolerance)
    Console().print(comparison)
    raise typer.Exit(1 if comparison.regressions else 0)


app.command()(advise)
app.command()(models)


@app.command()
def export(
    run_folder: Annotated[
        Path, Argument(metavar="RUN_DIR", help="One run that kept its shares: DIR/runs/RUN_ID.")
    ],
    destination: Annotated[
        Path, Argument(metavar="DIR", help="The folder in which the other program will run.")
    ],
    to: Annotated[str, Option(metavar="PROGRAM", help="The program: mp-spdz.")],
) -> None:
    """Write a run's tuples as another program's preprocessing. They then count as spent."""
    from weir.export import export as export_tuples
    from weir.tuples.runs import is_on_hosts, read_record

    if is_on_hosts(record := read_record(run_folder)):
        from weir.remote.exporting import export_on_hosts

        exports = {f"{host}:": it for host, it in export_on_hosts(record, to, destination).items()}
    else:
        exports = {"": export_tuples(run_folder, to, destination)}
    for host, exported in exports.items():
        counts = ", ".join(f"{count:,} {kind}" for kind, count in exported.counts.items())
        print(f"Wrote {counts} to {host}{exported.folder}")
    print(f"Party i must get only the files named Pi, and Params-Data. {exported.advice}")


app.command()(hosts.deploy)
app.command()(hosts.party)


@app.command()
def test() -> None:
    """Run every test."""
    from weir.cli.running import run_tests

    raise typer.Exit(run_tests())


def main() -> None:
    # Weir calls its dependencies' programs, also from an environment that is not activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    with exiting_on_error():
        app(prog_name="weir")
