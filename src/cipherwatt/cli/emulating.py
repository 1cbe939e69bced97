"""The command that runs firmware in the emulator."""

import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    battery_options,
    board_option,
    command,
    show,
    showing_progress,
)


@command("emulate")
@board_option
@click.option(
    "--op",
    multiple=True,
    metavar="NAME...",
    help="Measure these built-in operations, from `cipherwatt list operations`.",
)
@click.option(
    "--size",
    metavar="SIZE",
    help="The amount of data that an operation of --op handles, such as `1KiB`.",
)
@click.option("--elf", metavar="FILE", help="Run this firmware, linked as you would flash it.")
@click.option(
    "--function",
    multiple=True,
    metavar="SYMBOL...",
    help="Measure these functions of the firmware, in place of tracing the whole image.",
)
@click.option(
    "--until", metavar="SYMBOL", help="With --function, stop when the firmware reaches this symbol."
)
@click.option(
    "--time-limit",
    metavar="TIME",
    help="Stop after this much emulated time. The default is 10 s with --function. A whole image "
    "runs for 10 min to 3 d by default, depending on how much it computes.",
)
@click.option(
    "--platform",
    metavar="FILE.repl",
    help="Use this Renode platform file in place of the built-in model of the chip.",
)
@click.option(
    "--script",
    metavar="FILE.resc",
    help="Run these Renode commands to give the firmware input, such as a button press.",
)
@click.option(
    "--clock",
    metavar="FREQUENCY",
    help="The CPU's clock for --function or --op, such as `16MHz`. The default is the board's "
    "clock.",
)
@click.option(
    "--wait-states",
    metavar="N",
    help="The wait states of the flash. The default is what the chip needs at that clock.",
)
@click.option(
    "--voltage",
    metavar="VOLTAGE",
    help="The supply voltage, from which the energy of --function or --op is calculated. The "
    "default is the board's voltage.",
)
@click.option(
    "--rng",
    metavar="HOW",
    help="How the emulated hardware random number generator (RNG) behaves: `normal`, `instant`, "
    "`slow`, `empty`, `skewed`, `biased` or `stuck`.",
)
@click.option(
    "--seed", metavar="N", help="The seed of the emulated hardware RNG. The default is 1."
)
@click.option(
    "--peer",
    metavar="FILE",
    help="When tracing a whole image, run this second image as the other end of the radio link.",
)
@click.option(
    "--peer-script", metavar="FILE.resc", help="Run these Renode commands to give the peer input."
)
@click.option(
    "--loss",
    metavar="SHARE",
    help="When tracing a whole image, lose this share of the radio frames in each direction, such "
    "as `10%`. By default, none is lost.",
)
@battery_options("the board's")
@click.option(
    "--out",
    metavar="DIR",
    help="Write a whole image's result, plot, current trace and radio frames to this folder.",
)
def emulate(as_json: bool, **options: Any) -> None:
    """Run firmware in the Renode emulator, and measure its time, current and energy.

    With --elf alone, the command traces the current of your whole image, as a power analyser would.
    With --elf and --function, it gives the cycles, energy and stack of those functions. With --op,
    it gives the same for built-in operations, such as a hash or a handshake.

    Your own firmware needs `cipherwatt setup renode`. The exit status is 1 if a measured function
    or operation does not fit the chip's memory.
    """
    from cipherwatt.reports.emulation_summary import emulation_summary

    with showing_progress():
        emulation = cipherwatt.emulate(**options)
    show(emulation, emulation_summary, as_json)
    if emulation.fits is False:
        sys.exit(CHECK_FAILED)
