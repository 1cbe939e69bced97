"""Runs the examples of the manual's pages, and says where a page shows something else.

Usage: .venv/bin/python tools/run_examples.py [--update] [PAGE]...
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from manual.examples import Fault
from manual.pages import Page
from manual.readers import follow, pages_with_examples


def correct(page: Page, faults: list[Fault]) -> None:
    lines = page.text.splitlines()
    for fault in faults:
        if fault.correction is not None:
            lines[fault.line_number - 1] = fault.correction
    page.path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=pages_with_examples())
    parser.add_argument("--update", action="store_true", help="write today's numbers into them")
    arguments = parser.parse_args()
    all_true = True
    for path in arguments.pages:
        page, started = Page(path.resolve()), time.monotonic()
        with TemporaryDirectory() as folder:
            faults = follow(page, Path(folder))
        for fault in faults:
            print(f"{path}:{fault.line_number}: {fault.message}")
        print(f"{path}: {len(faults)} faults, in {time.monotonic() - started:.0f} s")
        if faults and arguments.update:
            correct(page, faults)
        all_true = all_true and not faults
    sys.exit(0 if all_true else 1)


if __name__ == "__main__":
    main()
