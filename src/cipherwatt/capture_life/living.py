"""Finds the life of a captured device, by running the scenario that the capture amounts to."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cipherwatt.capture_life.cells import battery_of, loaded_from_flags
from cipherwatt.capture_life.scenario_of import load_name, measured_sections, scenario_text
from cipherwatt.captures.analysis import Analysis
from cipherwatt.captures.life_settings import LifeSettings
from cipherwatt.captures.pattern import Pattern, event_named, pattern_of
from cipherwatt.captures.result import rounded
from cipherwatt.captures.settings import CaptureSettings
from cipherwatt.prediction.running import predict
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.power_consistency import mean_device_voltage_v
from cipherwatt.support import folders, units
from cipherwatt.support.errors import InputError, printable, write_error

_NEW_FILE = "Name a new file in a folder that exists."
_SAME_VOLTAGE = 0.2


def check_before_reading(life: LifeSettings) -> None:
    """Refuses what is wrong whatever the file holds, since reading it may take minutes."""
    battery_of(life, None)
    if life.write_scenario and Path(life.write_scenario).exists():
        raise InputError(printable(f"--write-scenario: {life.write_scenario} exists"), _NEW_FILE)


def with_life(analysis: Analysis, settings: CaptureSettings, life: LifeSettings) -> Analysis:
    """Gives the analysis with whole events, their periods and the life. Raises InputError."""
    pattern = pattern_of(analysis, life.steady_from, settings.floor, dict(life.every or ()))
    report = event_named(life.report, pattern.events, "--report") if life.report else None
    capture, voltage_v = analysis.capture, analysis.capture.voltage_v
    capture = replace(
        capture,
        floor_current_a=rounded(pattern.floor_a, 5),
        events={n: pattern.summary(n, capture.events.get(n), voltage_v) for n in pattern.events},
        warnings=[*analysis.file_warnings, *map(printable, pattern.warnings())],
    )
    if not pattern.is_too_short:
        sections = measured_sections(pattern, report, voltage_v)
        sections["device"] |= {"cutoff_voltage": life.cutoff} if life.cutoff else {}
        scenario = {"battery": battery_of(life, voltage_v), **sections}
        loaded = loaded_from_flags(scenario)
        result = predict(loaded).result
        names, culprit = {load_name(e): e for e in pattern.events}, result.end_of_life_operation
        capture = replace(
            capture,
            mean_current_a=rounded(pattern.mean_current_a),
            lifetime_s=result.lifetime_s,
            end_of_life=result.end_of_life,
            end_of_life_operation=culprit and names.get(culprit, culprit),
            assumptions=list(_assumptions(loaded, pattern, voltage_v)),
            warnings=[*capture.warnings, *_supply_warnings(loaded, voltage_v), *result.warnings],
        )
        if life.write_scenario:
            _write(scenario, Path(life.write_scenario), Path(settings.file).name, pattern)
    elif life.write_scenario:
        capture.warnings.append(printable(f"{life.write_scenario} is not written."))
    occurrences = {name: pattern.occurrences(name, voltage_v) for name in pattern.events}
    return replace(analysis, capture=capture, occurrences=occurrences)


def _assumptions(
    scenario: LoadedScenario, pattern: Pattern, voltage_v: float | None
) -> Iterator[str]:
    length = units.rounded_text(pattern.window.length_s, units.TIME)
    yield f"The device does nothing that these {length} do not show."
    if scenario.battery.entry.curve is None:
        return
    if (series := scenario.settings.battery.series) > 1:
        yield f"{series} cells in series (--series)."
    at = f" at {voltage_v:.3g} V" if voltage_v else ""
    yield f"The currents stay as measured{at}, at 20 degC, while the cell's voltage falls."
    if scenario.settings.device.cutoff_voltage is None:
        cutoff = units.rounded_text(scenario.device_figure("cutoff_voltage").value, units.VOLTAGE)
        yield f"The device runs down to {cutoff} (--cutoff)."


def _supply_warnings(scenario: LoadedScenario, voltage_v: float | None) -> Iterator[str]:
    cells_v = mean_device_voltage_v(scenario)
    if voltage_v and abs(cells_v / voltage_v - 1) > _SAME_VOLTAGE:
        yield (
            f"The capture is at {voltage_v:.3g} V, but the battery gives about {cells_v:.2g} V. If "
            "a regulator lies between them, add it to the scenario of --write-scenario. If the "
            "chip has its own DC-DC converter, name the `board` there."
        )


def _write(scenario: dict[str, Any], path: Path, source: str, pattern: Pattern) -> None:
    length = units.rounded_text(pattern.window.length_s, units.TIME)
    try:
        folders.write_new(path, scenario_text(scenario, f"Measured for {length}: {source}", path))
    except OSError as error:
        raise write_error(f"--write-scenario: {path}: not written", error, _NEW_FILE) from error
