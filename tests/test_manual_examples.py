"""Each page's commands and programs run, and print the figures that the page shows."""

import subprocess
import sys

import pytest
from manual.examples import differences
from manual.pages import Command, Page
from manual.readers import HOW_TO, README, TUTORIAL, follow, pages_with_examples
from support import ROOT


@pytest.mark.parametrize("path", pages_with_examples(), ids=lambda path: path.stem)
def test_a_page_shows_what_its_reader_gets(path, tmp_path):
    faults = follow(Page(path), tmp_path)
    assert not faults, "\n".join(f"{path}:{each.line_number}: {each.message}" for each in faults)


def test_each_lesson_and_how_to_has_examples():
    assert TUTORIAL and HOW_TO
    assert {README, *TUTORIAL, *HOW_TO} <= set(pages_with_examples())


def test_the_demo_ends_as_the_readme_shows():
    shown = next(block for block in Page(README).blocks if block.info == "text")
    demo = Command(1, "./waf demo", dict(enumerate(shown.content.splitlines())))
    # `./waf` itself would renew the environment of these tests, if that had gone stale.
    waf = [sys.executable, "-m", "cipherwatt.support.engines.waf", "demo"]
    output = subprocess.check_output(waf, cwd=ROOT, encoding="utf-8")
    # The cycles, and so the life, depend a little on the Arm compiler.
    assert list(differences(demo, output, tolerance=0.02)) == []
    assert "link: ns-3" in output and "firmware: Renode" in output
