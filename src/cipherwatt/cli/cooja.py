"""The `cooja` commands."""

from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    board_option,
    command,
    example_of,
    main,
    overrides_of,
    print_warnings,
    set_option,
    show,
    showing_progress,
)
from cipherwatt.support.errors import printable


@main.group(epilog=example_of("cooja"))
def cooja() -> None:
    """Work with Cooja, the network simulator of Contiki-NG.

    The subcommands turn a Cooja log into battery lives, convert between simulations and scenarios,
    and run a simulation. Cooja calls a node a mote.
    """


@command("energy", cooja)
@click.argument("log")
@board_option
@click.option(
    "--battery",
    metavar="NAME",
    help="One cell: a name from `cipherwatt list batteries`, or a battery file. For two cells, "
    "add `--set battery.series=2`. The default is two alkaline AA cells.",
)
@set_option
@click.option(
    "--csc",
    metavar="FILE",
    help="The simulation file that gives the positions and links for the map. The default is the "
    "only .csc file beside LOG, if it has the same nodes.",
)
@click.option(
    "--pattern",
    metavar="TEXT",
    help="The layout of your own log lines, with a name for each number, such as `'E {cpu} {lpm} "
    "{tx} {rx}'`.",
)
@click.option(
    "--counters",
    metavar="KIND",
    help="Whether the numbers of --pattern are running `totals`, or `deltas` since the line "
    "before. By default, this is detected.",
)
@click.option(
    "--tick-rate",
    metavar="FREQUENCY",
    help="The rate of the clock that the log counts in, such as `32768Hz`. By default, it is "
    "worked out from the log.",
)
@click.option(
    "--steady-from",
    metavar="TIME",
    help="The time at which the nodes have finished joining the network. By default, it is found "
    "from the log.",
)
@click.option(
    "--out", metavar="DIR", help="Write energy.json to this folder, and map.svg if there is a map."
)
def cooja_energy(assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find each node's battery life from a Cooja log.

    LOG holds the time that each node spent in each CPU and radio state, as Energest prints it. The
    output gives each node's times, mean current and life. --set takes the keys of a scenario's
    `device`, `battery`, `loads` and `rng`.
    """
    from cipherwatt.reports.cooja_summary import energy_summary

    with showing_progress():
        energy = cipherwatt.cooja_energy(set=list(overrides_of(assignments)), **options)
    show(energy, energy_summary, as_json)


@command("import", cooja)
@click.argument("csc")
@click.option(
    "--root",
    metavar="ID",
    help="The node that is the border router. By default, it is recognised by the name of its "
    "firmware, or else it is the node with the lowest ID.",
)
@click.option(
    "--log",
    metavar="FILE",
    help="A log from a run of this simulation. The scenario then uses the log, with `link.engine: "
    "cooja`.",
)
@click.option(
    "--out", metavar="FILE", help="Write the scenario to this new file, in place of printing it."
)
def cooja_import(as_json: bool, **options: Any) -> None:
    """Turn a Cooja simulation into a scenario.

    The scenario has the nodes and links of the simulation file CSC. Nothing in that file is run.
    """
    imported = cipherwatt.cooja_import(**options)
    text = printable(f"Wrote {options['out']}.") + "\n" if options["out"] else imported.scenario
    click.echo(imported.to_json() if as_json else text, nl=False)
    print_warnings(imported.warnings)


@command("export", cooja)
@click.argument("file")
@click.option(
    "--csc",
    metavar="FILE",
    help="The simulation to copy, which provides your mote types. The default is the scenario's "
    "`link.cooja.simulation`.",
)
@set_option
@click.option(
    "--time-limit",
    metavar="TIME",
    help="How much time to simulate. The default is the scenario's `link.cooja.time_limit`, or 20 "
    "min.",
)
@click.option(
    "--out", metavar="FILE", help="Write the copy to this .csc file, in place of printing it."
)
def cooja_export(file: str, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Put a scenario's network into a Cooja simulation.

    The output is a copy of your simulation with the network, frame loss and seed of the scenario
    FILE. A logging script takes the place of your own script.
    """
    copy = cipherwatt.cooja_export(file, set=list(overrides_of(assignments)), **options)
    moved = [f"{name} is mote {each}" for name, each in copy.ids.items() if name != each]
    wrote = "; ".join([f"Wrote {copy.file}. The root is mote {copy.root}", *moved[:8]])
    text = printable(wrote) + ("; ...\n" if moved[8:] else ".\n") if copy.file else copy.text
    click.echo(copy.to_json() if as_json else text, nl=False)
    print_warnings(copy.warnings)


@command("run", cooja)
@click.argument("csc")
@click.option(
    "--seed", metavar="N", help="Cooja's random seed. The default is the seed in CSC, or 1."
)
@click.option(
    "--time-limit",
    metavar="TIME",
    help="How much time to simulate. The default is the limit that `cooja export` wrote into CSC, "
    "or 20 min.",
)
@click.option(
    "--out",
    metavar="DIR",
    help="Write COOJA.testlog to this folder. The default is the current folder.",
)
def cooja_run(as_json: bool, **options: Any) -> None:
    """Run a simulation in your own Cooja, and save its log.

    The environment variable COOJA_HOME must name Cooja's folder. Cooja runs the build commands in
    the simulation file CSC, so run only a file that you trust.
    """
    with showing_progress():
        ran = cipherwatt.cooja_run(**options)
    wrote = f"Cooja {ran.cooja} with seed {ran.seed} wrote {ran.log}. Give it to `cooja energy`."
    click.echo(ran.to_json() if as_json else printable(wrote) + "\n", nl=False)
    print_warnings(ran.warnings)
