"""Keeps the manual true: it runs the pages' examples, and writes the reference from the code."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
DOCS = CHECKOUT / "docs"
