"""Writes a capture's pattern as a scenario: a measured device with a load for each event."""

import io
import math
import os
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from cipherwatt.captures.pattern import Pattern, Recurrence
from cipherwatt.captures.result import COULOMBS
from cipherwatt.model.parameter import MAX_SPREAD
from cipherwatt.scenario.settings import TAKEN_NAMES
from cipherwatt.support import units
from cipherwatt.support.errors import printable

_DIGITS = 5
_LEAST_PERIOD_S = 1e-3
_HOW_TO_GO_ON = """
# To predict what a security policy would add, name the chip as `board` under `device`, and
# uncomment the lines below. The load that sends data must have `report: true`.
# link: {type: 6lowpan}
# security: {type: dtls1.2, connection_id: true, handshake: {every: 1 d}}
# ota: {every: 180 d, image: 128 KiB}
"""
_COMMENTS = {
    "measured": "a link then adds no polls and no listening, which the capture holds",
    "current": "the peak",
    "report": "it needs a session, and keeps this charge",
}


def measured_sections(
    pattern: Pattern, report: str | None, voltage_v: float | None
) -> dict[str, Any]:
    """Gives the scenario's `device` and `loads`."""
    floor_error = pattern.floor_error_a / pattern.floor_a if pattern.floor_a else 0.0
    device = {
        "measured": True,
        **({"measured_voltage": _text(voltage_v, units.VOLTAGE)} if voltage_v else {}),
        "sleep_current": _figure(pattern.floor_a, units.CURRENT, floor_error),
    }
    loads = {
        load_name(name): _load(pattern, event, is_report=name == report)
        for name, event in pattern.events.items()
        if event.current_a(pattern.window) > 0
    }
    return {"device": device, "loads": loads}


def load_name(event: str) -> str:
    """Gives the name of an event's load. A scenario keeps some names for its own operations."""
    return f"measured {event}" if event.casefold() in (*TAKEN_NAMES, "sleep") else event


def _load(pattern: Pattern, event: Recurrence, *, is_report: bool) -> dict[str, Any]:
    # An event that is faster than any load can be becomes one of more charge.
    found_s = event.period_s(pattern.window)
    period_s = max(found_s, _LEAST_PERIOD_S)
    charge_c = event.charge_c * period_s / found_s
    duration_s = min(float(event.wakes.duration_s.mean()) * period_s / found_s, period_s)
    peak_a = max(float(event.wakes.peak_a.max()) - pattern.floor_a, charge_c / duration_s)
    timing = {"every": _text(period_s, units.TIME)}
    if not event.is_regular:
        timing = {"rate": _text(1 / period_s, units.RATE)}
    return {
        **timing,
        "charge": _figure(charge_c, COULOMBS, event.error),
        "duration": _text(duration_s, units.TIME),
        "current": _text(peak_a, units.CURRENT),
        "wakes": False,
        **({"report": True} if is_report else {}),
    }


def _text(value: float, dimension: units.Dimension) -> str:
    return units.full_text(value, dimension, _DIGITS)


def _figure(value: float, dimension: units.Dimension, error: float) -> dict[str, str]:
    percent = math.floor(1000 * min(error, MAX_SPREAD)) / 10
    spread = {"spread": f"{percent:g} %"} if percent else {}
    return {"value": _text(value, dimension), **spread, "basis": "measured"}


def scenario_text(scenario: dict[str, Any], about: str, path: Path) -> str:
    """Gives the text of a file at `path`, with the comments that a user needs to edit it."""
    model = scenario["battery"]["model"]
    if os.path.isabs(model):
        model = os.path.join(".", os.path.relpath(model, path.resolve().parent))
    sections = {"version": 1, **scenario, "battery": scenario["battery"] | {"model": model}}
    lines = [f"# {printable(about)}"]
    for key, section in sections.items():
        lines += _lines(key, section, "") if section else []
    return "\n".join(lines) + _HOW_TO_GO_ON


def _lines(key: str, value: object, indent: str) -> list[str]:
    """Writes a section a key to a line, and a figure on one."""
    if isinstance(value, dict) and not isinstance(value.get("value"), str):
        below = (line for name, each in value.items() for line in _lines(name, each, f"{indent}  "))
        return [f"{indent}{_in_one_line(key)}:", *below]
    comment = f"    # {_COMMENTS[key]}" if key in _COMMENTS else ""
    return [f"{indent}{_in_one_line(key)}: {_in_one_line(value)}{comment}"]


def _in_one_line(value: object) -> str:
    yaml, written = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = True, sys.maxsize
    yaml.dump([value], written)
    return written.getvalue().strip()[1:-1]
