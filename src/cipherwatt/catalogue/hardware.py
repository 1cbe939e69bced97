"""What a board and a radio file hold."""

from typing import Annotated, Any

from pydantic import field_validator, model_validator

from cipherwatt.catalogue.by_temperature import SleepCurrent, SleepTable
from cipherwatt.catalogue.figure import Current, Duration, Voltage, figure
from cipherwatt.catalogue.fitted import Fitted
from cipherwatt.links.link_type import (
    link_types,
)
from cipherwatt.model.parameter import Parameter
from cipherwatt.support import units
from cipherwatt.support.documents.catalogue import Entry
from cipherwatt.support.documents.fields import Flag, Text, choice, key, quantity, size
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

LINK_TYPE = choice(*link_types())
INSTALL = choice("overwrite", "swap", "switch")
USUAL_DTIM = 3
"""A power-save current is stated at this DTIM."""

TxPower = Annotated[float, quantity(units.POWER_LEVEL, "-60 dBm", "40 dBm")]
Sensitivity = Annotated[Parameter, figure(units.POWER_LEVEL, "-150 dBm", "0 dBm")]


class ExternalFlashFigures(Section):
    """These apply to a slot for updates that does not fit the chip's own flash."""

    external_flash_erase_time: Duration | None = key(
        None,
        "Erasing 4 KiB of external flash takes this long. By default, the board gives the figure, "
        "or else it is that of a Macronix MX25R6435F.",
    )
    external_flash_write_time: Duration | None = key(
        None,
        "Writing 4 KiB of external flash takes this long. By default, the board gives the figure, "
        "or else it is that of a Macronix MX25R6435F.",
    )
    external_flash_read_time: Duration | None = key(
        None,
        "Reading 4 KiB of external flash takes this long. By default, the board gives the figure, "
        "or else it is that of a Macronix MX25R6435F.",
    )
    external_flash_current: Current | None = key(
        None,
        "The external flash draws this current while it is in use, on top of the CPU's current. "
        "By default, the board gives the figure, or else it is that of a Macronix MX25R6435F.",
    )
    external_flash_standby_current: Current | None = key(
        None,
        "The external flash draws this current all the time, if updates need that flash. By "
        "default, the board gives the figure, or else it is that of a Macronix MX25R6435F in deep "
        "power-down.",
    )


class _ChipFigures(Section):
    """Every current but those of sleep and light sleep is drawn on top of the sleep current."""

    sleep_current: SleepCurrent | None = key(
        None,
        "The device draws this current all the time, and every other current comes on top of it. "
        "The figure holds at 20 degC unless it names another temperature, as in "
        "`{value: 5.2 uA, temperature: 25 degC}`. By default, the board gives the figure.",
    )
    sleep_by_temperature: SleepTable | None = key(
        None,
        "This table scales the sleep current with the temperature. By default, the board gives "
        "the table.",
    )
    light_sleep_current: Current | None = key(
        None,
        "The device draws this current in all during light sleep, which is the time that Energest "
        "counts as LPM in a Cooja log. By default, the board gives the figure.",
    )
    cutoff_voltage: Voltage | None = key(
        None,
        "The device browns out when its supply falls below this voltage. By default, the cut-off "
        "is the highest among those of the board, its radio, its entropy source and its "
        "accelerator. With no board, it is 1.8 V, or 60 % of a supply below 3 V.",
    )
    dc_dc_voltage: Voltage | None = key(
        None,
        "A chip that runs on its own DC-DC converter draws its stated currents at this supply "
        "voltage, and more as the supply falls. `0 V` keeps the currents constant. By default, "
        "the board gives the figure.",
    )
    cpu_current: Current | None = key(
        None,
        "The CPU draws this current while it computes or waits for entropy, with the radio off. "
        "By default, the board gives the figure.",
    )
    cpu_wake_time: Duration | None = key(
        None,
        "The CPU takes this long to wake up and to go back to sleep. Work that does not use the "
        "radio pays for this wake-up. By default, the board gives the figure.",
    )
    cpu_wake_current: Current | None = key(
        None,
        "The CPU draws this current during `cpu_wake_time`. By default, the board gives the "
        "figure, or else it is `cpu_current`.",
    )
    trng_byte_time: Duration | None = key(
        None,
        "The chip's hardware RNG takes this long to produce one byte. By default, the board gives "
        "the figure.",
    )
    trng_start_time: Duration | None = key(
        None,
        "The hardware RNG takes this long to start for a reseed, before its first byte. By "
        "default, the board gives the figure, or else starting takes no time.",
    )
    trng_current: Current | None = key(
        None,
        "The hardware RNG draws this current on top of the CPU's. By default, the board gives the "
        "figure, or else the RNG adds no current.",
    )
    flash_erase_time: Duration | None = key(
        None,
        "Erasing 4 KiB of the board's own flash takes this long. By default, the board gives the "
        "figure.",
    )
    flash_write_time: Duration | None = key(
        None,
        "Writing 4 KiB of the board's own flash takes this long. By default, the board gives the "
        "figure.",
    )
    flash_current: Current | None = key(
        None,
        "The device draws this current while it erases or writes its own flash. By default, the "
        "board gives the figure.",
    )
    flash_size: Annotated[int, size("1 KiB", "1024 MiB")] | None = key(
        None,
        "The flash that holds the firmware has this size. An update slot that does not fit there "
        "is placed in external flash. By default, the board gives the size, or else its emulated "
        "chip does.",
    )


class BoardFigures(ExternalFlashFigures, _ChipFigures):
    """The figures that a board's file and a scenario's `device` may both give."""


class RadioFigures(Section):
    tx_current: Current | None = key(
        None,
        "The radio draws this current while it transmits. By default, the radio's file gives the "
        "figure for the power in `link.tx_power`.",
    )
    rx_current: Current | None = key(
        None,
        "The radio draws this current while it receives, and while its MAC listens for a free "
        "channel. By default, the radio's file gives the figure.",
    )
    wait_current: Current | None = key(
        None,
        "The radio draws this current while the device waits for a reply. By default, the radio's "
        "file gives the figure, or else it is `rx_current`.",
    )
    wake_time: Duration | None = key(
        None,
        "Starting and stopping the radio takes this long, once in each operation. By default, the "
        "radio's file gives the figure, and the stack may add to it.",
    )
    wake_current: Current | None = key(
        None,
        "The radio draws this current during `wake_time`. By default, the radio's file gives the "
        "figure.",
    )
    off_current: Current | None = key(
        None,
        "An external radio module draws this current while it is off. By default, the radio's "
        "file gives the figure, or else the module draws nothing.",
    )
    shared_current: Current | None = key(
        None,
        "This part of `rx_current` is in `cpu_current` too, as the chip's regulator and clocks "
        "are. It is counted only once when the CPU works while the radio listens. By default, the "
        "radio's file gives the figure, or else nothing is shared.",
    )
    power_save_current: Current | None = key(
        None,
        "On WiFi with `link.idle: power-save`, staying associated draws this mean current at DTIM "
        "3. By default, the radio's file gives the figure.",
    )
    modem_sleep_current: Current | None = key(
        None,
        "This current takes the place of `power_save_current` on a WiFi stack without light "
        "sleep, such as `esp-idf`, where the CPU stays awake. By default, the radio's file gives "
        "the figure.",
    )
    beacon_current: Current | None = key(
        None,
        "Listening for WiFi beacons takes this part of `power_save_current`, and `link.dtim` "
        "scales only this part. By default, the radio's file gives the figure.",
    )
    join_time: Duration | None = key(
        None,
        "Booting and joining a WiFi network takes this long. By default, the radio's file gives "
        "the figure, or else the stack gives the steps of a join.",
    )
    join_current: Current | None = key(
        None,
        "The device draws this current while it joins a WiFi network. By default, the radio's "
        "file gives the figure.",
    )


class BoardOnLink(Section):
    """What differs on one type of link, for a board with several radios."""

    radio: Text = key(..., "The board's radio of that type.")
    sleep_current: SleepCurrent | None = key(None, "In the deepest sleep that this link allows.")
    cpu_wake_time: Duration | None = key(None, "To wake from that sleep, and to go back to it.")
    cpu_wake_current: Current | None = key(None, "During that time.")


class Board(BoardFigures, Entry):
    chip: Text | None = key(None, "The chip whose cryptography costs apply: a name, or a file.")
    radio: Text | None = key(None, "A name from `cipherwatt list radios`, or a file.")
    by_link: dict[str, BoardOnLink] = key({}, "Its other radios, by the type of the link.")
    trng_uses_receiver: Flag = key(False, "The RNG's current is that of the chip's own receiver.")
    install: Annotated[str, INSTALL] = key("overwrite", "The default of `ota.install`.")
    fitted: Fitted | None = key(None, "What `cipherwatt calibrate` found.")

    @model_validator(mode="before")
    @classmethod
    def _holds_no_radio_figure(cls, value: Any) -> Any:
        for name in value if isinstance(value, dict) else ():
            if name.casefold() in RadioFigures.model_fields:
                fix = "Put it in the radio's file, or under `device` in the scenario."
                raise BadValueError("this figure belongs to a radio", fix, name)
        return value

    @field_validator("by_link")
    @classmethod
    def _names_links(cls, given: dict[str, BoardOnLink]) -> dict[str, BoardOnLink]:
        return {LINK_TYPE.read(name): each for name, each in given.items()}


class TxLevel(Section):
    power: TxPower = key(..., "A setting of the transmitter.")
    current: Current = key(..., "While transmitting at it.")


class Radio(RadioFigures, Entry):
    type: Annotated[str, LINK_TYPE] = key(..., f"One of: {', '.join(link_types())}.")
    cutoff_voltage: Voltage | None = key(None, "A module's own, if it is above the board's.")
    tx_power: TxPower | None = key(None, "The level at which the tx current holds.")
    tx_levels: tuple[TxLevel, ...] | None = key(None, "A list, from the least power upward.")
    sensitivity: Sensitivity | None = key(None, "The weakest signal heard; WiFi's at 54 Mbit/s.")

    @field_validator("tx_levels")
    @classmethod
    def _rises(cls, levels: tuple[TxLevel, ...] | None) -> tuple[TxLevel, ...] | None:
        powers = [level.power for level in levels or ()]
        if powers != sorted(set(powers)):
            raise BadValueError("out of order", "Give each power once, from the least upward.")
        return levels
