"""Runs a page's commands as a reader would, and holds the page to what they print."""

import math
import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from manual.pages import Command, Page, SaveFile

LEFT_OUT = "..."
SHOW_STATUS = "echo $?"
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
UNITS = "%|y|years?|d|days?|[num]?s|[num]?A|[num]?Ah|[umk]?J|[um]?C|V|cycles|times"
FIGURE = re.compile(rf"(?<![\w.,-])({NUMBER.pattern}) ?({UNITS})(?!\w)")
SHORT_UNITS = {"year": "y", "years": "y", "day": "d", "days": "d"}


@dataclass
class Fault:
    """A place where a page is not true."""

    line_number: int
    message: str
    correction: str | None = None
    """The line as it should be, if only its numbers are wrong."""


def run_page(page: Page, folder: Path, environment: Mapping[str, str]) -> list[Fault]:
    """Takes the page's steps in `folder`, and stops at the first command that fails."""
    environment = {**os.environ, **environment, "COLUMNS": "100", "PYTHONUNBUFFERED": "1"}
    faults: list[Fault] = []
    steps = list(page.steps())
    status = 0
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if isinstance(step, SaveFile):
            (folder / step.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / step.name).write_text(step.text, encoding="utf-8")
            continue
        # Each command has a shell of its own, which starts with the status of the last one.
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"(exit {status})\n{step.script}"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        status = done.returncode
        shows_status = isinstance(following, Command) and following.script == SHOW_STATUS
        if status and not shows_status:
            return [*faults, Fault(step.line_number, f"exit status {status}:\n{done.stdout}")]
        faults += differences(step, done.stdout, page.tolerance)
    return faults


def differences(command: Command, output: str, tolerance: float = 0.0) -> Iterator[Fault]:
    """Looks for the shown lines in the output, in their order. Other lines may lie between."""
    printed = [line.rstrip() for line in output.splitlines()]
    for line_number, shown in command.shown.items():
        if shown.strip() in ("", LEFT_OUT):
            continue
        pattern = _with_any_numbers(shown)
        alike = {at: found for at, line in enumerate(printed) if (found := pattern.fullmatch(line))}
        equal = [at for at, found in alike.items() if _agree(shown, found.groups(), tolerance)]
        if equal:
            printed = printed[equal[0] + 1 :]
        elif alike:
            at, found = next(iter(alike.items()))
            correction = _with_numbers(shown, found.groups()) if LEFT_OUT in shown else printed[at]
            yield Fault(line_number, f"the command prints `{printed[at]}`", correction)
            printed = printed[at + 1 :]
        else:
            yield Fault(line_number, f"the command prints no such line, but:\n{output}")


def figures_not_shown(page: Page) -> list[str]:
    """Returns the figures in the page's sentences that none of its blocks shows."""
    held = _figures(" ".join([*(each.content for each in page.blocks), *page.comments("given")]))
    return sorted(_figures(page.prose) - held)


def _figures(text: str) -> set[str]:
    found = FIGURE.findall(" ".join(text.replace("µ", "u").split()))
    return {f"{number} {SHORT_UNITS.get(unit, unit)}" for number, unit in found}


def _with_any_numbers(shown: str) -> re.Pattern[str]:
    """Returns a pattern for the line, with a group for each number and any width of spaces."""
    pattern = ""
    for piece in re.split(rf"(\.\.\.|█+|\s+|{NUMBER.pattern})", shown.strip()):
        if piece == LEFT_OUT:
            pattern += ".*"
        elif NUMBER.fullmatch(piece):
            pattern += f"({NUMBER.pattern})"
        elif piece.isspace():
            pattern += r"\s+"
        elif piece.startswith("█"):
            pattern += "█+"
        else:
            pattern += re.escape(piece)
    return re.compile(rf"\s*{pattern}")


def _agree(shown: str, printed_numbers: tuple[str, ...], tolerance: float) -> bool:
    return all(
        math.isclose(float(one.replace(",", "")), float(other.replace(",", "")), rel_tol=tolerance)
        for one, other in zip(NUMBER.findall(shown), printed_numbers, strict=True)
    )


def _with_numbers(shown: str, numbers: tuple[str, ...]) -> str:
    remaining = iter(numbers)
    return NUMBER.sub(lambda _: next(remaining), shown)
