"""The keys of LoRaWAN in a scenario and in a stack, and the limits of each region."""

import math
from dataclasses import replace
from typing import Annotated

from cipherwatt.links.types.lorawan.frames import JOIN_REQUEST_BYTES, JOIN_TRIES
from cipherwatt.links.types.lorawan.terms import DataRate, Terms, Window
from cipherwatt.model.link_profile import DutyCycle, LinkProfile, PayloadLimit
from cipherwatt.model.policies import RetryRule
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, key, quantity, size, whole
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError, quoted

_Factor = Annotated[int, whole(7, 12)]
_Bandwidth = Annotated[float, quantity(units.FREQUENCY, "125 kHz", "500 kHz")]
_Delay = Annotated[float, quantity(units.TIME, "1 s", "15 s")]
_Payload = Annotated[int, size("11 B", "242 B")]
_Power = Annotated[float, quantity(units.POWER_LEVEL, "0 dBm", "30 dBm")]
_Share = Annotated[float, quantity(units.RATIO, "0.01 %", "100 %")]
# The second window always follows the first by this much.
_BETWEEN_WINDOWS_S = 1.0
_UNUSED_KEYS = (
    "link.mac_attempts link.server_delay link.nat_timeout link.loss.layer device.wait_current"
)


class LorawanSettings(Section):
    region: Text = key(
        "eu868",
        "The device follows the rules of this region: `eu868` or `us915`. A stack file can define "
        "others.",
    )
    spreading_factor: _Factor = key(
        9,
        "Uplinks use this spreading factor, and each step up about doubles their airtime. Give "
        "the factor on which your network's ADR settles. `us915` allows at most 10.",
    )
    confirmed: Flag = key(
        False,
        "With `true`, the network acknowledges each uplink. `protocol.confirmable` does not apply "
        "to LoRaWAN.",
    )
    transmissions: Annotated[int, whole(1, 15)] = key(
        1,
        "The device sends each uplink this many times, or until a downlink answers it. This is "
        "LoRaWAN's NbTrans.",
    )


class Rate(Section):
    spreading_factor: _Factor = key(..., "Of the uplink, and of the first window.")
    up: _Payload = key(..., "The largest payload of an uplink.")
    down: _Payload = key(..., "The largest in the first window.")


class Region(Section):
    rates: tuple[Rate, ...] = key(..., "Those that uplinks may use.")
    uplink_bandwidth: _Bandwidth = key(..., "Of every uplink.")
    downlink_bandwidth: _Bandwidth = key(..., "Of both windows.")
    rx2_spreading_factor: _Factor = key(..., "Of the second window.")
    duty_cycle: _Share = key("100 %", "The most of all time for which a device may transmit.")
    dwell_time: Annotated[float, quantity(units.TIME, "1 ms", "1 min")] | None = key(
        None, "The longest uplink, which is the reason for the limits of `rates`."
    )
    tx_power: _Power = key(..., "The default of `link.tx_power`.")
    most_tx_power: _Power = key(..., "The most that the region allows.")


class LorawanNetwork(Section):
    receive_delay: _Delay = key(..., "From an uplink to its first window.")
    join_accept_delay: _Delay = key(..., "The same after a join request.")
    retransmit_timeout: _Delay = key(..., "From the second window to a confirmed uplink's repeat.")
    least_symbols: Annotated[int, whole(4, 255)] = key(..., "What it takes to find a preamble.")
    timing_error: Annotated[float, quantity(units.TIME, "0 s", "200 ms")] = key(
        ..., "A window is widened by this much on either side."
    )
    join_accept: Annotated[int, size("17 B", "33 B")] = key(..., "The whole frame.")
    first_join_duty_cycle: _Share = key(..., "The most that join requests may take at first.")
    last_join_duty_cycle: _Share = key(..., "The same once they have long gone unanswered.")
    regions: dict[str, Region] = key(..., "By name.")

    def window(self, delay_s: float, rate: DataRate) -> Window:
        """Gives a window of the length that Semtech's LoRaMac-node chooses."""
        symbols = 2 * self.least_symbols - 8 + math.ceil(2 * self.timing_error / rate.symbol_s)
        return Window(delay_s, rate, max(symbols, self.least_symbols) * rate.symbol_s)


def profile(chosen: LorawanSettings, network: LorawanNetwork, stack: LinkProfile) -> LinkProfile:
    name, factor = chosen.region.upper(), chosen.spreading_factor
    regions = {each.casefold(): region for each, region in network.regions.items()}
    if (region := regions.get(chosen.region.casefold())) is None:
        fix = f"Use one of: {', '.join(network.regions)}. A stack's file can add more."
        raise BadValueError(f"unknown region {quoted(chosen.region)}", fix, "region")
    rates = {each.spreading_factor: each for each in region.rates}
    dwell = region.dwell_time and units.exact_text(region.dwell_time, units.TIME)
    why = f", where an uplink may last {dwell} at most (the dwell time)" if dwell else ""
    if (rate := rates.get(factor)) is None:
        fix = f"Use one of: {', '.join(map(str, sorted(rates)))}."
        raise BadValueError(f"{name} has no SF{factor}{why}", fix, "spreading_factor")

    def windows(delay_s: float) -> tuple[Window, Window]:
        first = DataRate(factor, region.downlink_bandwidth)
        second = DataRate(region.rx2_spreading_factor, region.downlink_bandwidth)
        return network.window(delay_s, first), network.window(delay_s + _BETWEEN_WINDOWS_S, second)

    def limit(way: str, reason: str) -> PayloadLimit:
        sizes = {number: getattr(each, way) for number, each in rates.items()}
        fix = "Divide it among several `messages`"
        if larger := [f"SF{n} takes {most} B" for n, most in sizes.items() if most > sizes[factor]]:
            fix += f", or lower `link.lorawan.spreading_factor`: {', '.join(larger)}"
        return PayloadLimit(sizes[factor], reason, f"{fix}.")

    terms = Terms(
        DataRate(factor, region.uplink_bandwidth),
        windows(network.receive_delay),
        windows(network.join_accept_delay),
        chosen.confirmed,
        chosen.transmissions,
        network.retransmit_timeout,
        region.duty_cycle,
        rate.down,
        network.join_accept,
    )
    requests_s = JOIN_TRIES * terms.uplink.airtime_s(JOIN_REQUEST_BYTES, has_crc=True)
    kind = "confirmed" if chosen.confirmed else "unconfirmed"
    return replace(
        stack,
        own_terms=terms,
        tx_power_dbm=region.tx_power,
        most_tx_power_dbm=region.most_tx_power,
        largest_up=limit("up", f"an uplink holds at SF{factor} in {name}{why}"),
        largest_down=limit("down", f"a downlink holds at SF{factor} in {name}"),
        duty_cycle=DutyCycle(region.duty_cycle, name) if region.duty_cycle < 1 else None,
        join_back_off=RetryRule(
            0,
            requests_s / network.first_join_duty_cycle,
            2.0,
            requests_s / network.last_join_duty_cycle,
        ),
        assumptions=(
            f"Class A in {name}, always at SF{factor}, with {kind} uplinks. "
            "The network answers in the first window.",
        ),
        unused=(
            (_UNUSED_KEYS, "a LoRaWAN device"),
            ("protocol.confirmable", "LoRaWAN, which has `link.lorawan.confirmed` for that"),
        ),
    )
