"""The reference pages that are written from the code.

Each page has a module of its name here, whose `page` function returns its Markdown.
"""

from importlib import import_module
from pathlib import Path

from manual import DOCS

PAGES = ("scenario-keys", "commands", "python", "results", "warnings", "catalogue")
NOTICE = "<!-- `./waf docs` writes this page from the code. Do not edit it. -->"


def path_of(name: str) -> Path:
    return DOCS / "reference" / f"{name}.md"


def text_of(name: str) -> str:
    module = import_module(f"{__name__}.{name.replace('-', '_')}")
    return f"{NOTICE}\n\n{module.page().strip()}\n"
