"""The commands that read the user's own measurements."""

from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    battery_options,
    board_option,
    command,
    show,
    showing_progress,
    together,
)
from cipherwatt.support.errors import InputError, printable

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


@command("capture")
@click.argument("file")
@battery_options("1.8 V, or 60 % of a supply below 3 V")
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
    show(captured, capture_summary, as_json)
    if options["battery"] and captured.lifetime_s is None:
        fix = "Record for longer, or give --every or --steady-from as the warnings say."
        raise InputError("the file is too short to tell a life", fix)
    if options["write_scenario"] and not as_json:
        click.echo(
            printable(f"Wrote {options['write_scenario']}. Its last lines say how to go on.")
        )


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
    show(calibration, calibration_summary, as_json)
