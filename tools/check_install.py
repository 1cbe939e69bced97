"""Installs cipherwatt as a user would, and takes the tutorial there.

Usage: .venv/bin/python tools/check_install.py
A wheel and `pip install git+file://...` each get a clean environment and an empty home outside the
checkout. Both take the last commit. It takes some minutes, and 3 GB.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from manual import CHECKOUT
from manual.pages import Page
from manual.readers import TUTORIAL, follow


def takes_the_tutorial(requirement: str, folder: Path) -> bool:
    """Tells whether each lesson gives what it shows."""
    os.environ["CIPHERWATT_HOME"] = str(folder / "home")
    os.environ["CIPHERWATT_CACHE"] = str(folder / "cache")
    programs = folder / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", "--quiet", requirement], check=True)
    subprocess.run([programs / "cipherwatt", "setup"], cwd=folder, check=True)
    all_true = True
    for lesson in TUTORIAL:
        faults = follow(Page(lesson), folder / lesson.stem, programs)
        print(f"{requirement}: {lesson.name}: {faults or 'as shown'}", flush=True)
        all_true = all_true and not faults
    return all_true


def main() -> None:
    repository = f"git+{CHECKOUT.as_uri()}"
    outcomes = []
    with TemporaryDirectory() as wheels:
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels]
        subprocess.run([*pip, repository], check=True)
        for requirement in (str(next(Path(wheels).glob("*.whl"))), repository):
            with TemporaryDirectory() as folder:
                outcomes.append(takes_the_tutorial(requirement, Path(folder)))
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
