"""How a power analyser's file is read: the flags of `capture`, and `loads.NAME.capture`."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import model_validator

from cipherwatt.support import units
from cipherwatt.support.documents.fields import (
    TEXT,
    Parsed,
    ShortForm,
    Text,
    alternatives,
    check_name,
    choice,
    key,
    quantity,
)
from cipherwatt.support.documents.files import beside
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError, quoted

MAX_MARKERS = 16

_MOMENT = quantity(units.TIME, "0 s", "1 y")
_Current = Annotated[float, quantity(units.CURRENT, "0 A", "100 A")]


@dataclass(frozen=True)
class Marker:
    pin: str
    name: str
    active_low: bool

    def __str__(self) -> str:
        return f"{self.pin}{':low' if self.active_low else ''}={self.name}"


@dataclass(frozen=True)
class Window:
    name: str
    start_s: float
    end_s: float

    def __str__(self) -> str:
        return f"{self.name}={_MOMENT.write(self.start_s)}..{_MOMENT.write(self.end_s)}"


def _event_name(text: str) -> str:
    try:
        check_name(text)
    except BadValueError as error:
        raise BadValueError(error.problem, error.fix) from None
    return text


def _marker(text: str) -> Marker:
    pin, _, name = (part.strip() for part in text.partition("="))
    if not pin or not name:
        raise BadValueError(f"{quoted(text)} is not PIN=NAME", "Write D0=tx, or D0:low=tx.")
    active_low = pin.casefold().endswith(":low")
    return Marker(pin[:-4] if active_low else pin, _event_name(name), active_low)


def _window(text: str) -> Window:
    name, _, times = text.partition("=")
    start, dots, end = times.partition("..")
    if not dots:
        raise BadValueError(f"{quoted(text)} is not NAME=START..END", "Write tx=1.2s..1.5s.")
    window = Window(_event_name(name.strip()), _MOMENT.read(start), _MOMENT.read(end))
    if window.end_s <= window.start_s:
        raise BadValueError(f"{quoted(text)} does not end after it starts", "Write START..END.")
    return window


def one_or_more_texts(read: Any, example: str) -> Parsed:
    def read_all(value: object) -> tuple[Any, ...]:
        return tuple(
            read(TEXT.read(each)) for each in (value if isinstance(value, list) else [value])
        )

    one = {"type": "string", "examples": [example]}
    schema = {"anyOf": [one, {"type": "array", "items": one}]}
    takes = f"text such as `{example}`, or a list of those"
    return Parsed(read_all, schema, lambda values: [str(each) for each in values], takes=takes)


def _unit(dimension: units.Dimension) -> Parsed:
    def read(value: object) -> str:
        text = TEXT.read(value).replace("µ", "u").replace("\N{GREEK SMALL LETTER MU}", "u")
        if dimension.scale(text) is None:
            problem = f"{quoted(text)} is not a unit of {dimension.noun}"
            raise BadValueError(problem, f"Use one of: {', '.join(dimension.usual)}.")
        return str(text)

    schema = {"type": "string", "examples": list(dimension.usual)}
    return Parsed(read, schema, takes=f"a unit, such as {alternatives(dimension.usual)}")


class CaptureSettings(Section):
    file: Text = key(
        ..., "The recording is in this file from a power analyser, such as buzzer.csv."
    )
    voltage: Annotated[float, quantity(units.VOLTAGE, "0.1 V", "100 V")] | None = key(
        None,
        "The device was recorded at this supply voltage. By default, the file gives the voltage, "
        "if it has one.",
    )
    marker: Annotated[tuple[Marker, ...], one_or_more_texts(_marker, "D0=tx")] | None = key(
        None,
        "Each of up to 16 markers names an event that lasts while a digital pin is high, as "
        "`PIN=NAME`. For an event that lasts while the pin is low, write `PIN:low=NAME`.",
    )
    at: Annotated[tuple[Window, ...], one_or_more_texts(_window, "tx=1.2s..1.5s")] | None = key(
        None,
        "Each entry names an event and gives its times, as `NAME=START..END`. Times count from "
        "the first sample.",
    )
    times: Text | None = key(
        None,
        "This file is a table of events, with the columns `name,start (s),end (s)`. A column "
        "`duration (ms)` can replace the end.",
    )
    threshold: _Current | None = key(
        None,
        "An event lasts while the current is above this threshold. By default, cipherwatt sets "
        "the threshold just above the noise of the sleep floor.",
    )
    merge: Annotated[float, _MOMENT] | None = key(
        None,
        "A pause that is shorter than this does not end an event. By default, a pause of up to "
        "10 ms lies within an event, if the next longer pause is five times as long.",
    )
    min_charge: Annotated[float, quantity(units.CHARGE, "0 C", "1000 C")] | None = key(
        None,
        "A burst with less charge than this counts as part of the sleep floor. By default, that "
        "holds for a burst below both 100 nC and 1 % of the largest burst.",
    )
    floor: _Current | None = key(
        None,
        "The recording's sleep floor is this current. By default, it is the mean current during "
        "the long rests between events.",
    )
    column: Text | None = key(
        None,
        "The current is in the column with this heading, or with this number counted from 1. By "
        "default, cipherwatt finds the column by its heading.",
    )
    unit: Annotated[str, _unit(units.CURRENT)] | None = key(
        None, "The currents are in this unit. By default, the file gives the unit."
    )
    time_column: Text | None = key(
        None,
        "The time is in the column with this heading, or with this number counted from 1. By "
        "default, cipherwatt finds the column by its heading.",
    )
    time_unit: Annotated[str, _unit(units.TIME)] | None = key(
        None, "The times are in this unit. By default, the file gives the unit."
    )
    interval: Annotated[float, quantity(units.TIME, "1 ns", "1 d")] | None = key(
        None,
        "The samples are this far apart. Give `interval` in place of `time_column` and "
        "`time_unit`, if the file's times are missing or rounded. It hides any gaps in the "
        "recording.",
    )
    decimal: Annotated[str, choice("point", "comma")] | None = key(
        None,
        "The file's numbers have this decimal mark, which settles whether `1,234` is about one or "
        "about a thousand. By default, cipherwatt works the mark out from the file.",
    )

    @model_validator(mode="after")
    def _go_together(self) -> "CaptureSettings":
        names = [marker.name for marker in self.marker or ()]
        if len(names) > MAX_MARKERS:
            raise BadValueError(f"more than the limit of {MAX_MARKERS}", "Use fewer.", "marker")
        if len(set(names)) < len(names):
            raise BadValueError("two pins have one name", "Give each its own.", "marker")
        if self.interval and (self.time_column or self.time_unit):
            raise BadValueError("a column of times is described too", "Keep one.", "interval")
        return self


class CapturedLoad(CaptureSettings):
    """The recording of a load, with the options for reading it. A path alone is read too."""

    event: Text | None = key(
        None,
        "The load is the event of this name. The key is needed if the recording has several kinds "
        "of event.",
    )

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    def files(self, document: Node, load: str) -> dict[str, str]:
        """By key, each absolute, from the folder of the file that names it."""
        return {
            name: str(beside(text, document.locate(["loads", load, "capture", name])).absolute())
            for name in ("file", "times")
            if (text := getattr(self, name))
        }


_PATH = Parsed(TEXT.read, {"type": "string"}, takes="a path")
CapturedLoadOrPath = Annotated[CapturedLoad, ShortForm(_PATH)]
