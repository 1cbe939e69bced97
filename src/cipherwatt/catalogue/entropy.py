"""What the file of an entropy source holds."""

from typing import Annotated

from pydantic import field_validator

from cipherwatt.catalogue.costs import measurement_named
from cipherwatt.catalogue.figure import Current, Duration, Voltage, figure
from cipherwatt.model.parameter import Parameter
from cipherwatt.support import units
from cipherwatt.support.documents.catalogue import Entry
from cipherwatt.support.documents.fields import Flag, Text, key, size
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError, quoted

_Share = Annotated[Parameter, figure(units.RATIO, "0.1 %", "100 %")]


class SourceFigures(Section):
    """The CPU polls the source, so the board's CPU current is added for each of these times."""

    call_time: Duration | None = key(
        None,
        "Each call to the entropy source takes this fixed time, beside the time for its bytes. By "
        "default, the source's file gives the figure.",
    )
    byte_time: Duration | None = key(
        None,
        "Each byte adds this time to a call to the entropy source. By default, the source's file "
        "gives the figure.",
    )
    current: Current | None = key(
        None,
        "The entropy source draws this current while it starts and while it is read, on top of "
        "the CPU's current. By default, the source's file gives the figure.",
    )
    start_time: Duration | None = key(
        None,
        "The entropy source takes this long from being switched on until it can be read. By "
        "default, the source's file gives the figure.",
    )
    idle_current: Current | None = key(
        None,
        "The entropy source draws this current all the time, unless it is power-gated. By "
        "default, the source's file gives the figure.",
    )
    entropy_per_bit: _Share | None = key(
        None,
        "This share of the source's output is entropy, so a lower share makes each seed read more "
        "bytes. By default, the source's file gives the figure, or else it is 100 %.",
    )
    sample_interval: Duration | None = key(
        None,
        "A source that gathers entropy by itself while the CPU sleeps, as from interrupts, gains "
        "one byte in this time. By default, the source's file gives the figure.",
    )


class SourceOnBoard(SourceFigures):
    block: Annotated[int, size("1 B", "1 KiB")] | None = key(None, "It gives whole blocks.")
    measured: Text | None = key(None, "A row of `cipherwatt list costs` that reads the source.")
    board_rng: Flag = key(False, "Figures that are left out are the board's `trng_` figures.")
    uses_receiver: Flag = key(False, "Its current is that of the radio's receiver.")

    @field_validator("measured")
    @classmethod
    def _is_a_timed_row(cls, name: str | None) -> str | None:
        if name and not ((found := measurement_named(name)) and found.duration):
            fix = "Name one from `cipherwatt list costs`, such as zimmerli/nrf52840/se050/32."
            raise BadValueError(f"{quoted(name)} is not a measurement with a time", fix)
        return name


class EntropySource(SourceOnBoard, Entry):
    only_at_power_up: Flag = key(False, "It gives entropy only after a power cycle.")
    cutoff_voltage: Voltage | None = key(None, "Its own, if it is above the board's.")
    only_on: dict[str, SourceOnBoard] = key(
        {}, "The chips or radios that have it, with their figures."
    )

    def fitted_to(self, *parts: str) -> SourceOnBoard | None:
        """Gives the source with the figures for the first of these chips or radios that has it."""
        if not self.only_on:
            return self
        known = {name.casefold(): each for name, each in self.only_on.items()}
        own = next((known[part] for part in parts if part in known), None)
        if own is None:
            return None
        return self.model_copy(update={name: getattr(own, name) for name in own.model_fields_set})
