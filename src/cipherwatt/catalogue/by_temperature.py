"""Tables of factors by temperature, for a board's sleep current and for a cell."""

import math
from bisect import bisect
from dataclasses import replace
from typing import Annotated

from pydantic import field_validator, model_validator

from cipherwatt.battery.climate import ROOM_C
from cipherwatt.catalogue.figure import BASIS, figure
from cipherwatt.model.parameter import Parameter
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Text, key, quantity
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

_MOST_FACTOR = 1e4

COLDEST, HOTTEST = "-100 degC", "150 degC"
TEMPERATURE = quantity(units.TEMPERATURE, COLDEST, HOTTEST)
SleepCurrent = Annotated[Parameter, figure(units.CURRENT, "0 A", "10 A", TEMPERATURE)]
Leakage = Annotated[Parameter, figure(units.LEAKAGE, "0 %/y", "100 %/month", TEMPERATURE)]
Factor = Annotated[float, quantity(units.RATIO, "0.001", "10000")]


class Point(Section):
    temperature: Annotated[float, TEMPERATURE] = key(
        ..., "The point holds at this temperature, such as -20 degC."
    )

    @model_validator(mode="after")
    def _is_neutral_in_a_room(self) -> "Point":
        for name, factor in self:
            if self.temperature == ROOM_C and name != "temperature" and factor != 1:
                fix = "Divide each factor by the one at 20 degC."
                raise BadValueError("at 20 degC a factor is 1", fix, name)
        return self


class SleepPoint(Point):
    factor: Factor = key(
        ...,
        "The sleep current is multiplied by this factor, such as 2.5. At 20 degC the factor is 1.",
    )


class CellPoint(Point):
    resistance: Factor = key(..., "The factor on the resistance, such as 2.5.")
    capacity: Annotated[float, quantity(units.RATIO, "1 %", "150 %")] = key(
        ..., "The share of the capacity that a very light load gets, such as 80 %."
    )
    self_discharge: Factor = key(..., "The factor on the self-discharge, such as 0.25.")


class TemperatureTable(Section):
    basis: Annotated[str, BASIS] = key(
        "user", "The basis says what kind of evidence the table rests on."
    )
    source: Text | None = key(None, "The source says where the table's points came from.")
    points: tuple[Point, ...]

    @field_validator("points")
    @classmethod
    def _warms(cls, points: tuple[Point, ...]) -> tuple[Point, ...]:
        temperatures = [point.temperature for point in points]
        if not points or temperatures != sorted(set(temperatures)):
            problem = "out of order" if points else "there are none"
            raise BadValueError(problem, "Give each temperature once, from the coldest upward.")
        return points

    @property
    def range_c(self) -> tuple[float, float]:
        return min(self.points[0].temperature, ROOM_C), max(self.points[-1].temperature, ROOM_C)

    def factor_at(self, column: str, temperature_c: float) -> float:
        """Interpolates exponentially. Beyond the points, the trend goes on only if it does harm."""
        logs = {point.temperature: math.log(getattr(point, column)) for point in self.points}
        logs[ROOM_C] = 0.0
        if len(logs) == 1:
            return 1.0
        known_c = sorted(logs)
        above = min(max(bisect(known_c, temperature_c), 1), len(known_c) - 1)
        low_c, high_c = known_c[above - 1], known_c[above]
        slope = (logs[high_c] - logs[low_c]) / (high_c - low_c)
        within_c = min(max(temperature_c, low_c), high_c)
        beyond = slope * (temperature_c - within_c)
        harm = min(beyond, 0.0) if column == "capacity" else max(beyond, 0.0)
        logarithm = logs[low_c] + slope * (within_c - low_c) + harm
        most = math.log(_MOST_FACTOR)
        return math.exp(min(max(logarithm, -most), most))


class SleepTable(TemperatureTable):
    points: tuple[SleepPoint, ...] = key(
        ...,
        "The table lists its points from the coldest upward, each as "
        "`{temperature: 60 degC, factor: 2.5}`.",
    )


class CellTable(TemperatureTable):
    points: tuple[CellPoint, ...] = key(..., "A list, from the coldest upward.")
    spread: Annotated[float, quantity(units.RATIO, "0 %", "50 %")] = key(
        "0 %", "Of the effect on resistance and capacity: of the logarithm of their factors."
    )


def at_room_temperature(
    given: Parameter | None, table: TemperatureTable | None, column: str
) -> Parameter | None:
    """Scales a figure that was stated at another temperature to 20 degC, by the table."""
    if given is None or given.temperature_c is None or table is None:
        return given
    stated = units.rounded_text(given.value, given.dimension)
    scaling = f"scaled to {ROOM_C:g} degC from {stated} at {given.temperature_c:g} degC"
    return replace(
        given,
        value=given.value / table.factor_at(column, given.temperature_c),
        source=f"{given.source or 'scenario'}; {scaling}",
        temperature_c=None,
    )
