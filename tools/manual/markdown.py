"""Writes the pieces of a Markdown page."""

import re
import textwrap
from collections.abc import Iterable, Sequence

_WIDTH = 110
_UNBROKEN = re.compile(r"`[^`]*`|\[[^]]*]\([^)]*\)|(?<=\d) \S+| \d+\.(?!\d)")
"""Code, links and quantities stay on one line. No line starts with `1.`, as a list would."""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [_row(header), "|" + "---|" * len(header), *map(_row, rows)]
    return "\n".join(lines)


def paragraphs(*blocks: str) -> str:
    """Joins the blocks that are not empty."""
    return "\n\n".join(block.strip("\n") for block in blocks if block)


def wrapped(text: str, first_indent: str = "", indent: str = "") -> str:
    """Fills the text to the width of the manual's lines."""
    joined = _UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), " ".join(text.split()))
    lines = textwrap.fill(
        joined,
        _WIDTH,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace("\0", " ")


def _row(cells: Sequence[str]) -> str:
    on_one_line = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(on_one_line)} |"
