"""The functions that set up the engines, and show what the package holds."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from cipherwatt.api.engine_checks import try_out
from cipherwatt.catalogue.listing import Listing
from cipherwatt.scenario.examples import STARTER, example_paths, standalone_text
from cipherwatt.scenario.json_schema import json_schema
from cipherwatt.support import folders
from cipherwatt.support.documents.fields import choice
from cipherwatt.support.engines import installed
from cipherwatt.support.errors import BadValueError, EngineError, Place, input_error, write_error


def setup(*engines: str) -> tuple[Listing, ...]:
    """Installs the simulation engines without root, and checks that they work.

    `engines` may be `"ns3"` and `"renode"`, and the default is both. An installed engine that fails
    its check is installed again. Returns the name and the state of each engine.

    Raises `EngineError`, or `InputError` for an unknown name.
    """
    from cipherwatt.support.engines.compilers import write_arm_launchers
    from cipherwatt.support.engines.install import install, remove
    from cipherwatt.support.engines.steps import home_locked

    names = [chosen_name("engine", name, *installed.ENGINES) for name in engines]
    chosen = [installed.ENGINES[name] for name in dict.fromkeys(names or installed.ENGINES)]
    failures: list[EngineError] = []
    with home_locked():
        for engine in chosen:
            try:
                if engine.versions() is not None and _works(engine):
                    continue
                if engine.build_folder.exists():
                    remove(engine)
                install(engine)
                try_out(engine)
            except EngineError as error:
                # The other engine is of use without this one.
                failures.append(error)
        write_arm_launchers()
    if failures:
        raise EngineError("\n".join(error.message for error in failures), failures[-1].fix)
    return tuple(map(engine_listing, chosen))


def init(path: str | os.PathLike[str] | None = None, *, like: str | None = None) -> str:
    """Returns the text of a scenario to start from, and writes it to `path` if you give one.

    `like` names one of the examples from `list("examples")`. The default is `"starter"`.

    Raises `InputError`, for example if a file exists at `path` already.
    """
    examples = example_paths()
    name = chosen_name("example", Path(like or STARTER).name.removesuffix(".yaml"), *examples)
    text = standalone_text(examples[name])
    if path is not None:
        try:
            folders.write_new(Path(path), text)
        except OSError as error:
            fix = "Name a new file in a folder that exists."
            raise write_error(f"{os.fspath(path)}: not written", error, fix) from error
    return text


def schema() -> dict[str, Any]:
    """Returns the JSON Schema of a scenario file."""
    return json_schema()


def _works(engine: installed.Engine) -> bool:
    try:
        try_out(engine)
    except EngineError:
        return False
    return True


def chosen_name(noun: str, name: str, *options: str) -> str:
    try:
        return str(choice(*options).read(name))
    except BadValueError as error:
        raise input_error(Place(noun), "", error.problem, error.fix) from None


def engine_listing(engine: installed.Engine) -> Listing:
    from cipherwatt.support.engines.compilers import arm_launcher

    versions = engine.versions()
    if versions is None:
        return Listing(engine.name, f"not set up; run `cipherwatt setup {engine.name}`")
    library = f", with Mbed TLS {versions['mbedtls']}" if "mbedtls" in versions else ""
    description = f"{engine.title} {versions[engine.name]}{library}, in {folders.home()}"
    if engine is installed.RENODE and arm_launcher().exists():
        description += f"; its Arm compiler is {arm_launcher()}"
    return Listing(engine.name, description)
