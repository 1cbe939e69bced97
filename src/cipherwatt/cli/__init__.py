"""The `cipherwatt` command. Importing a module adds its commands."""

import gc
import os

from cipherwatt.cli import (
    cooja,
    emulating,
    installation,
    measuring,
    randomness,
    scenarios,
    studying,
    validating,
)
from cipherwatt.cli.frame import main

__all__ = [
    "cooja",
    "emulating",
    "installation",
    "main",
    "measuring",
    "program",
    "randomness",
    "scenarios",
    "studying",
    "validating",
]

# Start-up makes many objects and little garbage, and the usual 700 spends a tenth of it searching.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def program() -> None:
    """Runs a command as a process of its own, which it may tune for a quick start and end."""
    # The arrays are small, and OpenBLAS's threads would take longer to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        main()
    finally:
        # Python would otherwise search all of memory for garbage again on its way out.
        gc.freeze()
