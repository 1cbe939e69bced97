"""The commands that run a scenario once."""

import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    command,
    out_option,
    output_console,
    overrides_of,
    print_warnings,
    set_option,
    showing_progress,
)


@command("run")
@click.argument("file")
@set_option
@click.option(
    "--exact",
    is_flag=True,
    help="Simulate every operation of the whole life, one by one. This is slow, and serves as a "
    "check on the default method.",
)
@out_option
@click.option(
    "--pcap",
    metavar="FILE",
    help="Write one sample of each kind of message exchange to this packet capture, for "
    "Wireshark. This needs ns-3.",
)
@click.option(
    "--advice/--no-advice",
    default=True,
    help="If one cause takes more than a fifth of the energy, look for a setting that wins it "
    "back. This is on by default, and takes further runs.",
)
def run(file: str, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Predict the battery life of the device that the scenario FILE describes.

    The summary gives the median life with its 5-95 % interval, what ends the life, and where the
    energy goes. The exit status is 1 if the firmware does not fit the chip's memory.
    """
    from cipherwatt.reports.summary import summary

    with showing_progress():
        result = cipherwatt.run(file, set=list(overrides_of(assignments)), **options)
    if as_json:
        click.echo(result.to_json(), nl=False)
    else:
        console = output_console()
        console.print(summary(result, ascii_only=console.options.ascii_only))
    print_warnings(result.warnings)
    if result.shortages:
        sys.exit(CHECK_FAILED)


@command("check")
@click.argument("file")
@set_option
@click.option(
    "--baseline",
    metavar="RESULT",
    help="Compare with this saved result: a result.json, or the --out folder that holds it.",
)
@click.option(
    "--accept-budgets",
    is_flag=True,
    help="Allow the scenario to loosen or remove a budget that the baseline had. Without this "
    "option, doing so fails the check.",
)
@click.option(
    "--junit", metavar="FILE", help="Write JUnit XML to this file, with a test case for each limit."
)
@click.option(
    "--markdown", metavar="FILE", help="Write a Markdown summary for a pull request to this file."
)
@click.option(
    "--cosim",
    is_flag=True,
    help="Run the scenario with `cosim` in place of `run`, and check that result.",
)
@out_option
def check(file: str, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Run the scenario FILE, and check the result against the scenario's `budgets`.

    With --baseline, the result is also compared with an earlier one, so that a CI job can say what
    a change costs. The exit status is 1 if a budget fails.
    """
    from cipherwatt.reports.check_summary import check_summary

    with showing_progress():
        outcome = cipherwatt.check(file, set=list(overrides_of(assignments)), **options)
    if as_json:
        click.echo(outcome.to_json(), nl=False)
    else:
        console = output_console()
        console.print(check_summary(outcome, ascii_only=console.options.ascii_only), soft_wrap=True)
    print_warnings(outcome.warnings)
    if not outcome.passed:
        sys.exit(CHECK_FAILED)


@command("cosim")
@click.argument("file")
@set_option
@click.option(
    "--out",
    metavar="DIR",
    help="Write result.json, a timeline, the firmware's log, and a packet capture with its "
    "decryption keys to this folder.",
)
@click.option(
    "--server-port",
    metavar="PORT",
    help="Use your own UDP server, which listens on this port of 127.0.0.1, in place of the "
    "built-in server.",
)
def cosim(file: str, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Run real firmware against the link of the scenario FILE and a real DTLS server.

    Renode runs the firmware and ns-3 simulates the link, on one clock, so both engines must be set
    up. The scenario's `cosim` section chooses the firmware, the duration and any faults. The exit
    status is 1 if the firmware halts.
    """
    from cipherwatt.reports.cosim_summary import cosim_summary

    with showing_progress():
        result = cipherwatt.cosim(file, set=list(overrides_of(assignments)), **options)
    if as_json:
        click.echo(result.to_json(), nl=False)
    else:
        console = output_console()
        console.print(cosim_summary(result, ascii_only=console.options.ascii_only))
    print_warnings(result.warnings)
    if result.halted is not None:
        sys.exit(CHECK_FAILED)
