"""The `battery` section."""

from typing import Annotated

from pydantic import model_validator

from cipherwatt.catalogue.batteries import BatteryFigures
from cipherwatt.catalogue.capacitors import CapacitorFigures
from cipherwatt.catalogue.figure import Current, Voltage, figure
from cipherwatt.model.parameter import Parameter
from cipherwatt.scenario.temperature_settings import SURROUNDINGS, Logged, Seasons
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Text, choice, key, quantity, whole
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

Count = Annotated[int, whole(1, 100)]
WorkingVoltage = Annotated[Parameter, figure(units.VOLTAGE, "0.1 V", "100 V")]

_KEYS_OF_TYPE = {
    "ldo": {"dropout": "100 mV"},
    "dcdc": {"efficiency": "85 %", "least_input": "0.9 V"},
}


class CapacitorChoice(Section):
    model: Text | None = key(
        None,
        "The capacitor is this hybrid capacitor: a name from `cipherwatt list capacitors`, or the "
        "path of a capacitor file. The other keys override the model's figures.",
    )


class Capacitor(CapacitorFigures, CapacitorChoice):
    """A capacitor across the cells. Figures that are given here override its model's."""


class Regulator(Section):
    type: Annotated[str, choice(*_KEYS_OF_TYPE)] = key(
        ..., "The regulator is either linear (`ldo`) or a switching converter (`dcdc`)."
    )
    voltage: WorkingVoltage = key(..., "The regulator puts out this voltage, such as 3.3 V.")
    quiescent_current: Current = key(
        ..., "The regulator draws this current from the cells with no load, such as 1 uA."
    )
    dropout: Voltage | None = key(
        None,
        "A linear regulator loses this voltage at the peak current. `type: ldo` needs this key, "
        "and `type: dcdc` refuses it.",
    )
    efficiency: Annotated[Parameter, figure(units.RATIO, "1 %", "100 %")] | None = key(
        None,
        "A converter has this efficiency, leaving its quiescent current aside. `type: dcdc` needs "
        "this key, and `type: ldo` refuses it.",
    )
    least_input: WorkingVoltage | None = key(
        None,
        "A converter's output fails when its input falls below this voltage. `type: dcdc` needs "
        "this key, and `type: ldo` refuses it.",
    )

    @model_validator(mode="after")
    def _has_the_keys_of_its_type(self) -> "Regulator":
        for kind, examples in _KEYS_OF_TYPE.items():
            for name, example in examples.items():
                if kind == self.type and getattr(self, name) is None:
                    raise BadValueError("missing", f"Add `{name}`, such as {example}.", name)
                if kind != self.type and getattr(self, name) is not None:
                    fix = "Remove it. To drop one that is inherited, set it to null."
                    raise BadValueError(f"it belongs to `type: {kind}`", fix, name)
        return self


class CellChoice(Section):
    model: Text = key(
        ...,
        "The cells are of this model: a name from `cipherwatt list batteries`, or the path of a "
        "battery file, an Otii profile (.json) or a Keithley 2281S model (.csv).",
    )


class Cell(BatteryFigures, CellChoice):
    series: Count = key(
        1,
        "Each string of the battery has this many cells in series. `voltage` stays that of one "
        "cell.",
    )
    parallel: Count = key(
        1, "The battery has this many strings in parallel. `capacity` stays that of one cell."
    )
    shelf_time: Annotated[float, quantity(units.TIME, "0 s", "100 y")] = key(
        "0 s", "The battery is stored at 20 degC for this long before power-up."
    )
    temperature: Annotated[float | Seasons | Logged, SURROUNDINGS] = key(
        "20 degC",
        "The cells and the board are at this temperature, which cannot carry a spread. Give a "
        "constant such as `-10 degC`, seasons such as "
        "`{mean: 9 degC, seasonal: 12 K, daily: 5 K}`, or a log such as `{file: site.csv}`.",
    )
    capacitor: Capacitor | None = key(
        None,
        "A capacitor lies across the cells, before any regulator, and buffers pulses of current.",
    )
    regulator: Regulator | None = key(
        None, "A voltage regulator stands between the cells and the device."
    )
