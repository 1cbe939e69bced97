"""What a battery file holds."""

from typing import Annotated

from pydantic import field_validator, model_validator

from cipherwatt.catalogue.by_temperature import TEMPERATURE, CellTable, Leakage
from cipherwatt.catalogue.figure import BASIS, Capacity, Voltage
from cipherwatt.support import units
from cipherwatt.support.documents.catalogue import Entry
from cipherwatt.support.documents.fields import Text, key, quantity
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

Rating = Annotated[float, quantity(units.CURRENT, "1 nA", "1000 A")]
Resistance = Annotated[float, quantity(units.RESISTANCE, "0 ohm", "1e6 ohm")]
Spread = Annotated[float, quantity(units.RATIO, "0 %", "50 %")]


class CurvePoint(Section):
    charge: Annotated[float, quantity(units.RATIO, "0 %", "100 %")] = key(..., "The share left.")
    voltage: Annotated[float, quantity(units.VOLTAGE, "0 V", "100 V")] = key(..., "With no load.")
    resistance: Resistance = key(..., "The internal resistance, to a long pulse.")
    least: Resistance | None = key(None, "One cell in twenty has a lower resistance than this.")
    most: Resistance | None = key(None, "One cell in twenty has a higher resistance than this.")

    @model_validator(mode="after")
    def _lies_in_its_range(self) -> "CurvePoint":
        if self.least is not None and not 0 < self.least <= self.resistance:
            raise BadValueError("out of range", "Give more than 0, up to `resistance`.", "least")
        if self.most is not None and not 0 < self.resistance <= self.most:
            fix = "Give at least `resistance`, which must then be more than 0."
            raise BadValueError("out of range", fix, "most")
        return self


class SlowResistance(Section):
    basis: Annotated[str, BASIS] = key("user", "What the figures rest on.")
    source: Text | None = key(None, "Where they came from.")
    share: Annotated[float, quantity(units.RATIO, "0 %", "95 %")] = key(
        ..., "The part of the resistance that a very short pulse does not meet, such as 40 %."
    )
    time: Annotated[float, quantity(units.TIME, "1 us", "1 d")] = key(
        ..., "The time constant with which that part builds up, such as 50 ms."
    )


class Curve(Section):
    basis: Annotated[str, BASIS] = key("user", "What the points rest on.")
    source: Text | None = key(None, "Where they came from.")
    points: tuple[CurvePoint, ...] = key(..., "A list, from 100 % of the charge down to 0 %.")
    spread: Spread = key("0 %", "Of the resistance's logarithm, where a point gives no range.")
    polarisation: SlowResistance | None = key(None, "The part of the resistance that takes time.")

    @field_validator("points")
    @classmethod
    def _runs_from_full_to_empty(cls, points: tuple[CurvePoint, ...]) -> tuple[CurvePoint, ...]:
        left = [point.charge for point in points]
        if left[:1] != [1] or left[-1] != 0 or left != sorted(set(left), reverse=True):
            raise BadValueError("out of order", "Go from `charge: 100 %` down to `charge: 0 %`.")
        return points


class DrainPoint(Section):
    current: Rating = key(..., "The mean current from one cell.")
    capacity: Annotated[float, quantity(units.RATIO, "1 %", "100 %")] = key(
        ..., "The share of the capacity that the cell gives at it, such as 80 %."
    )


class DrainTable(Section):
    basis: Annotated[str, BASIS] = key("user", "What the points rest on.")
    source: Text | None = key(None, "Where they came from.")
    points: tuple[DrainPoint, ...] = key(..., "A list, from the least current upward.")
    spread: Spread = key("0 %", "Of the shares' logarithm. It goes with the cell's resistance.")

    @field_validator("points")
    @classmethod
    def _falls(cls, points: tuple[DrainPoint, ...]) -> tuple[DrainPoint, ...]:
        if len(points) < 2:
            fix = "Give two or more. The first is usually the highest current that gives 100 %."
            raise BadValueError("too few", fix)
        currents, shares = [p.current for p in points], [p.capacity for p in points]
        if currents != sorted(set(currents)) or shares != sorted(shares, reverse=True):
            fix = "Give each current once, from the least upward. The capacity may not rise."
            raise BadValueError("out of order", fix)
        return points


class Film(Section):
    basis: Annotated[str, BASIS] = key("user", "What the figures rest on.")
    source: Text | None = key(None, "Where they came from.")
    resistance: Resistance = key(..., "What the film adds after a rest at 20 degC, such as 30 ohm.")
    spread: Spread = key("0 %", "Of that resistance.")
    after: Annotated[float, quantity(units.TIME, "1 s", "100 y")] = key(
        "1 y", "The rest after which it has that resistance."
    )
    clearing_charge: Annotated[float, quantity(units.CHARGE, "0 C", "1 Ah")] = key(
        "0 C", "What pulses must pass to break the film."
    )


class Limits(Section):
    """What one cell's data hold for. A run beyond them warns."""

    basis: Annotated[str, BASIS] = key("user", "What the limits rest on.")
    source: Text | None = key(None, "Where they came from.")
    mean_current: Rating | None = key(None, "Above it, the cell gives less than its capacity.")
    pulse_current: Rating | None = key(None, "Above it, the cell sags more than its curve says.")
    age: Annotated[float, quantity(units.TIME, "1 d", "1000 y")] | None = key(
        None, "On the shelf and in use."
    )
    caveat: Text | None = key(None, "A warning for every run with this cell.")


class BatteryFigures(Section):
    capacity: Capacity | None = key(
        None,
        "One fresh cell holds this charge. By default, the model gives the figure. The model "
        "`ideal` has none, so it needs this key.",
    )
    voltage: Voltage | None = key(
        None,
        "One cell has this constant voltage. The model `ideal` needs this key, and a model with a "
        "discharge curve refuses it. By default, the model gives the voltage.",
    )
    self_discharge: Leakage | None = key(
        None,
        "A cell loses its capacity at this rate without any load, such as `1 %/y`. The figure "
        "holds at 20 degC unless it names another `temperature`. By default, the model gives the "
        "figure.",
    )


class Battery(BatteryFigures, Entry):
    curve: Curve | None = key(None, "Voltage and resistance by the charge left.")
    by_temperature: CellTable | None = key(None, "Factors for other temperatures than 20 degC.")
    by_drain: DrainTable | None = key(None, "The share of the capacity at each mean current.")
    passivation: Film | None = key(None, "A film that grows on a resting cell.")
    limits: Limits | None = key(None, "The currents and the age that the data hold for.")

    @model_validator(mode="after")
    def _has_a_curve_for_its_film(self) -> "Battery":
        if self.passivation and self.curve is None:
            fix = "Add a `curve`, or remove this."
            raise BadValueError("a cell without a curve has no resistance", fix, "passivation")
        return self


class MeasuredBattery(Battery):
    """What an instrument's profile becomes. It says nothing of self-discharge."""

    measured_at: Annotated[float, TEMPERATURE] | None = key(None, "The cell's temperature.")
