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
NAME = r"[A-Za-z_]\w*(?:\.\w+)*"
UNITS = (
    "%|y|years?|months?|d|days?|h|hours?|min|minutes?|[num]?s|[num]?A|[num]?Ah|[umk]?J|[um]?C|m?V|"
    "[um]?W|[um]?F|dBm|degC|B|[KM]iB|[kM]B|bytes|cycles|times"
)
FIGURE = re.compile(rf"(?<![\w.,-])({NUMBER.pattern}) ?({UNITS})(?!\w)")
SHORT_UNITS = {"year": "y", "day": "d", "hour": "h", "minute": "min", "byte": "B"}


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
        shows_status = _shows_status(following)
        if status and not shows_status:
            return [*faults, Fault(step.line_number, f"exit status {status}:\n{done.stdout}")]
        faults += differences(step, done.stdout, page.tolerance)
    return faults


def _shows_status(step: SaveFile | Command | None) -> bool:
    return isinstance(step, Command) and step.script == SHOW_STATUS and bool(step.shown)


def differences(command: Command, output: str, tolerance: float = 0.0) -> Iterator[Fault]:
    """Looks for the shown lines in the output. Between two of them, only `...` skips a line."""
    printed = [line.rstrip() for line in output.splitlines() if line.strip()]
    may_skip = True
    for line_number, shown in command.shown.items():
        if shown.strip() in ("", LEFT_OUT):
            may_skip = may_skip or bool(shown.strip())
            continue
        pattern = _with_any_numbers(shown)
        alike = {at: found for at, line in enumerate(printed) if (found := pattern.fullmatch(line))}
        equal = [at for at, found in alike.items() if _agree(shown, found.groups(), tolerance)]
        if not alike:
            yield Fault(line_number, f"the command prints no such line, but:\n{output}")
            may_skip = True
            continue
        at = min(equal or alike)
        if not equal:
            numbers = alike[at].groups()
            correction = _with_numbers(shown, numbers) if LEFT_OUT in shown else printed[at]
            yield Fault(line_number, f"the command prints `{printed[at]}`", correction)
        elif at and not may_skip:
            yield Fault(line_number, f"before this line, the command prints `{printed[0]}`")
        printed, may_skip = printed[at + 1 :], False


def figures_not_shown(page: Page) -> list[str]:
    """Returns the figures in the page's sentences that no block shows which is run or saved."""
    texts = page.comments("given")
    for step in page.steps():
        texts += [step.text] if isinstance(step, SaveFile) else [step.script, *step.shown.values()]
    held = _figures(" ".join(texts))
    return sorted(_figures(page.prose) - held)


def _figures(text: str) -> set[str]:
    found = FIGURE.findall(" ".join(text.replace("µ", "u").replace("°C", "degC").split()))
    return {f"{number} {SHORT_UNITS.get(unit.removesuffix('s'), unit)}" for number, unit in found}


def _pieces(shown: str) -> list[str]:
    """Cuts a line into numbers and the rest. The digits of a name, as in dtls1.3, are no number."""
    return re.split(rf"(\.\.\.|█+|\s+|{NAME}|{NUMBER.pattern})", shown)


def _with_any_numbers(shown: str) -> re.Pattern[str]:
    """Returns a pattern for the line, with a group for each number and any width of spaces."""
    pattern = ""
    for piece in _pieces(shown.strip()):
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
        for one, other in zip(
            filter(NUMBER.fullmatch, _pieces(shown)), printed_numbers, strict=True
        )
    )


def _with_numbers(shown: str, numbers: tuple[str, ...]) -> str:
    remaining = iter(numbers)
    return "".join(next(remaining) if NUMBER.fullmatch(e) else e for e in _pieces(shown))
