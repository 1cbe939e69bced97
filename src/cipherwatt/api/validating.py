"""The function behind `validate`. It stands above the other commands, because it calls them."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cipherwatt.api.bench import capture, emulate
from cipherwatt.api.checking import cosim
from cipherwatt.api.scenarios import run
from cipherwatt.reports import files
from cipherwatt.support.documents.fields import choice
from cipherwatt.support.engines.installed import ENGINES
from cipherwatt.support.errors import BadValueError, Place, input_error
from cipherwatt.validation.result import Validation

PUBLIC_FUNCTIONS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (run, cosim, emulate, capture)
}
"""Those that a published case can name under `by`."""


def validate(
    *groups: str, require_engines: bool = False, out: str | os.PathLike[str] | None = None
) -> Validation:
    """Predicts published measurements, and compares each prediction with its measurement.

    `groups` names the sets of cases, and the default is all of them. `out` is a folder for
    validation.json, validation.md and the plots. A failed case raises no error: `passed` is false,
    and the files are still written.

    A case that needs a missing engine is skipped. That raises `EngineError` if `require_engines` is
    true, or if no case is left. Bad arguments raise `InputError`.
    """
    # Imported here, so that the other commands start no slower.
    from cipherwatt.reports import validation_files
    from cipherwatt.validation import judging, published
    from cipherwatt.validation.benchmark import sources

    known = [*published.group_names(), *([sources.GROUP] if sources.source_names() else [])]
    try:
        names = dict.fromkeys(map(choice(*known).read, groups or known))
    except BadValueError as error:
        raise input_error(Place("group"), "", error.problem, error.fix) from None
    read = [published.read_group(name) for name in names if name != sources.GROUP]
    measurements = sources.read_measurements() if sources.GROUP in names else []
    cases = [case for group in read for case in group.cases.values()]
    none_is_left = not measurements and all(judging.missing_engines([case]) for case in cases)
    if require_engines or none_is_left:
        for name in judging.missing_engines(cases):
            ENGINES[name].required_versions()
    if out is not None:
        files.prepare(Path(out))
    with files.replacing(out, validation_files.FILES):
        validation = judging.judge(read, PUBLIC_FUNCTIONS, measurements)
        if out is not None:
            validation_files.save(validation, Path(out))
    return validation
