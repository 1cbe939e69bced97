"""`link.cooja`: the log or the simulation that gives each node's radio time."""

from pathlib import Path
from typing import Annotated

from pydantic import model_validator

from cipherwatt.scenario.activity_settings import Traffic
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, choice, key, quantity
from cipherwatt.support.documents.files import beside
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError

DEFAULT_TIME_LIMIT = "20 min"
TIME_LIMIT = quantity(units.TIME, "1 s", "1 y")


class LogReading(Section):
    """Also the options of `cooja energy`."""

    pattern: Text | None = key(
        None,
        "This pattern reads Energest lines in a format of your own, such as "
        "`E {cpu} {lpm} {tx} {rx}`. By default, the log must have one of the formats that "
        "cipherwatt recognises.",
    )
    counters: Annotated[str, choice("auto", "totals", "deltas")] = key(
        "auto",
        "The numbers that `pattern` reads are either `totals` since the start, or `deltas` for "
        "one period. With `auto`, cipherwatt decides from the whole log.",
    )
    tick_rate: Annotated[float, quantity(units.FREQUENCY, "1 Hz", "1000 MHz")] | None = key(
        None,
        "The log's counters tick at this rate, such as `32768 Hz`. By default, cipherwatt works "
        "the rate out from the log.",
    )
    steady_from: Annotated[float, quantity(units.TIME, "0 s", "100 y")] | None = key(
        None,
        "The nodes have joined the network by this time, and the steady state begins. By default, "
        "joining ends where each node's duty cycle settles.",
    )

    @model_validator(mode="after")
    def _counts_a_pattern(self) -> "LogReading":
        if self.counters != "auto" and self.pattern is None:
            raise BadValueError("it describes a pattern", "Add one, or remove it.", "counters")
        return self


class RecordedTraffic(Traffic):
    confirmable: Flag | None = key(
        None,
        "With `true`, the recorded messages are confirmable. By default, they follow "
        "`protocol.confirmable`.",
    )


class CoojaLink(LogReading):
    log: Text | None = key(
        None,
        "This file is the log of a Cooja run of the scenario's network and loss, without security.",
    )
    simulation: Text | None = key(
        None,
        "This Cooja simulation (.csc) has your mote types. Without `log`, cipherwatt exports the "
        "network into a copy of the simulation, and runs that with the scenario's `seed`.",
    )
    time_limit: Annotated[float, TIME_LIMIT] = key(
        DEFAULT_TIME_LIMIT, "The run of `simulation` covers this much simulated time."
    )
    mac: Annotated[str, choice("auto", "csma", "tsch", "orchestra")] = key(
        "auto",
        "The motes use this MAC. `tsch` is TSCH with the minimal schedule, and `orchestra` is "
        "TSCH with Orchestra. `auto` chooses `csma` or `tsch` from the log, which cannot show "
        "Orchestra.",
    )
    slotframe: Annotated[float, quantity(units.TIME, "10 ms", "60 s")] | None = key(
        None,
        "Under TSCH, the cells of one hop are this far apart. By default, they are 70 ms apart, "
        "or 170 ms under Orchestra.",
    )
    senders: tuple[Text, ...] | None = key(
        None,
        "Only these nodes have traffic, sessions and updates, and the other nodes only forward. "
        "By default, all nodes send.",
    )
    recorded: dict[str, RecordedTraffic] | None = key(
        None,
        "Each sender's firmware already sends this traffic in the Cooja run. It is taken out of "
        "the log before the scenario's `traffic` is added, so that nothing counts twice. Entries "
        "have the form of `traffic`, and `{}` means that nothing is sent. By default, the "
        "recorded traffic is the scenario's `traffic`.",
    )

    @model_validator(mode="after")
    def _has_a_source(self) -> "CoojaLink":
        if self.log is None and self.simulation is None:
            raise BadValueError("missing", "Add a recorded `log`, or a `simulation` to run.", "log")
        return self

    def files(self, document: Node) -> dict[str, Path]:
        """By key, each from the folder of the file that names it."""
        return {
            name: beside(text, document.locate(["link", "cooja", name])).absolute()
            for name in ("log", "simulation")
            if (text := getattr(self, name))
        }
