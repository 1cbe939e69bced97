"""The `cosim` section."""

from pathlib import Path
from typing import Annotated

from cipherwatt.scenario.link_settings import DatagramNumbers
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, key, one_or_more, quantity
from cipherwatt.support.documents.files import as_written
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node

_MOMENT = quantity(units.TIME, "0 s", "1 y")
Moment = Annotated[float, _MOMENT]
Length = Annotated[float, quantity(units.TIME, "1 ms", "1 y")]


class Outage(Section):
    at: Moment = key(..., "The outage starts at this time after power-up, such as 1 h.")
    duration: Length = key(..., "The outage lasts this long, such as 5 min.")


class Faults(Section):
    drop: DatagramNumbers = key(
        [],
        "The datagrams with these numbers are lost, such as `[3, 4]`. Datagrams are numbered from "
        "1, counting both directions.",
    )
    outage: Outage | None = key(None, "The server cannot be reached during this one outage.")
    address_change: Annotated[tuple[float, ...], one_or_more(_MOMENT)] = key(
        [], "From each of these times on, the server sees the device at another address."
    )
    stuck_rng: Moment | None = key(
        None,
        "From this time on, the entropy source gives only ones, and so does the chip's own RNG.",
    )
    corrupt_image: Flag = key(
        False, "With `true`, one bit of each update is flipped after the update was signed."
    )


class Cosim(Section):
    duration: Length = key(
        "1 d",
        "The co-simulation covers this much simulated time. An operation that is under way at the "
        "end has another hour to finish.",
    )
    firmware: Text | None = key(
        None,
        "The co-simulation runs your firmware from this ELF file. By default, it runs "
        "cipherwatt's reference firmware.",
    )
    watchdog: Annotated[float, quantity(units.TIME, "1 ms", "1 h")] = key(
        "10 s", "Firmware that computes for longer than this without waiting counts as hung."
    )
    faults: Faults = key({}, "These keys inject faults into the co-simulation.")

    def elf(self, document: Node) -> Path | None:
        """No study reads it, so none needs it to be there."""
        place = document.locate(["cosim", "firmware"])
        return as_written(self.firmware, place).absolute() if self.firmware else None
