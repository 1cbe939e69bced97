"""The command that predicts published measurements."""

import sys
from typing import Any

import click

import cipherwatt
from cipherwatt.cli.frame import (
    CHECK_FAILED,
    command,
    output_console,
    print_warnings,
    showing_progress,
)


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
