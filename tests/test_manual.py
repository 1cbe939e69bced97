"""The manual's generated pages are fresh, its links hold, and its site builds."""

import json
import re
import subprocess
import sys

import pytest
from manual import DOCS, reference
from manual.pages import Page
from support import ROOT

PAGES = sorted(DOCS.rglob("*.md"))


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_fresh(name):
    kept = reference.path_of(name).read_text(encoding="utf-8")
    assert kept == reference.text_of(name), "Run `./waf docs`."


def test_the_site_builds_with_no_broken_link_and_can_be_searched(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools/build_site.py", tmp_path], check=True)
    index = json.loads((tmp_path / "search/search_index.json").read_text(encoding="utf-8"))
    found = {each["location"] for each in index["docs"] if "connection_id" in each["text"]}
    assert any(place.startswith("docs/reference/scenario-keys.html") for place in found)
    assert (tmp_path / "scenarios/sensor-capture.csv").exists()


def test_the_contents_list_every_page():
    contents = Page(DOCS / "README.md")
    assert set(PAGES) - {contents.path, *contents.linked_files()} == set()


def test_the_source_names_only_pages_that_exist():
    folders = ("src", "tools", "tests", "models", "emulation")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    sources = (path for path in files if path.suffix in (".py", ".yaml", ".c", ".h", ".cs"))
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    named = re.findall(r"docs/[a-z/-]+\.md", text)
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()
