"""LTE-M and NB-IoT. They work alike, and differ in the figures of their stacks' files."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from cipherwatt.links.link_type import LinkType, OwnSection
from cipherwatt.model.grants import Direction, Grants, Step
from cipherwatt.model.link_profile import (
    JOIN,
    WAKE,
    IdleMode,
    Lingering,
    LinkProfile,
    Periodic,
    RadioStep,
)
from cipherwatt.model.outcomes import RadioState
from cipherwatt.model.parameter import Parameter
from cipherwatt.support import units
from cipherwatt.support.documents.fields import (
    Flag,
    Text,
    key,
    one_or_more,
    period,
    quantity,
    size,
    whole,
)
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError, quoted

_PSM = IdleMode("psm", joins_at_boot=True, sleeps_unaware=True, closes_connections=True)
_EDRX = IdleMode("edrx", joins_at_boot=True, sleeps_unaware=True, is_paged=True)
_OFF = IdleMode("off", joins_at_wake=True, closes_connections=True)

_IPV4_AND_UDP_BYTES = 20 + 8
_SUBFRAME_S = 1e-3
# 3GPP TS 36.101, 6.2.2: power class 3.
_MAX_TX_POWER_DBM = 23.0
# The longest cycle of connected eDRX in Release 13.
_LONGEST_DRX_S = 10.24
_FOR_EVER_S = 100 * 366 * units.DAY_S
_STATE_NAMES = {RadioState.WAKE: "wake", RadioState.TX: "tx"}

_Time = Annotated[float, quantity(units.TIME, "0 s", "60 s")]
_Airtime = Annotated[float, quantity(units.TIME, "0.1 ms", "60 s")]
_CYCLE = quantity(units.TIME, "10 ms", "3 h")
_Bytes = Annotated[int, size("1 B", "2 KiB")]
_Count = Annotated[int, whole(1, 2048)]
_Current = Annotated[float, quantity(units.CURRENT, "0 A", "10 mA")]


class CellularSettings(Section):
    coverage: Text = key(
        "normal",
        "The device has this level of coverage, which sets its repetitions and its transmit "
        "power. The levels are `good`, `normal`, `weak` and `extended`, and on NB-IoT also "
        "`extreme`. A stack file can define others.",
    )
    release_assistance: Flag = key(
        False,
        "With `true`, the device tells the network when it has finished, and the network releases "
        "the connection early. Not every real network honours this request.",
    )
    connected_time: Annotated[float, quantity(units.TIME, "1 s", "10 min")] = key(
        "10 s",
        "The network keeps the connection for this long after the last packet. This is the "
        "network's inactivity timer.",
    )
    drx: Annotated[float, period("10 ms")] | None = key(
        None,
        "During `connected_time`, the modem listens once in each DRX cycle of this length, which "
        "can be at most 10.24 s. With `never`, the receiver stays on. By default, the stack gives "
        "the cycle: 320 ms on `lte-m`, and 2.048 s on `nb-iot`.",
    )
    # 3GPP TS 24.008, 10.5.7.4 and 10.5.7.4a: 31 units of 6 min, and 31 of 320 h.
    active_time: Annotated[float, quantity(units.TIME, "0 s", "186 min")] = key(
        "0 s",
        "The modem listens for paging for this long before it enters power saving mode (PSM). "
        "This is the timer T3324.",
    )
    tau: Annotated[float, quantity(units.TIME, "1 min", "9920 h")] = key(
        "1 d",
        "After a silence of this length, the device makes a tracking-area update, which the "
        "result lists as the operation `tau`. This is the timer T3412.",
    )
    edrx: Annotated[float, _CYCLE] = key(
        "81.92 s",
        "With `link.idle: edrx`, the network pages the device with this period. The period must "
        "be an eDRX cycle of 3GPP TS 24.008, or the network's plain paging cycle.",
    )


class Coverage(Section):
    tx_power: Annotated[float, quantity(units.POWER_LEVEL, "-40 dBm", "23 dBm")] = key(
        ..., "What the network's power control sets."
    )
    uplink_unit: _Airtime = key(..., "One resource unit, which is longer on fewer subcarriers.")
    uplink_repetitions: _Count = key(1, "Of all that the device sends.")
    downlink_repetitions: _Count = key(1, "Of all that it receives.")
    acquisition: _Airtime = key(..., "To find the cell's timing and read its system information.")
    paging: _Airtime | None = key(
        None, "In place of the network's, as a weak signal is slow to find."
    )


class Blocks(Section):
    block: _Bytes = key(..., "The largest transport block.")
    units: _Count = key(..., "The resource units or subframes that it takes.")
    access: _Time = key(..., "The wait until the network schedules a packet.")
    grant: _Time = key(..., "The listening for each block's grant.")
    pause: _Time = key(..., "The scheduling delays of each block, with the receiver off.")
    signal: _Time = key(..., "Up: the request for the air. Down: the ACK of each block.")


class Signalling(Section):
    up: tuple[_Bytes, ...] = key((), "The messages that the device sends.")
    down: tuple[_Bytes, ...] = key((), "Those that it receives.")
    core_round_trips: Annotated[int, whole(0, 100)] = key(0, "Waits for the core network.")


class CellularNetwork(Section):
    spread: Annotated[float, quantity(units.RATIO, "0 %", "50 %")] = key(
        ..., "Of each procedure's times, from one network to another."
    )
    uplink: Blocks = key(..., "How packets go up.")
    downlink: Blocks = key(..., "How packets come down.")
    header: _Bytes = key(..., "What the layers below IP add to a packet.")
    coverage: dict[str, Coverage] = key(..., "The levels, by name.")
    core_round_trip: _Time = key(..., "The device listens this long for the core's answer.")
    connect: Signalling = key(..., "To set a connection up, and to release it.")
    attach: Signalling = key(..., "What joining the network adds to that.")
    tracking_area_update: Signalling = key(..., "What that adds to a connection.")
    inactivity: _Airtime = key(..., "The receiver stays on for this long after each packet.")
    drx: Annotated[float, period("10 ms")] = key(..., "The default of `link.cellular.drx`.")
    on_duration: _Time = key(..., "The listening in each cycle of that.")
    release: _Airtime = key(..., "With release assistance, the wait until the network lets go.")
    paging_cycle: Annotated[float, _CYCLE] = key(..., "The period of paging without eDRX.")
    paging: _Airtime = key(..., "The receiver's time for each paging, and for each wake in DRX.")
    edrx_cycles: Annotated[tuple[float, ...], one_or_more(_CYCLE)] = key(..., "Those allowed.")
    edrx_current: _Current = key(..., "What the modem draws between two pagings, above PSM.")
    sim_current: _Current = key(..., "What a SIM adds to that while it is powered.")
    sim_off_above: Annotated[float, _CYCLE] = key(..., "In a longer cycle the SIM is powered off.")


class _Modem:
    """A modem with a scenario's settings, in one network."""

    def __init__(self, chosen: CellularSettings, network: CellularNetwork, idle: IdleMode) -> None:
        levels = {name.casefold(): each for name, each in network.coverage.items()}
        if (level := levels.get(chosen.coverage.casefold())) is None:
            problem = f"this network has no level {quoted(chosen.coverage)}"
            raise BadValueError(problem, f"Use one of: {', '.join(network.coverage)}.", "coverage")
        self._chosen, self._network, self._level = chosen, network, level
        self._drx_s = chosen.drx or network.drx
        if _LONGEST_DRX_S < self._drx_s < math.inf:
            problem = f"longer than the {_LONGEST_DRX_S:g} s that a network can set"
            raise BadValueError(
                problem, "Shorten it. For the time between wakes, set `edrx`.", "drx"
            )
        self._paging_s = level.paging or network.paging
        self._grants = self._scheduling(idle)

    def profile(self, stack: LinkProfile) -> LinkProfile:
        network, idle = self._network, stack.idle
        found = [(RadioState.RX, self._level.acquisition)]
        connecting = [*found, *self._signalling(network.connect)]
        attaching = [*connecting, *self._signalling(network.attach)]
        procedures = {
            event: (*stack.procedures.get(event, ()), *self._radio_steps(steps, what))
            for event, steps, what in (
                (WAKE, connecting, "setting a connection up and releasing it"),
                (JOIN, attaching, "attaching"),
            )
        }
        profile = replace(
            stack,
            procedures=stack.procedures | procedures,
            grants=self._grants,
            tx_power_dbm=self._level.tx_power,
            most_tx_power_dbm=_MAX_TX_POWER_DBM,
            assumptions=tuple(self._assumptions(idle)),
            unused=tuple(self._unused(idle)),
        )
        if idle.joins_at_wake:
            return profile
        return self._with_paging(profile) if idle.is_paged else self._with_psm(profile)

    def _scheduling(self, idle: IdleMode) -> Grants:
        network, level = self._network, self._level
        up, down = network.uplink, network.downlink
        ups, downs = level.uplink_repetitions, level.downlink_repetitions
        listening_s = network.on_duration + self._paging_s
        has_drx = listening_s < self._drx_s < math.inf

        def direction(state: RadioState, way: Blocks, unit_s: float) -> Direction:
            grant_s = way.grant * downs
            return Direction(state, way.block, way.units, unit_s, grant_s, way.pause, way.access)

        uplink = direction(RadioState.TX, up, level.uplink_unit * ups)
        downlink = direction(RadioState.RX, down, _SUBFRAME_S * downs)
        return Grants(
            up=replace(uplink, request_s=up.signal * ups),
            down=replace(downlink, ack_s=down.signal * ups),
            metered_header_bytes=_IPV4_AND_UDP_BYTES,
            radio_header_bytes=network.header,
            inactivity_s=network.inactivity,
            drx_cycle_s=self._drx_s if has_drx else 0.0,
            drx_share=listening_s / self._drx_s if has_drx else 1.0,
            connected_s=self._chosen.connected_time,
            paged_for_s={_PSM: self._chosen.active_time, _EDRX: _FOR_EVER_S}.get(idle, 0.0),
            paging_cycle_s=self._chosen.edrx if idle.is_paged else network.paging_cycle,
        )

    def _signalling(self, messages: Signalling) -> Iterator[Step]:
        for way, sizes in ((self._grants.up, messages.up), (self._grants.down, messages.down)):
            for each in sizes:
                yield from way.steps(each)
        yield RadioState.LISTEN, messages.core_round_trips * self._network.core_round_trip

    def _radio_steps(self, steps: Iterable[Step], what: str) -> tuple[RadioStep, ...]:
        """Adds up the time in each state of the radio."""
        times_s: dict[str, float] = defaultdict(float)
        for state, seconds in steps:
            times_s[_STATE_NAMES.get(state, "rx")] += seconds
        return tuple(
            RadioStep(name, self._time(seconds, what)) for name, seconds in times_s.items()
        )

    def _time(self, seconds: float, what: str) -> Parameter:
        source = f"{what}, worked out from the stack's file"
        return Parameter(seconds, units.TIME, self._network.spread, "estimated", source)

    def _connected(self) -> tuple[Lingering, ...]:
        """Gives the connection's tail: first with the receiver on, and then in DRX."""
        grants, what = self._grants, "listening until the connection is released"
        if self._chosen.release_assistance:
            spans_s = [min(self._network.release, grants.connected_s)]
        else:
            at_first_s = min(grants.inactivity_s, grants.connected_s)
            spans_s = [at_first_s, grants.connected_s - at_first_s]
        return tuple(
            Lingering(span_s, self._time(span_s * share, what), is_connected=True)
            for span_s, share in zip(spans_s, (1.0, grants.drx_share), strict=False)
            if span_s > 0
        )

    def _update(self, *afterwards: RadioStep) -> Periodic:
        """Gives the tracking-area update. The network releases its connection at once."""
        signalling = self._signalling(self._network.tracking_area_update)
        steps = self._radio_steps(signalling, "a tracking-area update")
        return Periodic(self._chosen.tau, (*steps, *afterwards), after_silence=True)

    def _with_psm(self, profile: LinkProfile) -> LinkProfile:
        active_s, lingering = self._chosen.active_time, self._connected()
        if active_s >= self._chosen.tau:
            problem = "not shorter than `tau`, so the device would never reach PSM"
            raise BadValueError(problem, "Shorten it, or use `link.idle: edrx`.", "active_time")
        share = min(self._paging_s / self._network.paging_cycle, 1.0)
        paging = self._time(active_s * share, "paging in the active time")
        if active_s:
            lingering += (Lingering(active_s, paging, is_connected=False),)
        update = self._update(RadioStep("rx", paging)) if active_s else self._update()
        return replace(profile, lingering=lingering, periodic=profile.periodic | {"tau": update})

    def _with_paging(self, profile: LinkProfile) -> LinkProfile:
        network, cycle_s = self._network, self._chosen.edrx
        allowed_s = (network.paging_cycle, *network.edrx_cycles)
        if not any(math.isclose(cycle_s, each) for each in allowed_s):
            fix = f"Use one of: {', '.join(f'{each:.7g} s' for each in allowed_s)}."
            raise BadValueError("this network has no such cycle", fix, "edrx")
        step = RadioStep("rx", self._time(self._paging_s, "one paging"))
        periodic = {"paging": Periodic(cycle_s, (step,), wakes_radio=False), "tau": self._update()}
        idle_a = network.edrx_current + (profile.idle_current.value if profile.idle_current else 0)
        if cycle_s <= network.sim_off_above:
            idle_a += network.sim_current
        source = "the modem and its SIM between two pagings, from the stack's file"
        return replace(
            profile,
            lingering=self._connected(),
            periodic=profile.periodic | periodic,
            paging_s=cycle_s,
            idle_current=Parameter(idle_a, units.CURRENT, network.spread, "estimated", source),
        )

    def _assumptions(self, idle: IdleMode) -> Iterator[str]:
        chosen, connected = self._chosen, units.exact_text(self._chosen.connected_time, units.TIME)
        yield f"The coverage is {chosen.coverage.casefold()} (`link.cellular.coverage`)."
        if idle.joins_at_wake:
            yield "The modem attaches for each wake, and is switched off after it."
            return
        if not idle.is_paged:
            yield "The network grants PSM with the timers that the device asks for."
        if chosen.release_assistance:
            yield "The network honours release assistance."
        elif self._grants.drx_cycle_s:
            cycle = units.exact_text(self._drx_s, units.TIME)
            yield f"After each wake the modem stays connected for {connected}, in DRX of {cycle}."
        else:
            yield f"After each wake the modem listens for {connected}, without DRX."

    def _unused(self, idle: IdleMode) -> Iterator[tuple[str, str]]:
        reason = f"`idle: {idle.name}`"
        if not idle.is_paged:
            yield "link.cellular.edrx", reason
        if idle is not _PSM:
            yield "link.cellular.active_time", reason
        if idle.joins_at_wake:
            yield "link.cellular.release_assistance link.cellular.tau", reason


def _savings(chosen: CellularSettings, idle: IdleMode) -> Iterator[dict[str, str]]:
    if idle.joins_at_wake:
        yield {"link.idle": _PSM.name, "link.cellular.release_assistance": "true"}
        return
    if not chosen.release_assistance:
        yield {"link.cellular.release_assistance": "true"}
    if chosen.active_time and idle is _PSM:
        yield {"link.cellular.active_time": "0 s"}


LTE_M = LinkType(
    name="lte-m",
    title="LTE-M",
    mac=None,
    idle_modes=(_PSM, _EDRX, _OFF),
    usual_stacks=dict.fromkeys((None, _PSM.name, _EDRX.name, _OFF.name), "lte-m"),
    listens_while_awake=True,
    # Such a flight takes seconds to cross. This is the timer of DTLS's IoT profile (RFC 7925, 11).
    timeout_of_long_flights_s=9.0,
    own_section=OwnSection(
        "cellular",
        "These keys apply to LTE-M and NB-IoT. The network decides most of them, so give the "
        "values that your network grants.",
        CellularSettings,
        CellularNetwork,
        lambda chosen, network, stack: _Modem(chosen, network, stack.idle).profile(stack),
    ),
    defaults={"link.server": "carrier"},
    protocols=("coap", "mqtt"),
    savings=_savings,
    is_metered=True,
)
NB_IOT = replace(
    LTE_M,
    name="nb-iot",
    title="NB-IoT",
    usual_stacks=dict.fromkeys(LTE_M.usual_stacks, "nb-iot"),
)
