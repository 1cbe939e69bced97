"""The page of what comes with cipherwatt, from the files under models/ and scenarios/."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cipherwatt
from cipherwatt.catalogue import lookup
from cipherwatt.catalogue.batteries import Battery
from cipherwatt.catalogue.hardware import Board
from cipherwatt.firmware.chips import EMULATED_CHIPS
from cipherwatt.firmware.generator_kinds import GENERATORS, KEY_DERIVATION, POOL, Generator
from cipherwatt.model.parameter import Parameter
from cipherwatt.protocols.suites import SUITES
from cipherwatt.scenario.examples import example_paths
from cipherwatt.support import units
from cipherwatt.support.documents.catalogue import Catalogue
from cipherwatt.support.folders import DATA
from manual.markdown import table
from manual.reference.templating import rendered

Columns = dict[str, Callable[[Any], str]]
"""Each column's heading, and the function that gives an entry's cell."""

_ALGORITHMS = DATA / "emulation/algorithms"
_NOTHING = "–"
_COULOMBS_IN_A_MAH = 3.6


def page() -> str:
    boards: Columns = {
        "Radio": _radios,
        "Sleep current": lambda board: _figure(board.sleep_current),
        "Emulated": lambda board: "Yes" if board.chip in EMULATED_CHIPS.names() else "No",
    }
    batteries: Columns = {"Capacity": _capacity, "Voltage when full": _voltage_when_full}
    radios: Columns = {
        "Link": lambda radio: f"`{radio.type}`",
        "Transmit current": lambda radio: _figure(radio.tx_current),
        "Receive current": lambda radio: _figure(radio.rx_current),
    }
    servers: Columns = {"Round trip": lambda server: _figure(server.server_delay)}
    suites: Columns = {"Protocols": lambda suite: ", ".join(f"`{p}`" for p in suite.protocols)}
    generators = (
        (_link(each.name, _source_of(each)), _escaped(each.description), each.kind.capitalize())
        for each in GENERATORS.values()
    )
    examples = (
        (_link(each.name, example_paths()[each.name]), _escaped(each.description))
        for each in cipherwatt.list("examples")
    )
    return rendered(
        "catalogue",
        boards=_entries(lookup.BOARDS, boards),
        batteries=_entries(lookup.BATTERIES, batteries),
        radios=_entries(lookup.RADIOS, radios),
        capacitors=_entries(lookup.CAPACITORS, {}),
        entropy=_entries(lookup.ENTROPY_SOURCES, {}),
        accelerators=_entries(lookup.ACCELERATORS, {}),
        servers=_entries(lookup.SERVERS, servers),
        stacks=_entries(lookup.STACKS, {}),
        suites=_entries(SUITES, suites),
        generators=table(("Name", "Description", "Kind"), generators),
        examples=table(("Name", "Description"), examples),
    )


def _entries(catalogue: Catalogue[Any], columns: Columns) -> str:
    def row(name: str) -> list[str]:
        entry, link = catalogue.find(name).entry, _link(name, catalogue.folder / f"{name}.yaml")
        return [link, _escaped(entry.description), *(cell(entry) for cell in columns.values())]

    return table(("Name", "Description", *columns), map(row, catalogue.names()))


def _link(name: str, path: Path) -> str:
    return f"[`{name}`](../../{path.relative_to(DATA).as_posix()})"


def _escaped(text: str) -> str:
    return text.replace("*", r"\*")


def _figure(figure: Parameter | None) -> str:
    return units.rounded_text(figure.value, figure.dimension) if figure else _NOTHING


def _radios(board: Board) -> str:
    names = [board.radio, *(each.radio for each in board.by_link.values())]
    return ", ".join(f"`{name}`" for name in names if name) or _NOTHING


def _capacity(cell: Battery) -> str:
    return f"{cell.capacity.value / _COULOMBS_IN_A_MAH:,.0f} mAh" if cell.capacity else _NOTHING


def _voltage_when_full(cell: Battery) -> str:
    return f"{cell.curve.points[0].voltage:.2f} V" if cell.curve else _figure(cell.voltage)


def _source_of(generator: Generator) -> Path:
    """Finds the C file that defines the generator."""
    symbol = generator.name.replace("-", "_")
    if generator.kind == KEY_DERIVATION:
        return _ALGORITHMS / "pkdf.c"
    if generator.name == POOL:
        return _ALGORITHMS / f"{symbol}.c"
    definition = re.compile(rf"_generator {symbol} = ")
    [path] = (c for c in _ALGORITHMS.glob("*.c") if definition.search(c.read_text("utf-8")))
    return path
