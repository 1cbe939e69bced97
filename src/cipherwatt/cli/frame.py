"""What all commands share: common options, output, and errors as exit statuses.

Each command imports what it needs when it runs, so that `--help` and the others start quickly.
"""

import functools
import io
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

import click

from cipherwatt.cli.jobs import EXAMPLES, JOBS
from cipherwatt.support.errors import (
    EngineError,
    InputError,
    OptionText,
    printable,
    quoted,
    write_error,
)
from cipherwatt.support.version import __version__

if TYPE_CHECKING:
    from rich.console import Console

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

# The exit statuses. Their docstrings are a table in the manual.
CHECK_FAILED = 1
"""The command ran, but its answer is a failure. A budget, a validation case or a statistical test
failed, `optimize` found no policy within the budgets, the firmware does not fit the board, or the
firmware halted in `cosim`.
"""
BAD_INPUT = 2
"""The input is wrong, the firmware cannot be measured, or a file is too short to give an answer.
The message names the place and says how to fix it.
"""
ENGINE_FAILED = 3
"""An engine, such as Renode or ns-3, is missing, crashed or hung, or an optional package is
missing. In `cosim`, firmware that crashes or hangs gives this status too.
"""
INTERNAL_ERROR = 70
"""cipherwatt itself has a bug. Please report it, with the output of `--debug`."""
INTERRUPTED = 130
"""You interrupted the command with Ctrl-C."""

_debug = click.option("--debug", is_flag=True, help="Show the Python traceback of an error.")
_json = click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the result as one JSON object, and nothing else on standard output.",
)
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override one key of the scenario, as in `link.loss.down=20%`. May be repeated.",
)
out_option = click.option(
    "--out", metavar="DIR", help="Write result.json, details.json and report.html to this folder."
)
board_option = click.option(
    "--board",
    required=True,
    metavar="BOARD",
    help="The board: a name from `cipherwatt list boards`, or a board file.",
)


def together(*options: Decorator) -> Decorator:
    """Joins options that several commands share. The help lists them in this order."""
    return lambda function: functools.reduce(lambda inner, add: add(inner), options[::-1], function)


def battery_options(cutoff: str) -> Decorator:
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


class _Program(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """Runs a command, and reports output that cannot be written, that of --help included."""
        if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # Under PYTHONUNBUFFERED, a write that only partly fits on the disk raises no error.
            buffered = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
            sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, sys.stdout.errors)
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            sys.exit(_reported(error))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, jobs in JOBS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), job.question) for name, job in jobs.items()]
                )


def example_of(name: str) -> str:
    """Gives the end of a command's help. The mark before it keeps click from wrapping it."""
    return f"\b\nExample:\n  cipherwatt {name} {EXAMPLES[name]}".rstrip()


@click.group(
    cls=_Program,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="`cipherwatt COMMAND --help` shows a command's options and an example.",
)
@click.version_option(__version__, prog_name="cipherwatt")
@_debug
def main(debug: bool) -> None:
    """Predict how long an IoT device's battery lasts under a security policy."""
    # As an exception, so that the engines are stopped on the way out.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: sys.exit(128 + number))


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Reads `--op A B` as `--op A --op B`, which click cannot do itself."""
        spread: list[str] = []
        flag = ""
        for word in args:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag in ("--op", "--function") and spread[-1] != flag:
                spread.append(flag)
            spread.append(word)
        return super().parse_args(ctx, spread)


def command(name: str, group: click.Group = main) -> Callable[[Callable[..., None]], click.Command]:
    """A subcommand with `--json` and `--debug`, whose errors become exit statuses."""

    def decorate(function: Callable[..., None]) -> click.Command:
        whole_name = name if group is main else f"{group.name} {name}"

        @group.command(name, cls=_Command, epilog=example_of(whole_name))
        @_json
        @_debug
        @functools.wraps(function)
        def guarded(debug: bool, **arguments: Any) -> None:
            try:
                function(**arguments)
            except BrokenPipeError:
                raise
            except KeyboardInterrupt:
                sys.exit(INTERRUPTED)
            except Exception as error:
                if debug or click.get_current_context().find_root().params["debug"]:
                    sys.excepthook(type(error), error, error.__traceback__)
                sys.exit(_reported(error))

        return guarded

    return decorate


def _reported(error: Exception) -> int:
    """Prints the error, and returns its exit status."""
    if isinstance(error, OSError):
        # Each file that the user names has a message of its own, so these are what is left.
        what = error.filename or "cannot write the output or a temporary file"
        error = write_error(str(what), error, "Check that place, and the free space on its disk.")
    if isinstance(error, InputError | EngineError):
        message = f"error: {error}"
        status = BAD_INPUT if isinstance(error, InputError) else ENGINE_FAILED
    else:
        message = f"internal error: {error!r}\n  Please report it, with the output of --debug."
        status = INTERNAL_ERROR
    with suppress(OSError):
        click.echo(message, err=True)
    _drop_unwritten_output()
    return status


def _drop_unwritten_output() -> None:
    """Python would try it again on the way out, print a second error and exit with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def overrides_of(assignments: Iterable[str], flag: str = "--set") -> Iterator[tuple[str, str]]:
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            problem = printable(f"{flag}: {quoted(assignment)} has no value")
            raise InputError(problem, "Write KEY=VALUE, such as link.loss.down=20%.")
        yield key, OptionText(value)


def showing_progress() -> AbstractContextManager[None]:
    from rich.console import Console

    from cipherwatt.reports import terminal

    return terminal.showing_progress(Console(stderr=True))


def output_console() -> "Console":
    from rich.console import Console

    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    return Console()


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"warning: {warning}", err=True)


def show(shown: Any, summarise: Callable[[Any], Any], as_json: bool) -> None:
    """Prints a result as JSON or as its summary, and then its warnings."""
    if as_json:
        click.echo(shown.to_json(), nl=False)
    else:
        output_console().print(summarise(shown))
    print_warnings(shown.warnings)
