"""The keys of a scenario, with their defaults."""

import math
from typing import Annotated, Any

from pydantic import field_validator

from cipherwatt.model.link_profile import OFF, IdleMode
from cipherwatt.model.parameter import Parameter
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.settings import Protocol
from cipherwatt.scenario.activity_settings import Ota, Traffic
from cipherwatt.scenario.budgets import Budgets
from cipherwatt.scenario.cosim_settings import Cosim
from cipherwatt.scenario.device_settings import DeviceSettings, Rng
from cipherwatt.scenario.link_settings import Link, Network
from cipherwatt.scenario.load_settings import Load
from cipherwatt.scenario.power_settings import Cell
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, check_name, key, quantity, whole
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError, quoted

MAX_NAMED = 32
TAKEN_NAMES = ("handshake", "reseed", "ota", "rekey", "keepalive", "poll", "join", "boot")

Span = Annotated[float, quantity(units.TIME, "1 s", "100 y")]


class Settings(Section):
    """A cipherwatt scenario."""

    version: Annotated[int, whole(1, 1)] = key(
        1, "The scenario is written in this version of the file format."
    )
    name: Text | None = key(
        None,
        "Summaries, reports and results call the scenario by this name. By default, the name is "
        "that of the file, without its ending.",
    )
    seed: Annotated[int, whole(0, 2**63 - 1)] = key(
        1,
        "Every random number of a run comes from this seed. The same inputs, seed and engines "
        "give the same output, byte for byte.",
    )
    horizon: Span = key("30 y", "The simulation stops at this time if the battery lasts longer.")
    target: Span | None = key(
        None,
        "The battery should last this long. The result then gives the probability of reaching the "
        "target, and the headroom: the further current that the board may draw and still reach "
        "it. The target cannot be longer than `horizon`.",
    )
    model_error: Flag = key(
        True,
        "With `true`, the 5-95 % interval of the life includes the model's own error, which is "
        "learnt from measured devices. With `false`, the interval includes only the spreads of "
        "the inputs.",
    )
    device: DeviceSettings = key(
        {},
        "The `device` section names the board, as in `device: {board: nrf52840}`, and overrides "
        "figures of the board and its radio.",
    )
    battery: Cell = key(
        ..., "The `battery` section describes the power supply, as in `battery: {model: cr2032}`."
    )
    link: Link | None = key(
        None,
        "The `link` section describes the radio link, its loss, and the server at the other end. "
        "A scenario needs a link if it has `traffic`, `security`, `ota` or `network`.",
    )
    network: Network | None = key(
        None,
        "The `network` section replaces the single device with many, which all have the "
        "scenario's hardware and traffic. The result gives the life of each device.",
    )
    protocol: Protocol = key(
        {},
        "The `protocol` section chooses the application protocol that carries the traffic and the "
        "updates, and sets its timers.",
    )
    security: Security = key(
        {},
        "The `security` section says what protects the traffic and the updates, and how often the "
        "device renews its keys.",
    )
    rng: Rng | None = key(
        None,
        "The `rng` section chooses the random number generator and its entropy source, and says "
        "when the generator is reseeded.",
    )
    traffic: dict[str, Traffic] = key(
        {},
        "The `traffic` section lists the messages that the device exchanges with the server. Give "
        "each of up to 32 entries a name of your own, such as `reading`.",
    )
    loads: dict[str, Load] = key(
        {},
        "The `loads` section lists everything else that draws current, such as a sensor or an "
        "LED. Give each of up to 32 entries a name of your own.",
    )
    ota: Ota | None = key(None, "The `ota` section describes firmware updates over the air.")
    cosim: Cosim | None = key(
        None,
        "The `cosim` section sets up `cipherwatt cosim`, which runs real firmware against the "
        "simulated link. `cipherwatt run` uses none of these keys.",
    )
    sweep: dict[str, Any] = key(
        {},
        "The `sweep` section lists the keys that a study varies, each with its values. "
        "`cipherwatt run` checks that the keys and values are valid, and does not use them.",
    )
    budgets: Budgets = key(
        {},
        "The `budgets` section sets limits on the result, which `cipherwatt check` enforces. Each "
        "of up to 200 entries is named by the path of a number in the result, such as "
        "`lifetime_s.p05`.",
    )

    _loses_ram: bool = False

    def on_hardware(self, *, loses_ram: bool) -> "Settings":
        """Returns these settings for a device whose sleep does or does not lose its RAM."""
        settings = self.model_copy()
        settings._loses_ram = loses_ram
        return settings

    @property
    def loses_ram(self) -> bool:
        return self._loses_ram

    @property
    def cosim_or_default(self) -> Cosim:
        return self.cosim or Cosim()

    @property
    def timed_loads(self) -> dict[str, Load]:
        """The loads that come and go."""
        return {name: each for name, each in self.loads.items() if not each.is_always_on}

    @property
    def steady_currents(self) -> tuple[tuple[str, Parameter], ...]:
        """The name and the current of each load that is always on."""
        loads = self.loads.items()
        return tuple((n, each.current) for n, each in loads if each.is_always_on and each.current)

    @property
    def measured_reports(self) -> dict[str, Load]:
        """The loads that stand under `traffic` too. Without a link, they are loads like any."""
        return {name: each for name, each in self.loads.items() if each.report and self.link}

    @property
    def idle_mode(self) -> IdleMode:
        return self.link.idle_mode if self.link else OFF

    @property
    def connects_anew(self) -> bool:
        """Tells whether MQTT connects for each wake, as a device that sleeps deeply does."""
        if not self.protocol.is_mqtt:
            return False
        if self.protocol.connection == "auto":
            return self.idle_mode.closes_connections
        return self.protocol.connection == "new"

    @property
    def uses_link(self) -> bool:
        """Tells whether anything is played on the link."""
        polls = self.idle_mode.polls
        return bool(self.traffic or self.ota or self.network or self.security.is_on or polls)

    @property
    def talks_to_server(self) -> bool:
        """Tells whether the device has anything to say to a server, or to hear from it."""
        is_expected = self.link is not None and self.protocol.speaks_without_traffic
        return bool(self.traffic or self.ota or is_expected)

    @property
    def longest_unpolled_s(self) -> float:
        """With `idle: poll`. A device also polls whenever it awaits a reply of its own."""
        assert self.link is not None
        gaps_s = [self.link.poll.every, self.keep_alive_s]
        for each in self.messages.values():
            awaits = self.protocol.acknowledges or each.response
            if each.direction == "up" and each.every and awaits:
                gaps_s.append(each.period_s)
        return min(gaps_s)

    @property
    def has_sessions(self) -> bool:
        """Tells whether the device exchanges anything with the server before its messages.

        OSCORE with a pre-shared context does so only once it has lost its sequence numbers.
        """
        return self.protocol.is_mqtt or self.security.shakes_hands or self.sleep_ends_sessions

    @property
    def messages(self) -> dict[str, Traffic]:
        """The traffic, and what tells the device of updates."""
        return self.traffic | self.announcements

    @property
    def announcements(self) -> dict[str, Traffic]:
        """The messages that tell the device of updates."""
        return self.ota.announcements(self.protocol) if self.ota else {}

    @property
    def reports(self) -> dict[str, Traffic]:
        """The traffic that the device sends without asking for a response."""
        named = self.traffic.items()
        return {name: each for name, each in named if each.direction == "up" and not each.response}

    @property
    def keep_alive_s(self) -> float:
        """The longest silence before a ping."""
        return math.inf if self.connects_anew else self.protocol.keep_alive_s

    @property
    def must_be_reachable(self) -> bool:
        """Tells whether the server starts any exchange."""
        return any(each.direction == "down" for each in self.messages.values())

    @property
    def longest_silence_s(self) -> float:
        """Gives the longest time for which the device may send nothing."""
        sends = (each for each in self.messages.values() if each.direction == "up" and each.every)
        return min([self.keep_alive_s, *(each.period_s for each in sends)])

    @property
    def keeps_sessions(self) -> bool:
        """Tells whether a session lives on from one wake to the next."""
        return self.has_sessions and not (self.connects_anew or self.sleep_ends_sessions)

    @property
    def sleep_ends_sessions(self) -> bool:
        """Tells whether the keys are lost with the RAM each time that the device sleeps."""
        return self._loses_ram and self.security.is_on and not self.security.kept_in_deep_sleep

    @property
    def nat_can_forget(self) -> bool:
        timeout_s = self.link.nat_timeout if self.link else math.inf
        return self.longest_silence_s > timeout_s and not self.connects_anew

    @property
    def sessions_go_by_address(self) -> bool:
        """Tells whether the server finds a session by the device's address and port.

        It does so for a TCP connection, and for DTLS without a Connection ID.
        """
        is_dtls = self.security.kind.is_dtls
        return self.protocol.is_mqtt or (is_dtls and not self.security.connection_id)

    @property
    def session_timeout_s(self) -> float:
        """Gives the silence after which the NAT or the server has forgotten a session."""
        if self.link is None or not self.keeps_sessions:
            return math.inf
        if self.sessions_go_by_address:
            return min(self.link.nat_timeout, self.link.server_idle_timeout)
        return self.link.server_idle_timeout

    @property
    def silence_surprises(self) -> bool:
        """Tells whether a silence can end a session that the device still trusts."""
        trusted_s = min(self.longest_silence_s, self.security.handshake.after_silence)
        return trusted_s > self.session_timeout_s

    @property
    def loses_sessions_unawares(self) -> bool:
        restarts = self.link and self.link.server_restarts and self.link.server_restarts.happens
        return self.silence_surprises or bool(restarts and self.keeps_sessions)

    @property
    def can_go_unanswered(self) -> bool:
        """For another reason than loss."""
        outages = self.link and self.link.outages and self.link.outages.happens
        return bool(outages) or self.loses_sessions_unawares

    @field_validator("traffic", "loads")
    @classmethod
    def _names_are_usable(cls, named: dict[str, Any]) -> dict[str, Any]:
        if len(named) > MAX_NAMED:
            raise BadValueError(f"more than the limit of {MAX_NAMED} entries", "Combine some.")
        for name in named:
            check_name(name)
            if name.casefold() in TAKEN_NAMES:
                fix = f"Choose a name other than {', '.join(TAKEN_NAMES)}."
                raise BadValueError(f"the name {quoted(name)} is taken", fix, name)
        return named
