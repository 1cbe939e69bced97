"""Says what a run took by default about the hardware, where that matters to the life."""

from collections.abc import Iterator

from cipherwatt.build.measured_device import measured_voltage_v
from cipherwatt.build.waking import WAKE_NAME, prices_its_own_wakes
from cipherwatt.catalogue.external_flash import usual_external_flash
from cipherwatt.catalogue.hardware import USUAL_DTIM
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.slots import slots_of
from cipherwatt.support import units

# A shorter wake is lost among the other uncertainties of a life.
_NOTABLE_WAKE_S = 0.01


def hardware_assumptions(scenario: LoadedScenario) -> list[str]:
    parts = (_cycles, _tx_power, _waking, _slots, _boots, _power_save, _converter, _peaks)
    return [line for part in parts for line in part(scenario)]


def _cycles(scenario: LoadedScenario) -> Iterator[str]:
    chip, settings = scenario.chip, scenario.settings
    if not (chip and chip.timing and chip.borrows_cycles):
        return
    named = any(load.cost for load in settings.loads.values())
    if named or settings.security.is_on or settings.rng or settings.ota:
        clock = units.rounded_text(chip.timing.clock, units.FREQUENCY)
        yield f"Cryptography in software takes the cycles of the {chip.cycles_of}, at {clock}."


def _tx_power(scenario: LoadedScenario) -> Iterator[str]:
    """Names a default that is the highest of several powers, where sending takes most charge."""
    settings, link = scenario.settings, scenario.settings.link
    if not (link and scenario.radio and link.idle_mode.polls):
        return
    radio = scenario.radio.entry
    if link.tx_power is not None or settings.device.tx_current or not radio.tx_levels:
        return
    if len(radio.tx_levels) > 1 and radio.tx_power == radio.tx_levels[-1].power:
        yield f"The radio sends at its highest power, {radio.tx_power:g} dBm (`link.tx_power`)."


def _waking(scenario: LoadedScenario) -> Iterator[str]:
    settings, rng = scenario.settings, scenario.settings.rng
    batches = any(each.batch > 1 for each in settings.traffic.values())
    waking = any(not (e.wakes is False or e.report) for e in settings.timed_loads.values())
    has_local_work = (
        (waking and scenario.has_board) or batches or (rng and (rng.reseed or rng.demand))
    )
    if prices_its_own_wakes(scenario):
        yield f"The entry `{WAKE_NAME}` takes the place of the board's wakes from sleep."
        return
    if not has_local_work or not scenario.cpu_sleeps or settings.device.cpu_wake_time:
        return
    wake = scenario.given_figure("cpu_wake_time")
    if wake is None:
        yield "The board gives no `cpu_wake_time`, so waking from sleep is taken to be free."
    elif wake.value >= _NOTABLE_WAKE_S:
        time = units.rounded_text(wake.value, units.TIME)
        yield f"Each wake from deep sleep takes {time} (`device.cpu_wake_time`)."


def _slots(scenario: LoadedScenario) -> Iterator[str]:
    slots = slots_of(scenario)
    if slots is None:
        return
    if slots.flash_bytes is None:
        yield "The board gives no `flash_size`, so two images are taken to fit its flash."
        return
    if not slots.second_is_external:
        return
    image, flash = (
        units.exact_text(size, units.SIZE) for size in (slots.image_bytes, slots.flash_bytes)
    )
    if slots.running_is_external:
        where = f"An image of {image} does not fit {flash} of flash, so both slots are"
    else:
        where = f"Two images of {image} do not fit {flash} of flash, so the second slot is"
    standby = "external_flash_standby_current"
    is_usual = scenario.given_figure(standby) == getattr(usual_external_flash(), standby)
    resting = ", which rests in deep power-down" if is_usual else ""
    yield f"{where} in external flash{resting}."


def _boots(scenario: LoadedScenario) -> Iterator[str]:
    ota, reboots = scenario.settings.ota, scenario.settings.device.reboots
    if ota and ota.check_at_boot and reboots and reboots.happens:
        yield "Each boot checks the image's hash and signature (`ota.check_at_boot`)."


def _power_save(scenario: LoadedScenario) -> Iterator[str]:
    link, device = scenario.settings.link, scenario.settings.device
    if link is None or not link.idle_mode.follows_beacons or link.dtim == USUAL_DTIM:
        return
    if device.power_save_current is None or device.beacon_current:
        return
    if scenario.given_figure("beacon_current"):
        yield (
            f"`device.power_save_current` is taken to hold at DTIM {USUAL_DTIM}, "
            f"and is scaled to DTIM {link.dtim}."
        )
    else:
        yield f"`device.power_save_current` is taken to hold at DTIM {link.dtim}."


def _converter(scenario: LoadedScenario) -> Iterator[str]:
    device, board = scenario.settings.device, scenario.board.entry
    has_own_currents = device.cpu_current or device.rx_current or device.tx_current
    stated = board.dc_dc_voltage
    if has_own_currents and stated and stated.value and not (device.dc_dc_voltage or board.fitted):
        supply = units.rounded_text(stated.value, units.VOLTAGE)
        yield (
            f"Your currents are taken to hold at {supply}, and to rise as the supply falls "
            "(`device.dc_dc_voltage`)."
        )
    if device.measured and scenario.dc_dc_voltage and scenario.settings.timed_loads:
        supply = units.rounded_text(measured_voltage_v(scenario), units.VOLTAGE)
        yield (
            f"The measured events hold at {supply} (`device.measured_voltage`), and their currents "
            "rise as the supply falls. Without a DC-DC converter, set `device.dc_dc_voltage: 0 V`."
        )


def _peaks(scenario: LoadedScenario) -> Iterator[str]:
    loads = scenario.settings.loads.items()
    names = [n for n, e in loads if (e.charge or e.energy) and not (e.duration or e.current)]
    if names and scenario.battery.entry.curve:
        yield f"No brown-out is checked for {', '.join(names)}. Give its `duration` or `current`."
