"""The `device` and `rng` sections."""

from typing import Annotated

from cipherwatt.catalogue.figure import Duration
from cipherwatt.catalogue.hardware import BoardFigures, RadioFigures
from cipherwatt.firmware.generator_kinds import (
    CTR_DRBG,
    GENERAL,
    MBEDTLS_GENERATORS,
    MBEDTLS_READ_BYTES,
    SECURE,
    names_of,
)
from cipherwatt.scenario.entropy_settings import SourceChoice
from cipherwatt.scenario.own_firmware import OwnFirmware
from cipherwatt.scenario.recurring import Disturbance
from cipherwatt.scenario.reseed_settings import Demand, Reseed
from cipherwatt.scenario.whole_image import WholeImage
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, choice, key, quantity, size
from cipherwatt.support.documents.section import Section

NO_BOARD = "none"


class DeviceChoice(Section):
    board: Text = key(
        NO_BOARD,
        "The device is built on this board: a name from `cipherwatt list boards`, or the path of "
        "a board file. A scenario that has only loads needs no board.",
    )
    radio: Text | None = key(
        None,
        "This radio replaces the board's own: a name from `cipherwatt list radios`, or the path "
        "of a radio file. By default, the device has the board's radio.",
    )
    engine: Annotated[str, choice("auto", "renode", "table")] = key(
        "auto",
        "This engine supplies the CPU cycles of the cryptography. `renode` runs the firmware in "
        "the Renode emulator, and `table` looks the cycles up in a table of Renode's results that "
        "comes with cipherwatt. `auto` uses Renode if it is set up, and otherwise the table.",
    )
    costs: Annotated[str, choice("auto", "measured", "emulated")] = key(
        "auto",
        "The costs of the cryptography are either `measured` on a real chip or `emulated`. `auto` "
        "prefers a measurement of cipherwatt's own firmware, then emulation if Renode can time "
        "the chip, and then any other measurement on the chip.",
    )


class Reboots(Disturbance):
    duration: Duration | None = key(
        None,
        "The CPU takes this long to start. Seeding the generator and checking the firmware image "
        "come on top. By default, starting takes the board's wake-up time plus 5 ms.",
    )


class DeviceSettings(RadioFigures, BoardFigures, DeviceChoice):
    firmware: OwnFirmware | None = key(
        None,
        "Functions of your own firmware give the costs of operations and loads. Renode runs the "
        "ELF file once, and the mean call of each function counts. A function can stand for a "
        "load, an entry of `traffic`, `handshake`, `rekey`, `reseed`, `rng_demand` or `ota`.",
    )
    image: WholeImage | None = key(
        None,
        "Your whole firmware image stands for the device. Renode runs the image, and its trace "
        "gives everything that the chip does. Add the parts outside the chip as loads.",
    )
    accelerator: Text | None = key(
        None,
        "This cryptographic accelerator takes over from software the operations that it supports. "
        "Give a name from `cipherwatt list accelerators`, the path of an accelerator file, or "
        "`none`. By default, the device has no accelerator.",
    )
    reboots: Reboots | None = key(
        None,
        "The device reboots, periodically or at random times. Each reboot ends the security "
        "session and seeds the generator again.",
    )
    measured: Flag | None = key(
        None,
        "With `true`, the sleep current and the loads are measurements of the whole device. They "
        "already include the polls, listening and beacons of the idle link, so cipherwatt does "
        "not add those. You must then give `sleep_current`. By default, this key is `false`.",
    )
    measured_voltage: Annotated[float, quantity(units.VOLTAGE, "0.1 V", "100 V")] | None = key(
        None,
        "The loads of a `measured` device were recorded at this supply voltage. It matters if the "
        "board has a DC-DC converter, which draws more current at a lower voltage. By default, "
        "they are taken to hold at the battery's mean voltage.",
    )

    @property
    def own_code(self) -> dict[str, OwnFirmware | WholeImage]:
        """Gives the sections that name the user's ELF files, by key."""
        sections = {"firmware": self.firmware, "image": self.image}
        return {name: each for name, each in sections.items() if each}

    @property
    def holds_idle_link(self) -> bool:
        """Tells whether a measurement or a traced image holds the polls and the listening."""
        return bool(self.measured or self.image)


class Rng(SourceChoice):
    generator: Annotated[str, choice(*names_of(SECURE, GENERAL), "none")] = key(
        CTR_DRBG,
        "This generator makes the device's random bytes. With `none`, each request reads the "
        "entropy source directly. A scenario that has handshakes needs a secure generator, so a "
        "general-purpose one such as `xorshift32` is refused there.",
    )
    reseed: Reseed | None = key(
        None,
        "The generator is reseeded at whichever of these limits is reached first. Give at least "
        "one of `every`, `requests`, `bytes` and `preset`. Without `reseed`, the generator is "
        "seeded only at boot.",
    )
    read_size: Annotated[int, size("1 B", "1 KiB")] | None = key(
        None,
        "Each seeding reads at least this much from the entropy source, however little entropy it "
        "needs. By default, `ctr-drbg` and `hmac-drbg` read at least 128 B, as they do in Mbed "
        "TLS, and other generators read only what they need.",
    )
    demand: Demand | None = key(
        None,
        "The application draws random bytes of its own on this schedule. The result lists these "
        "requests as the operation `rng_demand`.",
    )
    tokens: Flag | None = key(
        None,
        "With `true`, each CoAP request draws its token from the generator. By default, this key "
        "is `true` if requests can trigger a reseed or if `generator` is `none`, and otherwise "
        "`false`.",
    )

    @property
    def least_read_bytes(self) -> int:
        """The least that a seed reads from the source, however little entropy it needs."""
        if self.read_size is not None:
            return self.read_size
        return MBEDTLS_READ_BYTES if self.generator in MBEDTLS_GENERATORS else 0

    @property
    def draws_tokens(self) -> bool:
        follows = self.generator == "none" or bool(self.reseed and self.reseed.follows_requests)
        return follows if self.tokens is None else self.tokens
