"""Puts what was measured on a whole device in the place of what the link would predict."""

from collections.abc import Sequence
from dataclasses import replace

from cipherwatt.model.activity import Activity, Kind
from cipherwatt.model.cost import FREE
from cipherwatt.model.phase import Attempt, Case, Phase
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.power_consistency import mean_device_voltage_v
from cipherwatt.scenario.settings import Settings

_IDLE_LINK_KINDS = (Kind.POLL, Kind.STACK_UPKEEP)


def converter_gain(scenario: LoadedScenario) -> float | None:
    """Gives the factor that restates measured currents at the supply of the chip's own figures.

    If the chip has a DC-DC converter, its measured currents rise as the cell drains, just as its
    predicted ones do.
    """
    stated = scenario.dc_dc_voltage
    if not (scenario.settings.device.measured and stated):
        return None
    return measured_voltage_v(scenario) / stated.value


def measured_voltage_v(scenario: LoadedScenario) -> float:
    """Gives the supply at which a measured device's loads hold."""
    return scenario.settings.device.measured_voltage or mean_device_voltage_v(scenario)


def with_measurements(settings: Settings, activities: Sequence[Activity]) -> tuple[Activity, ...]:
    """Makes one activity of each report and its load, and drops what the measurement holds."""
    reports, is_measured = settings.measured_reports, settings.device.holds_idle_link
    loads = {e.name: e for e in activities if e.kind is Kind.LOAD and e.name in reports}
    # A plain MQTT client connects within its report, and its pings are no policy's choice.
    connects = reports and settings.connects_anew and not settings.security.is_on
    pings = is_measured and not settings.protocol.is_coap
    kept = []
    for each in activities:
        if each.name in loads:
            if each.kind is Kind.MESSAGE:
                kept.append(_measured_report(each, loads[each.name]))
        elif each.kind is Kind.HANDSHAKE and connects:
            kept.append(_paid_already(each))
        elif each.kind is Kind.KEEPALIVE and pings:
            kept.append(replace(_paid_already(each), wake=FREE, wake_joins=False))
        elif not (is_measured and each.kind in _IDLE_LINK_KINDS):
            kept.append(each)
    return tuple(kept)


def _paid_already(predicted: Activity) -> Activity:
    """Its exchange is in the measurement, and adds only its chance to fail."""
    chances = {True: 1 - predicted.failure, False: predicted.failure}
    cases = (Case(p, succeeds, 0.0, lambda: FREE) for succeeds, p in chances.items() if p)
    return replace(predicted, phases=(Phase(Attempt(tuple(cases), FREE)),))


def _measured_report(predicted: Activity, load: Activity) -> Activity:
    return replace(
        _paid_already(predicted),
        wake=load.expected,
        wake_joins=False,
        wake_is_measured=True,
        trigger=load.trigger,
    )
