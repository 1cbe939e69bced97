"""Field types that turn a document's text into values, and write them back as text."""

import difflib
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import CoreSchema, core_schema

from cipherwatt.support import units
from cipherwatt.support.documents.suggestions import what_there_is
from cipherwatt.support.errors import BadValueError, quoted
from cipherwatt.support.units import Dimension

MAX_TEXT = 500


@dataclass(frozen=True, eq=False)
class Parsed:
    """Annotates a field with how it is read, how it is written, and its JSON Schema."""

    read: Callable[[Any], Any]
    json_schema: Mapping[str, Any]
    write: Callable[[Any], Any] = lambda value: value
    takes: str = ""
    """The values that `read` accepts, in words for the manual: "a time, from 1 s to 1 d"."""
    inner_keys: Mapping[str, "InnerKey"] = field(default_factory=dict)
    """The keys that `read` also accepts as a map, where no section declares them."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        writer = core_schema.plain_serializer_function_ser_schema(self.write)
        return core_schema.no_info_plain_validator_function(self.read, serialization=writer)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return dict(self.json_schema)


@dataclass(frozen=True)
class InnerKey:
    """A key of a map that a `Parsed` reads by itself. Its default is as for `key`."""

    parsed: Parsed
    default: object
    description: str

    @property
    def json_schema(self) -> dict[str, Any]:
        options = [self.parsed.json_schema, {"type": "null"}]
        return {"anyOf": options, "description": self.description}


@dataclass(frozen=True)
class ShortForm:
    """Annotates a section that may also be written as one value, which the section reads."""

    parsed: Parsed

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [dict(self.parsed.json_schema), handler(schema)]}


def key(default: object, description: str) -> Any:
    """A key whose default is written as a user would write it; `...` makes it required.

    A scenario's descriptions are whole sentences without links, because editors show them as well
    as the manual. The error for a missing key quotes its description, so keep that one short.
    """
    return Field(default, description=description, validate_default=True)


def implied_key(placeholder: object, description: str) -> Any:
    """A key whose default follows from other keys, so that the JSON Schema states none.

    It holds `placeholder` until the scenario has been loaded. Its description must say where the
    default comes from, in a sentence that starts with "By default".
    """
    return Field(
        default_factory=lambda: placeholder, description=description, validate_default=True
    )


def scalar(value: object, wanted: str) -> str:
    if isinstance(value, bool | int):
        return str(value)
    if not isinstance(value, str) or not value.strip():
        found = {"dict": "a map", "list": "a list"}.get(type(value).__name__, "no value")
        raise BadValueError(f"found {found}", f"Write {wanted}.")
    return value.strip()


def nearest(word: str, known: Iterable[str]) -> str:
    """Gives the start of a fix that suggests the closest key, or name of the user's own."""
    close = difflib.get_close_matches(word[:MAX_TEXT].casefold(), list(known), n=1)
    return f"Did you mean '{close[0]}'? " if close else ""


def alternatives(values: Iterable[object]) -> str:
    """Lists values for the manual, as in "`a`, `b` or `c`"."""
    *others, last = (f"`{each}`" for each in values)
    return f"{', '.join(others)} or {last}" if others else last


def read_quantity(value: object, dimension: Dimension, least: str, most: str) -> float:
    text = scalar(value, f"{dimension.noun}, such as '{dimension.example}'")
    number = units.parse(text, dimension)
    fix = f"Give {dimension.noun} from {least} to {most}."
    if number < units.parse(least, dimension):
        fault = "negative" if number < 0 and not least.startswith("-") else "too small"
        raise BadValueError(f"{quoted(text)} is {fault}", fix)
    if number > units.parse(most, dimension):
        if dimension is units.RATIO and "%" not in text:
            fix += f" For a percentage, write '{text} %'."
        raise BadValueError(f"{quoted(text)} is above {most}", fix)
    return number


def quantity_schema(dimension: Dimension) -> dict[str, Any]:
    kinds = ["string", "number"] if dimension is units.RATIO else "string"
    return {"type": kinds, "examples": [dimension.example]}


def quantity(dimension: Dimension, least: str, most: str) -> Parsed:
    return Parsed(
        lambda value: read_quantity(value, dimension, least, most),
        quantity_schema(dimension),
        lambda number: units.exact_text(number, dimension),
        takes=f"{dimension.noun}, from {least} to {most}",
    )


def period(least: str) -> Parsed:
    """A time, or `never`, which reads as infinity."""
    time = quantity(units.TIME, least, "1000 y")

    def read(value: object) -> float:
        try:
            return math.inf if str(value).strip().casefold() == "never" else float(time.read(value))
        except BadValueError as error:
            raise BadValueError(error.problem, f"{error.fix} Or write never.") from None

    return Parsed(
        read,
        {"type": "string", "examples": ["10 min", "never"]},
        lambda seconds: "never" if math.isinf(seconds) else time.write(seconds),
        takes=f"{time.takes}, or `never`",
    )


def size(least: str, most: str) -> Parsed:
    """Whole bytes. Only a size in larger units, such as 0.1 MiB, is rounded up."""

    def read(value: object) -> int:
        number = read_quantity(value, units.SIZE, least, most)
        if number % 1 and not re.search("[km]", str(value), re.IGNORECASE):
            raise BadValueError(f"{quoted(str(value))} is not whole bytes", "Round it up.")
        return math.ceil(number)

    return replace(quantity(units.SIZE, least, most), read=read)


def number(least: float, most: float) -> Parsed:
    wanted = f"a number from {least:g} to {most:g}"

    def read(value: object) -> float:
        text = scalar(value, wanted)
        if (
            not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,20})?", text)
            or not least <= float(text) <= most
        ):
            raise BadValueError(f"found {quoted(text)}", f"Write {wanted}.")
        return float(text)

    return Parsed(
        read,
        {"type": "number", "minimum": least, "maximum": most},
        takes=f"a number, from {least:g} to {most:g}",
    )


def whole(least: int, most: int) -> Parsed:
    wanted = f"a whole number from {least} to {most}"

    def read(value: object) -> int:
        text = scalar(value, wanted)
        digits = re.fullmatch(r"([+-]?[0-9]{1,30})(?:\.0*)?(?:[eE]\+?([0-9]))?", text)
        number = int(digits[1]) * 10 ** int(digits[2] or 0) if digits else None
        if number is None or not least <= number <= most:
            raise BadValueError(f"found {quoted(text)}", f"Write {wanted}.")
        return int(number)

    takes = f"a whole number, from {least:,} to {most:,}" if least < most else f"`{least}`"
    return Parsed(read, {"type": "integer", "minimum": least, "maximum": most}, takes=takes)


def choice(*names: str) -> Parsed:
    """One of `names`, in any letter case."""
    wanted = names[0] if len(names) == 1 else f"one of: {', '.join(names)}"

    def read(value: object) -> str:
        text = scalar(value, wanted)
        if text.casefold() in names:
            return text.casefold()
        raise BadValueError(f"unknown name {quoted(text)}", what_there_is(text, names))

    return Parsed(read, {"enum": list(names)}, takes=alternatives(names))


def whole_choice(*numbers: int) -> Parsed:
    def read(value: object) -> int:
        wanted = " or ".join(map(str, numbers))
        if (text := scalar(value, wanted)) not in map(str, numbers):
            raise BadValueError(f"found {quoted(text)}", f"Write {wanted}.")
        return int(text)

    return Parsed(read, {"enum": list(numbers)}, takes=alternatives(numbers))


def one_or_more(each: Parsed, most: int = 1000) -> Parsed:
    """A list, or one entry without the brackets."""

    def read(value: object) -> tuple[Any, ...]:
        entries = value if isinstance(value, list) else [value]
        if len(entries) > most:
            raise BadValueError(f"more than the limit of {most} entries", "Remove some.")
        return tuple(map(each.read, entries))

    schema = {"anyOf": [each.json_schema, {"type": "array", "items": each.json_schema}]}
    takes = f"{each.takes}, or a list of up to {most:,} of those"
    return Parsed(read, schema, lambda values: list(map(each.write, values)), takes=takes)


def _read_flag(value: object) -> bool:
    text = scalar(value, "true or false")
    for meaning, words in ((True, "true yes on"), (False, "false no off")):
        if text.casefold() in words.split():
            return meaning
    raise BadValueError(f"found {quoted(text)}", "Write true or false.")


def _read_text(value: object) -> str:
    text = scalar(value, "some text")
    if len(text) > MAX_TEXT:
        raise BadValueError(f"longer than the limit of {MAX_TEXT} characters", "Shorten it.")
    return text


def check_name(name: str) -> None:
    """For a name of the user's that becomes a key of the result."""
    if "." in name or not name.isprintable() or not 0 < len(name) <= 60:
        fix = "Use 1 to 60 printable characters and no dot, which separates keys."
        raise BadValueError(f"{quoted(name)} cannot be a name", fix, name)


FLAG = Parsed(_read_flag, {"type": "boolean"}, takes="`true` or `false`")
TEXT = Parsed(_read_text, {"type": ["string", "number"]}, takes="text")

Flag = Annotated[bool, FLAG]
Text = Annotated[str, TEXT]
