"""Writes the reference pages that come from the code.

Usage: .venv/bin/python tools/write_reference.py [PAGE]...
A page's name is its file's, such as `scenario-keys`. Without one, all are written.
"""

import sys

from manual.reference import PAGES, path_of, text_of

if __name__ == "__main__":
    for name in sys.argv[1:] or PAGES:
        path_of(name).write_text(text_of(name), encoding="utf-8")
