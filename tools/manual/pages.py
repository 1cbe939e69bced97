"""Reads a Markdown page as the steps that a reader takes.

docs/contributing/manual.md describes the kinds of block and the comments.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

PROMPT = "$ "


@dataclass
class SaveFile:
    """A block with a title, which the reader saves under that name."""

    name: str
    text: str


@dataclass
class Command:
    """A shell command, with the lines of its output that the page shows."""

    line_number: int
    script: str
    shown: dict[int, str] = field(default_factory=dict)
    """The lines of output, by their line numbers in the page."""


class Page:
    """One page of the manual."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        self.blocks = [token for token in tokens if token.type == "fence"]
        self.spans = [span for token in tokens for span in token.children or []]

    def comments(self, word: str) -> list[str]:
        """Returns the text of each comment such as `<!-- word: text -->`."""
        return re.findall(rf"(?s)<!-- {word}: (.*?) -->", self.text)

    @property
    def needs_engines(self) -> bool:
        return "engines" in self.comments("needs")

    @property
    def tolerance(self) -> float:
        """The share by which a number may differ from the one that the page shows."""
        stated = self.comments("tolerance")
        return float(stated[0].removesuffix("%")) / 100 if stated else 0.0

    @property
    def prose(self) -> str:
        """The sentences and tables, without their code and the targets of their links."""
        return " ".join(each.content for each in self.spans if each.type == "text")

    def linked_files(self) -> Iterator[Path]:
        """Yields the local targets of the page's links and pictures."""
        for each in self.spans:
            target = urlsplit(str(each.attrGet("href") or each.attrGet("src") or ""))
            if target.path and not target.scheme:
                yield (self.path.parent / unquote(target.path)).resolve()

    def steps(self) -> Iterator[SaveFile | Command]:
        """Yields what the reader does, from the top of the page down."""
        for block, following in zip(self.blocks, [*self.blocks[1:], None], strict=True):
            if title := re.search(r'title="([^"]+)"', block.info):
                yield SaveFile(title[1], block.content)
            elif block.info == "console":
                yield from _commands(block)
            elif block.info == "python":
                is_output = following is not None and following.info == "text"
                shown = _numbered_lines(following) if following and is_output else {}
                script = f"python - <<'END_OF_PROGRAM'\n{block.content}END_OF_PROGRAM"
                yield Command(min(_numbered_lines(block)), script, shown)


def _numbered_lines(block: Token) -> dict[int, str]:
    assert block.map is not None
    return dict(enumerate(block.content.splitlines(), start=block.map[0] + 2))


def _commands(block: Token) -> list[Command]:
    commands: list[Command] = []
    for number, line in _numbered_lines(block).items():
        if line.startswith(PROMPT):
            commands.append(Command(number, line.removeprefix(PROMPT)))
        elif commands[-1].script.endswith("\\"):
            commands[-1].script += f"\n{line}"
        else:
            commands[-1].shown[number] = line
    return commands
