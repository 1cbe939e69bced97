"""The commands that run a scenario many times."""

import json
import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    command,
    overrides_of,
    set_option,
    show,
    showing_progress,
    together,
)
from cipherwatt.support.errors import printable

_OUT = (
    "Write the tables, the report and a manifest to this folder. "
    "If the folder holds an earlier run of the study, only the missing points are run."
)
_study = together(
    set_option,
    click.option(
        "--vary",
        multiple=True,
        metavar="KEY=V1,V2,...",
        help="Try these values of a key, in place of the scenario's `sweep` section. May be "
        "repeated, to try every combination.",
    ),
    click.option(
        "--jobs",
        metavar="N",
        help="The number of processes to run. The default is one for each core.",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run the points on the workers of this Dask scheduler.",
    ),
    click.option(
        "--locked",
        metavar="MANIFEST",
        help="Repeat the study that this manifest.json records. If an input or a number differs, "
        "stop with an error that names it.",
    ),
)


@command("sweep")
@click.argument("file")
@_study
@click.option("--out", metavar="DIR", help=_OUT)
def sweep(
    file: str, vary: tuple[str, ...], assignments: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Run the scenario FILE with many settings, and show how the life changes.

    The settings come from the scenario's `sweep` section or from --vary. Each combination of them
    is called a point. Without --out, the table is printed and nothing is saved.
    """
    from cipherwatt.reports.sweep_summary import sweep_summary

    varied, fixed = list(overrides_of(vary, "--vary")), list(overrides_of(assignments))
    with showing_progress():
        swept = cipherwatt.sweep(file, vary=varied, set=fixed, **options)
    show(swept, sweep_summary, as_json)


@command("optimize")
@click.argument("file")
@_study
@click.option("--out", metavar="DIR", help=_OUT, required=True)
@click.option(
    "--points",
    metavar="N",
    help="Try at most this many combinations of settings. The default is 2000.",
)
def optimize(
    file: str, vary: tuple[str, ...], assignments: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Search the sweep of the scenario FILE for the best policy within its `budgets`.

    The best policy is the one with the longest life at the 5th percentile. The command also finds
    the Pareto front of battery life against exposure, which is how long a compromise can last. The
    exit status is 1 if no policy meets the budgets.
    """
    from cipherwatt.reports import study_tables

    varied, fixed = list(overrides_of(vary, "--vary")), list(overrides_of(assignments))
    with showing_progress():
        found = cipherwatt.optimize(file, vary=varied, set=fixed, **options)
    show(found, study_tables.optimization_summary, as_json)
    if found.best is None:
        sys.exit(CHECK_FAILED)


@command("compare")
@click.argument("items", nargs=-1, required=True, metavar="A [B]...")
@set_option
@click.option(
    "--out", metavar="DIR", help="Write compare.json, compare.csv and report.html to this folder."
)
@click.option(
    "--post-quantum",
    is_flag=True,
    help="Compare three versions of one scenario: with classical, hybrid and fully post-quantum "
    "cryptography.",
)
def compare(
    items: tuple[str, ...],
    assignments: tuple[str, ...],
    out: str | None,
    post_quantum: bool,
    as_json: bool,
) -> None:
    """Compare scenarios side by side, and show how many days their security costs.

    Each of A, B and so on is a scenario file, or a result that `run --out` saved. Each is compared
    with the first. With only A, you get the cost of its security. --set changes every scenario, but
    no saved result.
    """
    from cipherwatt.reports import study_tables

    with showing_progress():
        overrides = list(overrides_of(assignments))
        comparison = cipherwatt.compare(*items, set=overrides, out=out, post_quantum=post_quantum)
    show(comparison, study_tables.comparison_summary, as_json)


@command("sensitivity")
@click.argument("file")
@set_option
@click.option("--out", metavar="DIR", help="Write sensitivity.json and report.html to this folder.")
def sensitivity(file: str, assignments: tuple[str, ...], out: str | None, as_json: bool) -> None:
    """Rank the uncertain inputs of the scenario FILE by how much they move the life.

    The input at the top is the one to measure next. This command needs the package SALib.
    """
    from cipherwatt.reports import study_tables

    with showing_progress():
        found = cipherwatt.sensitivity(file, set=list(overrides_of(assignments)), out=out)
    show(found, study_tables.sensitivity_summary, as_json)


@command("report")
@click.argument("folder", metavar="DIR")
@click.option(
    "--format",
    default="svg",
    metavar="FORMAT",
    help="The file format of the plots: `svg`, `pdf` or `png`. The default is `svg`.",
)
@click.option(
    "--size",
    metavar="WxH",
    help="The width and height of each plot, such as `85x60mm` or `3.5x2.4in`. The default is the "
    "plot's size in the report.",
)
def report(folder: str, format: str, size: str | None, as_json: bool) -> None:
    """Redraw the report of the results in DIR, and save each plot as a file.

    DIR is the --out folder of `run`, `check`, `sweep`, `optimize`, `compare` or `sensitivity`. The
    report is DIR/report.html, and the plots go to DIR/plots. Nothing is simulated again.
    """
    page, *plots = map(str, cipherwatt.report(folder, format=format.casefold(), size=size))
    if as_json:
        click.echo(json.dumps({"report": page, "plots": plots}, indent=2))
    else:
        click.echo("\n".join(map(printable, [page, *plots])))
