"""The commands that measure firmware, captures and generators, and `validate`."""

import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    Decorator,
    board_option,
    command,
    output_console,
    print_warnings,
    showing_progress,
    together,
)
from cipherwatt.support.errors import InputError, printable


def _battery_options(cutoff: str) -> Decorator:
    """Gives the flags that ask for a life. `cutoff` says what the default of --cutoff is."""
    return together(
        click.option(
            "--battery",
            metavar="NAME",
            help="Also predict the life on this battery: a name from `cipherwatt list batteries`, "
            "or a battery file.",
        ),
        click.option(
            "--capacity",
            metavar="CHARGE",
            help="The capacity of one cell, such as `220mAh`, in place of the battery's own.",
        ),
        click.option(
            "--series",
            metavar="N",
            help="The number of cells in series. The default is the number that comes nearest to "
            "the supply voltage.",
        ),
        click.option(
            "--cutoff",
            metavar="VOLTAGE",
            help=f"The device browns out below this voltage. The default is {cutoff}.",
        ),
    )


_event_options = together(
    click.option(
        "--marker",
        multiple=True,
        metavar="PIN=NAME",
        help="Count the time for which the digital input PIN is high as the event NAME, as in "
        "`D0=tx`. May be repeated.",
    ),
    click.option(
        "--at",
        multiple=True,
        metavar="NAME=START..END",
        help="Count this span of the capture as the event NAME, as in `tx=1.2s..1.5s`. May be "
        "repeated.",
    ),
    click.option(
        "--times",
        metavar="FILE",
        help="Read such spans from a table with the columns name, start and end.",
    ),
    click.option(
        "--threshold",
        metavar="CURRENT",
        help="Count any time with a current above this level as an event. By default, the "
        "level is set just above the sleep current and its noise.",
    ),
    click.option(
        "--merge",
        metavar="TIME",
        help="Treat a pause shorter than this as part of one event. By default, the time is "
        "chosen from the capture, and is at most 10 ms.",
    ),
    click.option(
        "--min-charge",
        metavar="CHARGE",
        help="Count a burst with less charge than this as part of the sleep current, and not "
        "as an event.",
    ),
    click.option(
        "--floor",
        metavar="CURRENT",
        help="The sleep current between events. By default, it is measured from the capture.",
    ),
)
_time_options = together(
    click.option(
        "--time-column",
        metavar="NAME",
        help="The column that holds the time: its heading, or its number counted from 1.",
    ),
    click.option(
        "--time-unit", metavar="UNIT", help="The unit of the time column, such as `s` or `ms`."
    ),
    click.option(
        "--interval",
        metavar="TIME",
        help="The time between samples, for a file whose times are missing or rounded.",
    ),
)
_decimal_option = click.option(
    "--decimal",
    metavar="MARK",
    help="The file's decimal mark, `point` or `comma`, for numbers such as 1,234 that could be "
    "read either way.",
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
@_battery_options("the board's")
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
    if as_json:
        click.echo(emulation.to_json(), nl=False)
    else:
        output_console().print(emulation_summary(emulation))
    print_warnings(emulation.warnings)
    if emulation.fits is False:
        sys.exit(CHECK_FAILED)


@command("capture")
@click.argument("file")
@_battery_options("1.8 V, or 60 % of a supply below 3 V")
@click.option(
    "--every",
    multiple=True,
    metavar="NAME=PERIOD",
    help="Set how often an event repeats, as in `event1=10min` or `event2=never`. By default, the "
    "period is found from the capture. May be repeated.",
)
@click.option(
    "--steady-from",
    metavar="TIME",
    help="Treat the capture before this time as start-up, and leave it out of the life.",
)
@click.option(
    "--report",
    metavar="NAME",
    help="Mark this event as the device's report to its server in the written scenario, so that a "
    "security policy can be added to it.",
)
@click.option(
    "--write-scenario",
    metavar="FILE",
    help="Save the measured device as a scenario in this new file.",
)
@click.option(
    "--voltage",
    metavar="VOLTAGE",
    help="The supply voltage, such as `3V`. The default is the voltage in the file.",
)
@_event_options
@click.option(
    "--column",
    metavar="NAME",
    help="The column that holds the current: its heading, or its number counted from 1.",
)
@click.option("--unit", metavar="UNIT", help="The unit of the current: `A`, `mA`, `uA` or `nA`.")
@_time_options
@_decimal_option
@click.option(
    "--plot",
    metavar="FILE",
    help="Write a plot of the capture and its events to this .svg or .png file.",
)
@click.option("--out", metavar="DIR", help="Write capture.json and capture.svg to this folder.")
def capture(as_json: bool, **options: Any) -> None:
    """Find the sleep current and the events in FILE, a capture from a power analyser.

    An event is a burst of activity, such as a transmission. With --battery, the command also finds
    how often each event repeats, and predicts the battery life. The exit status is 2 if the capture
    is too short for that.

    The file's format is detected. If a column or a unit is in doubt, the error names the option
    that settles it.
    """
    from cipherwatt.reports.capture_summary import capture_summary

    with showing_progress():
        captured = cipherwatt.capture(**options)
    if as_json:
        click.echo(captured.to_json(), nl=False)
    else:
        output_console().print(capture_summary(captured))
    print_warnings(captured.warnings)
    if options["battery"] and captured.lifetime_s is None:
        fix = "Record for longer, or give --every or --steady-from as the warnings say."
        raise InputError("the file is too short to tell a life", fix)
    if options["write_scenario"] and not as_json:
        click.echo(
            printable(f"Wrote {options['write_scenario']}. Its last lines say how to go on.")
        )


@command("randomness")
@click.argument("file", required=False)
@click.option(
    "--generator",
    metavar="NAME",
    help="Test this generator from `cipherwatt list generators`, in place of FILE. This needs "
    "`cipherwatt setup renode`.",
)
@click.option(
    "--board",
    metavar="BOARD",
    help="Run the generator as firmware on this emulated board. By default, it runs on your "
    "computer.",
)
@click.option("--seed", metavar="N", help="The generator's seed. The default is 1.")
@click.option(
    "--key-ones",
    metavar="N",
    help="For a PKDF generator, how many of the 1024 bits of the master key are ones. The default "
    "is 512.",
)
@click.option(
    "--test",
    multiple=True,
    metavar="NAME",
    help="Run only this group of tests (`sp800-22`, `health` or `dieharder`) or this single test, "
    "such as `rank`. May be repeated. The default is all but `dieharder`.",
)
@click.option(
    "--sequences",
    metavar="N",
    help="How many sequences of bits to test. The default is 100 from a generator, 1 on a board, "
    "and up to 1000 from a file.",
)
@click.option(
    "--length", metavar="BITS", help="The length of each sequence. The default is 1000000."
)
@click.option(
    "--format",
    metavar="FORM",
    help="How FILE is written: `raw`, `bits`, `hex` or `decimal`. By default, this is detected.",
)
@click.option(
    "--word-bits",
    metavar="N",
    help="How many bits each number in a text file stands for. By default, this is detected.",
)
@click.option(
    "--sample-bits",
    metavar="N",
    help="The size of one sample for the health tests: 1 or 8 bits. The default is 1.",
)
@click.option(
    "--entropy",
    metavar="BITS",
    help="The min-entropy that you claim for one sample, for the health tests. The default is all "
    "the bits of the sample.",
)
@click.option(
    "--raw",
    metavar="FILE",
    help="Write the bytes to this new file, and run no test. Give `-` for standard output.",
)
@click.option("--size", metavar="SIZE", help="How much --raw writes, such as `1MB`.")
def randomness(as_json: bool, **options: Any) -> None:
    """Run statistical tests on the random bits in FILE, or on a built-in generator.

    The exit status is 1 if a test fails, and 2 if there are too few bits for a verdict.
    """
    from cipherwatt.reports.randomness_summary import randomness_summary, verdict_text

    if as_json and options["raw"] == "-":
        raise InputError("--json: --raw - has the standard output", "Leave one of them out.")
    with showing_progress():
        outcome = cipherwatt.randomness(**options)
    if as_json:
        click.echo(outcome.to_json(), nl=False)
    elif outcome.tests:
        output_console().print(randomness_summary(outcome))
    print_warnings(outcome.warnings)
    if outcome.passed is False:
        sys.exit(CHECK_FAILED)
    if outcome.tests and not outcome.passed:
        raise InputError(verdict_text(outcome), "Give more bits, or choose tests with --test.")


@command("generators")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@board_option
@click.option(
    "--size",
    metavar="SIZE",
    help="Give the cost of a request for this many random bytes. The default is 32 B.",
)
@click.option(
    "--sequences",
    metavar="N",
    help="How many sequences of 1 Mbit to test from each generator. The default is 10.",
)
def generators(names: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare the built-in random number generators on a board.

    The table gives each generator's time, energy and memory, and whether it passes the statistical
    tests. Each NAME is from `cipherwatt list generators`, and the default is all of them. Until
    `cipherwatt setup renode` has been run, the tests are left out.
    """
    from cipherwatt.reports.randomness_summary import generators_summary

    with showing_progress():
        compared = cipherwatt.generators(*names, **options)
    if as_json:
        click.echo(compared.to_json(), nl=False)
    else:
        output_console().print(generators_summary(compared))
    print_warnings(compared.warnings)


@command("validate")
@click.argument("groups", nargs=-1, metavar="[GROUP]...")
@click.option(
    "--require-engines",
    is_flag=True,
    help="Exit with status 3 if a case needs an engine that is not set up. By default, such a "
    "case is skipped with a warning.",
)
@click.option(
    "--out",
    metavar="DIR",
    help="Write validation.json, validation.md and the plots to this folder.",
)
def validate(groups: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Predict published measurements, and show how far off each prediction is.

    GROUP is a set of cases, such as `devices`, `handshakes` or `batteries`. The default is every
    group. The exit status is 1 if a prediction misses its tolerance and that miss is new or has
    grown. So a status of 0 means that nothing has become worse.
    """
    from cipherwatt.reports.validation_summary import validation_summary

    with showing_progress():
        validation = cipherwatt.validate(*groups, **options)
    if as_json:
        click.echo(validation.to_json(), nl=False)
    else:
        output_console().print(validation_summary(validation), soft_wrap=True)
    print_warnings(validation.warnings)
    if not validation.passed:
        sys.exit(CHECK_FAILED)


@command("calibrate")
@click.argument("files", nargs=-1, required=True, metavar="[NAME=]FILE...")
@board_option
@click.option(
    "--out",
    metavar="FILE",
    help="Write the fitted board to this .yaml file, which a scenario can name as its "
    "`device.board`.",
)
@click.option(
    "--spread",
    metavar="SHARE",
    help="Add an uncertainty that repeated measurements cannot show, such as the instrument's "
    "error. Give one standard deviation, such as `5%`.",
)
@click.option(
    "--voltage",
    metavar="VOLTAGE",
    help="The supply voltage, such as `3.3V`. The default is the voltage in the file, or 3 V.",
)
@click.option(
    "--column",
    metavar="NAME",
    help="The column that holds a table's energy or a capture's current.",
)
@click.option("--unit", metavar="UNIT", help="The unit of that column, such as `uJ` or `mA`.")
@_decimal_option
@_event_options
@_time_options
def calibrate(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Fit a board's currents and operation costs to your own measurements.

    Each FILE is a capture from a power analyser, or a table of energies in CSV or xlsx. NAME says
    what a file measures, as in `sleep=night.csv` or `sha256@64B=short.csv`. An event in a capture
    takes the same kind of name, as in `--marker D0=sha256@64B`. Whatever you did not measure keeps
    its value from --board.
    """
    from cipherwatt.reports.calibration_summary import calibration_summary

    with showing_progress():
        calibration = cipherwatt.calibrate(*files, **options)
    if as_json:
        click.echo(calibration.to_json(), nl=False)
    else:
        output_console().print(calibration_summary(calibration))
    print_warnings(calibration.warnings)
