"""Says which pages are run, and gives each the machine that its reader has."""

import os
import shutil
import sys
from pathlib import Path

from cipherwatt.support.folders import home
from manual import CHECKOUT, DOCS
from manual.examples import Fault, figures_not_shown, run_page
from manual.pages import Page

README = CHECKOUT / "README.md"
TUTORIAL = sorted(DOCS.glob("tutorial/*.md"))
HOW_TO = sorted(DOCS.glob("how-to/*.md"))


def pages_with_examples() -> list[Path]:
    """Returns the pages that have a command or a program to run."""
    pages = map(Page, [README, *sorted(DOCS.rglob("*.md"))])
    return [
        page.path for page in pages if any(b.info in ("console", "python") for b in page.blocks)
    ]


def follow(page: Page, folder: Path, programs: Path = Path(sys.executable).parent) -> list[Fault]:
    """Follows the page in an empty folder, with the `cipherwatt` and `python` of `programs`."""
    path = [str(programs), os.environ["PATH"]]
    environment = {}
    if page.needs_engines:
        # The Arm compiler is there if the machine had none.
        path.append(str(home() / "bin"))
    else:
        environment["CIPHERWATT_HOME"] = str(folder / "no-engines")
    work = folder / "work"
    work.mkdir(parents=True)
    for name in page.comments("from the checkout"):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
        copy(CHECKOUT / name, work / name)
    faults = run_page(page, work, {**environment, "PATH": os.pathsep.join(path)})
    if page.path in (*TUTORIAL, *HOW_TO) and (unheld := figures_not_shown(page)):
        faults.append(Fault(1, f"no block shows these figures: {', '.join(unheld)}"))
    return faults
