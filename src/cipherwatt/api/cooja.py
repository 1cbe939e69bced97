"""The function behind each `cooja` command."""

from __future__ import annotations

import gzip
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cipherwatt.api.scenarios import Scenario, key_value_pairs, load
from cipherwatt.build.cooja.background import options_of
from cipherwatt.cooja_commands import energy, networks
from cipherwatt.cooja_commands.results import CoojaEnergy, CoojaExport, CoojaImport, CoojaRun
from cipherwatt.links.cooja import rewriting, running
from cipherwatt.links.cooja.log import read_log
from cipherwatt.links.cooja.simulation import Simulation
from cipherwatt.profiling.options import option_error, read_option
from cipherwatt.reports import files
from cipherwatt.scenario import loading
from cipherwatt.scenario.cooja_settings import DEFAULT_TIME_LIMIT, TIME_LIMIT, LogReading
from cipherwatt.support import folders
from cipherwatt.support.documents.fields import whole
from cipherwatt.support.documents.section import validated
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError, Place, write_error

_USUAL_BOARD = "nrf52840"
_USUAL_BATTERY = {"model": "aa-alkaline", "series": "2"}
_SEED = whole(-(2**63), 2**63 - 1)


def cooja_energy(
    log: str | os.PathLike[str],
    *,
    board: str | os.PathLike[str],
    battery: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    csc: str | os.PathLike[str] | None = None,
    pattern: str | None = None,
    counters: str | None = None,
    tick_rate: str | None = None,
    steady_from: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> CoojaEnergy:
    """Finds each node's state times, mean current and battery life from a Cooja log.

    `set` takes the keys of a scenario's `device`, `battery`, `loads` and `rng`. `out` is a folder
    for energy.json and map.svg. The other keyword arguments are the command's options.

    Raises `InputError`.
    """
    cells = _USUAL_BATTERY if battery is None else {"model": battery}
    hardware = {"device": _given("board", board=board), "battery": _given("battery", **cells)}
    scenario = loading.resolve(Node(hardware, Place("")), key_value_pairs(set or {}))
    energy.check_hardware(scenario)
    given = _given(pattern=pattern, counters=counters, tick_rate=tick_rate, steady_from=steady_from)
    options = options_of(validated(given, LogReading))
    simulation = None if csc is None else Simulation(Path(csc))
    if out is not None:
        files.prepare(Path(out))
    with files.replacing(out, ("energy.json", "map.svg")):
        try:
            found = read_log(Path(log), options)
        except BadValueError as error:
            raise option_error("pattern", error.problem, error.fix) from None
        result = energy.energy_of(scenario, found, energy.map_for(Path(log), found, simulation))
        if out is not None:
            _write(Path(out, "energy.json"), result.to_json())
        if out is not None and result.network:
            # Imported here, because Matplotlib is slow to load.
            from cipherwatt.reports.cooja_plot import plotted

            _write(Path(out, "map.svg"), plotted(result))
    return result


def cooja_import(
    csc: str | os.PathLike[str],
    *,
    root: int | str | None = None,
    log: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> CoojaImport:
    """Turns the nodes and links of the Cooja simulation `csc` into a scenario.

    The scenario's text is the result's `scenario`, and is also written to `out`, which must be a
    new file. `root` is the ID of the border router. If you give the `log` of a run, the scenario
    uses it. Nothing in the simulation file is run.

    Raises `InputError`.
    """
    simulation = Simulation(Path(csc))
    if out is not None and os.path.lexists(out):
        raise option_error("out", f"{os.fspath(out)} exists already", "Name a new file.")
    if log is not None and not os.path.isfile(log):
        raise option_error("log", f"{os.fspath(log)} is not a file", "Check the path.")
    folder = Path(out or "scenario").resolve().parent
    paths = {"simulation": csc, "log": log}
    named = {key: _named_from(folder, Path(path)) for key, path in paths.items() if path}
    hardware = {"device": {"board": _USUAL_BOARD}, "battery": _USUAL_BATTERY}
    result = networks.imported(simulation, None if root is None else str(root), hardware, named)
    if out is not None:
        _write(Path(out), result.scenario)
    return result


def cooja_export(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    csc: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    time_limit: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> CoojaExport:
    """Copies a Cooja simulation, and gives the copy the scenario's network, loss and seed.

    `csc` is the simulation to copy, by default the scenario's `link.cooja.simulation`. The copy
    gets a logging script that runs for `time_limit`. Its text is the result's `text`, and is also
    written to the file `out`.

    Raises `InputError`.
    """
    resolved = load(scenario, set=set)._resolved
    cooja = resolved.settings.link.cooja if resolved.settings.link else None
    if csc is None and not (cooja and (csc := cooja.files(resolved.document).get("simulation"))):
        raise option_error("csc", "missing", "Give a .csc that has your mote types.")
    limit_s = _time_limit_s(time_limit, cooja.time_limit if cooja else None)
    simulation, path = Simulation(Path(csc)), None if out is None else Path(out)
    if path is not None:
        _check_replaceable(path, simulation)
    result = networks.exported(resolved, simulation, limit_s, path)
    if path is not None:
        packs = path.name.endswith(".gz")
        _write(path, gzip.compress(result.text.encode(), mtime=0) if packs else result.text)
    return result


def cooja_run(
    csc: str | os.PathLike[str],
    *,
    seed: int | str | None = None,
    time_limit: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> CoojaRun:
    """Runs the simulation `csc` in the Cooja that the environment variable COOJA_HOME names.

    The simulation runs for `time_limit` with the random `seed`, and with a logging script in place
    of yours. The log is written to COOJA.testlog in the folder `out`, by default the current
    folder. Cooja runs the file's build commands, so run only a file that you trust.

    Raises `InputError` or `EngineError`.
    """
    simulation = Simulation(Path(csc))
    chosen = simulation.seed if seed is None else read_option("seed", _SEED, seed)
    chosen = 1 if chosen is None else chosen
    limit_s = _time_limit_s(time_limit, rewriting.own_time_limit_s(simulation))
    cooja, log = running.find_cooja(), Path(out or ".", running.LOG_NAME)
    files.prepare(log.parent)
    warnings = list(rewriting.script_warnings(simulation))
    text = rewriting.rewritten(simulation, None, chosen, limit_s)
    try:
        with files.replacing(log.parent, [log.name]):
            version = running.run_cooja(cooja, text, Path(csc).resolve().parent, log)
    except OSError as error:
        raise files.unwritable(log.parent, error) from error
    return CoojaRun(str(log), version, chosen, limit_s, warnings)


def _given(flag: str = "", /, **values: str | os.PathLike[str] | None) -> Node:
    """Options as a section of a document, so that an error names the option."""

    def place(name: str) -> Place:
        return Place(f"--{flag or name.replace('_', '-')}", folder=Path.cwd())

    nodes = {name: Node(str(v), place(name)) for name, v in values.items() if v is not None}
    return Node(nodes, place(flag))


def _time_limit_s(given: str | None, otherwise: float | None) -> float:
    if given is None and otherwise:
        return otherwise
    return float(read_option("time_limit", TIME_LIMIT, given or DEFAULT_TIME_LIMIT))


def _named_from(folder: Path, path: Path) -> str:
    return str(path) if path.is_absolute() else os.path.relpath(path.resolve(), folder)


def _check_replaceable(path: Path, template: Simulation) -> None:
    if not path.name.endswith((".csc", ".csc.gz")):
        raise option_error("out", f"Cooja would not open {path}", "End its name with .csc.")
    if os.path.lexists(path):
        ours = rewriting.own_time_limit_s(Simulation(path))
        if not ours or path.samefile(template.file.path):
            raise option_error("out", f"{path} would be lost", "Name a new file.")


def _write(path: Path, content: str | bytes) -> None:
    try:
        folders.write_atomically(path, content)
    except OSError as error:
        raise write_error(f"--out: cannot write {path}", error) from error
