"""What the file of a capacitor holds."""

from typing import Annotated

from cipherwatt.catalogue.batteries import Rating
from cipherwatt.catalogue.by_temperature import CellTable
from cipherwatt.catalogue.figure import Current, Voltage, figure
from cipherwatt.model.parameter import Parameter
from cipherwatt.support import units
from cipherwatt.support.documents.catalogue import Entry
from cipherwatt.support.documents.fields import key, quantity
from cipherwatt.support.documents.section import Section

_Capacitance = Annotated[Parameter, figure(units.CAPACITANCE, "1 nF", "10000 F")]
_Resistance = Annotated[Parameter, figure(units.RESISTANCE, "0 ohm", "1e6 ohm")]


class CapacitorFigures(Section):
    """The figures that a capacitor's file and a scenario's `battery.capacitor` may both give."""

    capacitance: _Capacitance | None = key(
        None,
        "The capacitor has this capacitance at the battery's voltage, such as 47 uF. By default, "
        "`model` gives the figure. Without a model, this key is required.",
    )
    resistance: _Resistance | None = key(
        None,
        "The capacitor has this series resistance at 20 degC, such as 0.4 ohm. By default, "
        "`model` gives the figure, or else the capacitor has no resistance.",
    )
    leakage: Current | None = key(
        None,
        "The capacitor leaks this current at 20 degC, such as 1 uA. By default, `model` gives the "
        "figure, or else the capacitor does not leak.",
    )


class CapacitorPart(CapacitorFigures, Entry):
    by_temperature: CellTable | None = key(
        None, "Factors on its resistance, its capacitance (`capacity`) and its leakage."
    )
    empty_voltage: Voltage | None = key(None, "A hybrid capacitor has no charge left below this.")
    rated_voltage: Annotated[float, quantity(units.VOLTAGE, "0.1 V", "1000 V")] | None = key(
        None, "The most that it may be charged to."
    )
    pulse_current: Rating | None = key(None, "The most that it may give. A run beyond it warns.")
