"""Builds the manual into a site that can be searched.

Usage: .venv/bin/python tools/build_site.py [FOLDER]
The site goes to build/site, unless a folder is named.
"""

import json
import posixpath
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from manual import CHECKOUT, DOCS
from manual.pages import Page


def gather(path: Path, folder: Path) -> None:
    """Copies a file into the folder, and with a page all the files that it leads to.

    MkDocs reads a single folder, but the pages also link to scenarios, models and results.
    """
    copy = folder / path.relative_to(CHECKOUT)
    # MkDocs itself reports a link to what is no file.
    if copy.exists() or not path.is_file():
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(path, copy)
    if path.suffix == ".md":
        for linked in Page(path).linked_files():
            gather(linked, folder)


def navigation() -> list[Any]:
    """Returns the site's menu, which has the headings and the links of the manual's contents."""
    menu: list[Any] = [{"Home": ["README.md", {"Contents": "docs/README.md"}]}]
    section = entries = menu
    for line in (DOCS / "README.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            section = entries = []
            menu.append({line.removeprefix("## "): section})
        elif line.startswith("### "):
            entries = []
            section.append({line.removeprefix("### "): entries})
        elif link := re.search(r"\[(.+?)\]\((.+?)\)", line):
            entries.append({link[1]: posixpath.normpath(f"docs/{link[2]}")})
    return menu


def main() -> None:
    site = Path(sys.argv[1]).resolve() if sys.argv[1:] else CHECKOUT / "build/site"
    with TemporaryDirectory() as folder:
        for page in (CHECKOUT / "README.md", *DOCS.rglob("*.md")):
            gather(page, Path(folder, "pages"))
        settings = Path(folder, "mkdocs.yml")
        own = {"INHERIT": str(CHECKOUT / "mkdocs.yml"), "nav": navigation()}
        settings.write_text(json.dumps(own), encoding="utf-8")
        command = ["mkdocs", "build", "--config-file", str(settings), "--site-dir", str(site)]
        sys.exit(subprocess.call([sys.executable, "-m", *command]))


if __name__ == "__main__":
    main()
