"""`battery.temperature`: a constant, seasons, or a logger's file."""

from dataclasses import asdict, dataclass
from typing import Any

from cipherwatt.catalogue.by_temperature import COLDEST, HOTTEST, TEMPERATURE
from cipherwatt.support import units
from cipherwatt.support.documents.fields import TEXT, InnerKey, Parsed, quantity
from cipherwatt.support.documents.section import known_entries
from cipherwatt.support.errors import BadValueError, quoted


@dataclass(frozen=True)
class Seasons:
    mean: float
    seasonal: float = 0.0
    """Amplitudes: half of the way from the coldest to the warmest."""
    daily: float = 0.0
    coldest: float = units.YEAR_S / 2
    """From power-up to the coldest moment."""


@dataclass(frozen=True)
class Logged:
    file: str
    column: str | None = None
    unit: str | None = None


def _read_unit(value: object) -> str:
    unit = str(TEXT.read(value))
    if units.TEMPERATURE.scale(unit) is None:
        raise BadValueError(f"found {quoted(unit)}", "Write degC, degF or K.")
    return unit


_AMPLITUDE = quantity(units.TEMPERATURE_STEP, "0 K", "100 K")
_SEASON_KEYS = {
    "mean": InnerKey(
        TEMPERATURE,
        None,
        "The temperature swings around this mean, as the sum of a yearly and a daily cosine. Give "
        "either `mean` or `file`.",
    ),
    "seasonal": InnerKey(
        _AMPLITUDE,
        "0 K",
        "With `mean`, the yearly cosine has this amplitude, which is half of the swing from "
        "winter to summer. An amplitude is a difference, so `9 degF` is 5 K.",
    ),
    "daily": InnerKey(
        _AMPLITUDE,
        "0 K",
        "With `mean`, the daily cosine has this amplitude, which is half of the swing from night "
        "to day.",
    ),
    "coldest": InnerKey(
        quantity(units.TIME, "0 s", "1 y"),
        "6 months",
        "With `mean`, the coldest moment of the year comes this long after power-up.",
    ),
}
_LOG_KEYS = {
    "file": InnerKey(
        TEXT,
        None,
        "The temperature follows the log in this CSV file of times and temperatures. The log "
        "starts at power-up, and repeats when it ends.",
    ),
    "column": InnerKey(
        TEXT,
        None,
        "With `file`, the temperatures are in the column that has this heading. By default, they "
        "are in the column that has `temp` or a unit of temperature in its heading.",
    ),
    "unit": InnerKey(
        Parsed(_read_unit, {"type": "string"}, takes="a unit, such as `degC`, `degF` or `K`"),
        None,
        "With `file`, the temperatures are in this unit. By default, the heading or each cell "
        "gives the unit.",
    ),
}
_KEYS = _SEASON_KEYS | _LOG_KEYS


def _read(given: object) -> float | Seasons | Logged:
    if not isinstance(given, dict):
        return float(TEMPERATURE.read(given))
    if {"value", "spread"} & {name.casefold() for name in given}:
        fix = "Write `temperature: 5 degC`, or let it vary with `{mean: 5 degC, seasonal: 10 K}`."
        raise BadValueError("a temperature carries no spread", fix)
    entries = known_entries(given, _KEYS)
    if "file" not in entries and "mean" not in entries:
        raise BadValueError("missing", "Add `mean: 10 degC`, or a logger's `file`.", "mean")
    kind, own = ("file", _LOG_KEYS) if "file" in entries else ("mean", _SEASON_KEYS)
    values = {}
    for name, entry in entries.items():
        if name not in own:
            fix = "Keep one. To drop one that is inherited, set it to null."
            raise BadValueError(f"it does not go with `{kind}`", fix, name)
        try:
            values[name] = own[name].parsed.read(entry)
        except BadValueError as error:
            raise BadValueError(error.problem, error.fix, name) from None
    return Logged(**values) if kind == "file" else _within_range(Seasons(**values))


def _within_range(seasons: Seasons) -> Seasons:
    swing = seasons.seasonal + seasons.daily
    low, high = seasons.mean - swing, seasons.mean + swing
    if low < TEMPERATURE.read(COLDEST) or high > TEMPERATURE.read(HOTTEST):
        fix = f"Stay within {COLDEST} and {HOTTEST}. An amplitude is half of the whole swing."
        raise BadValueError(f"it swings from {low:g} to {high:g} degC", fix)
    return seasons


def _write(known: float | Seasons | Logged) -> Any:
    if not isinstance(known, Seasons | Logged):
        return TEMPERATURE.write(known)
    given = {name: value for name, value in asdict(known).items() if value is not None}
    return {name: _KEYS[name].parsed.write(value) for name, value in given.items()}


_MAP_SCHEMA = {
    "type": "object",
    "properties": {name: each.json_schema for name, each in _KEYS.items()},
    "additionalProperties": False,
}
SURROUNDINGS = Parsed(
    _read,
    {"anyOf": [TEMPERATURE.json_schema, _MAP_SCHEMA]},
    _write,
    takes=TEMPERATURE.takes,
    inner_keys=_KEYS,
)
