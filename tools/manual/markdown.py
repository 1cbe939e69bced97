"""Writes the pieces of a Markdown page."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [_row(header), "|" + "---|" * len(header), *map(_row, rows)]
    return "\n".join(lines)


def paragraphs(*blocks: str) -> str:
    """Joins the blocks that are not empty."""
    return "\n\n".join(block.strip("\n") for block in blocks if block)


def _row(cells: Sequence[str]) -> str:
    on_one_line = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(on_one_line)} |"
