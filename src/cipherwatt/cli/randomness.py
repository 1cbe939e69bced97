"""The commands that test and compare random number generators."""

import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    board_option,
    command,
    output_console,
    print_warnings,
    show,
    showing_progress,
)
from cipherwatt.support.errors import InputError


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
    show(compared, generators_summary, as_json)
