"""`device.image`: the user's whole firmware, which is traced to give the device's currents."""

from pathlib import Path
from typing import Annotated

from pydantic import model_validator

from cipherwatt.support import units
from cipherwatt.support.documents.fields import Text, key, quantity
from cipherwatt.support.documents.files import beside
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError

IMAGE_TIME_LIMIT = quantity(units.TIME, "1 ms", "30 d")
_FILES = ("elf", "platform", "script", "peer", "peer_script")


class WholeImage(Section):
    elf: Text = key(
        ..., "The image is this linked ELF file, as you flash it, such as build/zephyr/zephyr.elf."
    )
    time_limit: Annotated[float, IMAGE_TIME_LIMIT] | None = key(
        None,
        "The trace covers this much of the device's time. By default, it covers at least 10 min, "
        "and goes on until the CPU has computed for 1 s in all or until 3 d have passed.",
    )
    platform: Text | None = key(
        None, "This Renode platform file (.repl) replaces Renode's model of the chip."
    )
    script: Text | None = key(None, "This Renode script (.resc) gives the firmware its stimulus.")
    peer: Text | None = key(
        None, "The image in this second ELF file runs at the other end of the radio link."
    )
    peer_script: Text | None = key(
        None, "This Renode script (.resc) gives the peer its stimulus. It needs `peer`."
    )

    @model_validator(mode="after")
    def _has_a_peer_for_its_script(self) -> "WholeImage":
        if self.peer_script and not self.peer:
            raise BadValueError("there is no peer", "Name the peer's image too.", "peer_script")
        return self

    def files(self, document: Node) -> dict[str, Path]:
        """By key, each from the folder of the file that names it."""
        return {
            name: beside(text, document.locate(["device", "image", name])).absolute()
            for name in _FILES
            if (text := getattr(self, name))
        }
