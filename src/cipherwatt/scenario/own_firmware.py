"""`device.firmware`: the user's ELF, whose functions price operations and loads."""

from pathlib import Path
from typing import Annotated

from cipherwatt.support import units
from cipherwatt.support.documents.fields import Text, key, quantity
from cipherwatt.support.documents.files import beside
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node

DEFAULT_TIME_LIMIT = "10 s"
TIME_LIMIT = quantity(units.TIME, "1 us", "1 d")
_FILES = ("elf", "platform", "script")


class OwnFirmware(Section):
    elf: Text = key(..., "The firmware is in this linked ELF file, such as build/app.elf.")
    functions: dict[str, Text] = key(
        ...,
        "Each entry names an operation or a load, and the function that does it, as in "
        "`{sensor: read_sensor}`.",
    )
    until: Text | None = key(
        None,
        "The emulation stops when the firmware reaches this symbol. By default, it runs until the "
        "firmware ends or reaches `time_limit`.",
    )
    time_limit: Annotated[float, TIME_LIMIT] = key(
        DEFAULT_TIME_LIMIT, "The emulation stops after this much of the device's time."
    )
    platform: Text | None = key(
        None, "This Renode platform file (.repl) replaces Renode's model of the chip."
    )
    script: Text | None = key(None, "This Renode script (.resc) gives the firmware its stimulus.")

    def function_for(self, operation: str) -> str | None:
        names = {name.casefold(): function for name, function in self.functions.items()}
        return names.get(operation.casefold())

    def files(self, document: Node) -> dict[str, Path]:
        """By key, each from the folder of the file that names it."""
        return {
            name: beside(text, document.locate(["device", "firmware", name])).absolute()
            for name in _FILES
            if (text := getattr(self, name))
        }
