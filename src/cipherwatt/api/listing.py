"""Lists what the package holds."""

from __future__ import annotations

from typing import Any

from cipherwatt.api.installation import chosen_name, engine_listing
from cipherwatt.catalogue import lookup
from cipherwatt.catalogue.cost_listing import list_costs
from cipherwatt.catalogue.listing import Listing
from cipherwatt.firmware import operations
from cipherwatt.firmware.generator_kinds import GENERATORS
from cipherwatt.protocols.suites import SUITES
from cipherwatt.scenario.examples import description_of, example_paths
from cipherwatt.support.documents.catalogue import Catalogue
from cipherwatt.support.engines import installed

_CATALOGUES: dict[str, Catalogue[Any]] = {
    "boards": lookup.BOARDS,
    "batteries": lookup.BATTERIES,
    "capacitors": lookup.CAPACITORS,
    "radios": lookup.RADIOS,
    "entropy": lookup.ENTROPY_SOURCES,
    "accelerators": lookup.ACCELERATORS,
    "servers": lookup.SERVERS,
    "stacks": lookup.STACKS,
    "suites": SUITES,
}
KINDS = (*_CATALOGUES, "costs", "operations", "generators", "examples", "engines")


def list(kind: str) -> tuple[Listing, ...]:
    """Lists the names and descriptions of one kind of thing that comes with cipherwatt.

    For the catalogue, `kind` is `boards`, `batteries`, `capacitors`, `radios`, `entropy`,
    `accelerators`, `servers`, `stacks`, `suites` or `generators`. It may also be `examples` for the
    scenarios of `init`, `operations` for what `emulate` can measure, or `engines` for the state of
    Renode and ns-3. With `costs`, each entry is a published measurement, and has its figures as
    further attributes.

    Raises `InputError`.
    """
    kind = chosen_name("kind", kind, *KINDS)
    if kind == "costs":
        return list_costs()
    if kind == "operations":
        return tuple(Listing(*each) for each in operations.listed().items())
    if kind == "generators":
        return tuple(Listing(g.name, f"{g.description} ({g.kind})") for g in GENERATORS.values())
    if kind == "examples":
        return tuple(Listing(name, description_of(path)) for name, path in example_paths().items())
    if kind == "engines":
        return tuple(map(engine_listing, installed.ENGINES.values()))
    catalogue = _CATALOGUES[kind]
    return tuple(
        Listing(name, catalogue.find(name).entry.description) for name in catalogue.names()
    )
