"""Reads and writes a physical figure in a file, with its spread, its basis and its source."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from cipherwatt.model.parameter import BASES, MAX_SPREAD, Parameter
from cipherwatt.support import units
from cipherwatt.support.documents import fields
from cipherwatt.support.documents.section import known_entries
from cipherwatt.support.errors import BadValueError
from cipherwatt.support.units import Dimension

BASIS = fields.choice(*BASES)


T = TypeVar("T")


def _entry(entries: dict[str, Any], name: str, read: Callable[[Any], T], default: T) -> T:
    try:
        return read(entries[name]) if name in entries else default
    except BadValueError as error:
        raise BadValueError(error.problem, error.fix, name) from None


def _read_spread(text: object, value: float, dimension: Dimension) -> float:
    """Reads a share of the value, or an amount in the value's own units."""
    try:
        amount = units.parse(str(text), dimension)
    except BadValueError:
        return fields.read_quantity(text, units.RATIO, "0 %", f"{MAX_SPREAD * 100:.0f} %")
    if not 0 <= amount <= MAX_SPREAD * value:
        raise BadValueError("out of range", f"Give from 0 to {MAX_SPREAD:.0%} of the value.")
    return amount / value if amount else 0.0


def figure(
    dimension: Dimension, least: str, most: str, temperature: fields.Parsed | None = None
) -> fields.Parsed:
    """Reads `3 uA`, or `{value: 3 uA, spread: 10 %, basis: ..., source: ...}`.

    Given a reader for it, the figure may also name the `temperature` at which its value holds.
    """
    plain = fields.quantity(dimension, least, most)
    properties = {
        "value": plain.json_schema,
        "spread": fields.quantity_schema(units.RATIO),
        "basis": BASIS.json_schema,
        "source": fields.TEXT.json_schema,
    }
    if temperature:
        properties["temperature"] = temperature.json_schema

    def read(given: object) -> Parameter:
        if not isinstance(given, dict):
            return Parameter(plain.read(given), dimension)
        entries = known_entries(given, properties)
        if "value" not in entries:
            raise BadValueError("missing", f"Add `value: {dimension.example}`.", "value")
        value = _entry(entries, "value", plain.read, 0.0)
        return Parameter(
            value,
            dimension,
            _entry(entries, "spread", lambda text: _read_spread(text, value, dimension), 0.0),
            _entry(entries, "basis", BASIS.read, "user"),
            _entry(entries, "source", fields.TEXT.read, ""),
            _entry(entries, "temperature", temperature.read, None) if temperature else None,
        )

    def write(known: Parameter) -> Any:
        details = {
            "spread": units.exact_text(known.spread, units.RATIO) if known.spread else "",
            "basis": "" if known.basis == "user" else known.basis,
            "source": known.source,
        }
        if temperature and known.temperature_c is not None:
            details["temperature"] = temperature.write(known.temperature_c)
        stated = {name: text for name, text in details.items() if text}
        text = plain.write(known.value)
        return {"value": text, **stated} if stated else text

    detailed = {"type": "object", "properties": properties, "additionalProperties": False}
    takes = f"{plain.takes}, with an optional spread{' and temperature' if temperature else ''}"
    return fields.Parsed(read, {"anyOf": [plain.json_schema, detailed]}, write, takes=takes)


Current = Annotated[Parameter, figure(units.CURRENT, "0 A", "10 A")]
Duration = Annotated[Parameter, figure(units.TIME, "0 s", "1 y")]
Voltage = Annotated[Parameter, figure(units.VOLTAGE, "0 V", "100 V")]
Capacity = Annotated[Parameter, figure(units.CHARGE, "1 uAh", "100000 Ah")]
Energy = Annotated[Parameter, figure(units.ENERGY, "0 J", "1000 J")]
