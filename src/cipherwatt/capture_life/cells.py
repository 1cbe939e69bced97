"""The `battery` section that --battery and its flags amount to, for `capture` and `emulate`."""

from pathlib import Path
from typing import Any

from cipherwatt.captures.life_settings import LifeSettings
from cipherwatt.catalogue.lookup import BATTERIES
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.loading import resolve, with_values
from cipherwatt.scenario.power_consistency import fresh_voltage_v, mean_device_voltage_v
from cipherwatt.support import units
from cipherwatt.support.documents.tree import Node, from_python
from cipherwatt.support.errors import InputError, Place, printable

# An ideal cell's life does not depend on its voltage, but a scenario needs one.
_ANY_VOLTAGE_V = 3.0
_FLAGS = {
    "battery.model": "--battery",
    "battery.capacity": "--capacity",
    "battery.series": "--series",
    "device.cutoff_voltage": "--cutoff",
}


def battery_of(life: LifeSettings, voltage_v: float | None) -> dict[str, Any]:
    """By default it has as many cells as come nearest to this supply. Raises InputError."""
    asleep = {"battery": _cells(life, voltage_v, 1), "device": {"sleep_current": "0 A"}}
    one_cell = loaded_from_flags(asleep)
    # That is about the voltage on the cell's label, by which people choose their bench supply.
    cell_v = (fresh_voltage_v(one_cell) + mean_device_voltage_v(one_cell)) / 2
    return _cells(life, voltage_v, life.series or max(round((voltage_v or 0) / cell_v), 1))


def _cells(life: LifeSettings, voltage_v: float | None, series: int) -> dict[str, Any]:
    cell = BATTERIES.find(life.battery or "", Place("--battery", folder=Path.cwd()))
    battery: dict[str, Any] = {"model": cell.name}
    if life.capacity:
        battery["capacity"] = life.capacity
    elif cell.entry.capacity is None:
        problem = printable(f"--battery: {life.battery} has no capacity of its own")
        raise InputError(problem, "Add --capacity, such as --capacity 220mAh.")
    if cell.entry.curve is None and cell.entry.voltage is None:
        each_v = (voltage_v or _ANY_VOLTAGE_V) / series
        battery["voltage"] = units.rounded_text(each_v, units.VOLTAGE)
    if series > 1:
        battery["series"] = series
    return battery


def loaded_from_flags(scenario: dict[str, Any]) -> LoadedScenario:
    """Loads it so that an error names the flag that gave the value."""
    flagged = {}
    for key, flag in _FLAGS.items():
        section, _, name = key.partition(".")
        if name in scenario[section]:
            flagged[key] = Node(str(scenario[section][name]), Place(flag))
    return resolve(with_values(from_python(scenario, Place("--battery")), flagged))
