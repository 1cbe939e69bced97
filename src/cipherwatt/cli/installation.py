"""The commands that set up the engines, and show what the package holds."""

import json
from dataclasses import asdict

import click

import cipherwatt
from cipherwatt.cli.frame import (
    command,
    showing_progress,
)
from cipherwatt.support.errors import printable


def _print_listings(kind: str, listings: "tuple[cipherwatt.Listing, ...]", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({kind: [asdict(each) for each in listings]}, indent=2))
        return
    width = max(len(each.name) for each in listings)
    for each in listings:
        click.echo(f"{each.name:{width}}  {each.description}")


@command("setup")
@click.argument("engines", nargs=-1, metavar="[ENGINE]...")
def setup(engines: tuple[str, ...], as_json: bool) -> None:
    """Install the simulation engines, and check that they work.

    ENGINE is `renode`, which emulates the microcontroller, or `ns3`, which simulates the network.
    The default is both. The installation does not need root.
    """
    with showing_progress():
        listings = cipherwatt.setup(*engines)
    _print_listings("engines", listings, as_json)


@command("list")
@click.argument("kind")
def list_kind(kind: str, as_json: bool) -> None:
    """List the names of one KIND of thing that comes with cipherwatt.

    For the hardware that a scenario can name, KIND is `boards`, `batteries`, `capacitors`,
    `radios`, `entropy` (entropy sources) or `accelerators`. For the software, it is `servers`,
    `stacks`, `suites` (key exchanges) or `generators` (random number generators).

    The other kinds are `examples` (scenarios for `init --like`), `operations` (what `emulate --op`
    can measure), `costs` (measurements from published papers) and `engines` (whether Renode and
    ns-3 are set up).
    """
    _print_listings(kind.strip().casefold(), cipherwatt.list(kind), as_json)


@command("init")
@click.argument("file", required=False)
@click.option(
    "--like",
    metavar="NAME",
    help="Copy this example from `cipherwatt list examples`. The default is `starter`.",
)
def init(file: str | None, like: str | None, as_json: bool) -> None:
    """Write a commented scenario to FILE, for you to edit.

    A scenario is the YAML file that describes your device. The copy needs no other file. An
    existing FILE is never overwritten, and without FILE the scenario is printed.
    """
    text = cipherwatt.init(file, like=like)
    if as_json:
        click.echo(json.dumps({"file": file, "text": text}, indent=2))
    elif file is None:
        click.echo(text, nl=False)
    else:
        click.echo(printable(f"Wrote {file}. Edit it, then give it to `cipherwatt run`."))


@command("schema")
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a scenario file.

    An editor can use the schema to complete and check the keys as you type.
    """
    click.echo(json.dumps(cipherwatt.schema(), indent=2))
