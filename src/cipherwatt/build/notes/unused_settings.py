"""Names each key that a scenario sets in vain.

A key counts as set when it differs from its default. A result's `scenario`, which spells out every
default, therefore gets the same warnings as the scenario that it came from.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from cipherwatt.build.model_error import has_catalogue_cell
from cipherwatt.build.policies import update_rule
from cipherwatt.catalogue.costs import measurements_on
from cipherwatt.links.link_type import own_sections
from cipherwatt.model.parameter import Parameter
from cipherwatt.model.samples import ParameterSamples
from cipherwatt.model.warning import Code, RunWarning
from cipherwatt.protocols.settings import Protocol
from cipherwatt.scenario.implied import implied_values, overrides_of_server, timeouts_of
from cipherwatt.scenario.link_settings import Link
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.power_consistency import fresh_voltage_v
from cipherwatt.scenario.settings import Settings
from cipherwatt.support.documents.section import Section

# A reply that comes sooner than this sets off none of the default timers.
_PROMPT_REPLY_S = 0.5
# The shortest of those timers.
_LEAST_TIMEOUT_S = 1.0
_KEYS_OF_A_SERVER = 3
_OWN_KEYS = {
    "coap": "confirmable ack_timeout ack_random_factor max_retransmit ping",
    "mqtt": "qos keep_alive connection tcp",
    "matter": "subscribers check_ins max_interval first_report mrp",
}
"""The keys under `protocol` that only one protocol has."""


class Unused(NamedTuple):
    section: str
    names: str
    """Keys of that section, separated by spaces. Each stands for all the keys below it too."""
    reason: str
    """It completes the sentence "KEY has no effect on ..."."""


class Observed(NamedTuple):
    """What only the run can tell."""

    link_engine: str | None = None
    link_is_exact: bool = False
    nothing_is_lost: bool = False
    """No operation is ever retransmitted, and none fails."""
    nothing_fails: bool = False
    """No exchange is ever lost for good."""
    handshakes: float = math.inf
    """The mean number in a life."""
    longest_wake_s: float = math.inf
    every_life_starts: bool = False
    """No replication browns out on a fresh cell."""
    no_update_falls_due: bool = False
    slowest_answer_s: float = 0.0
    """From a flight to the end of its answer, where the network grants the air."""


def unused_settings(
    scenario: LoadedScenario, samples: ParameterSamples, observed: Observed
) -> Iterator[RunWarning]:
    """Gives one warning for each such key, with the first reason that applies."""
    implied = implied_values(scenario)
    named: set[str] = set()
    for section, names, reason in _unused(scenario, samples, observed):
        for path in _paths(section, names):
            for changed in _changed_keys(scenario.settings, "", path, implied):
                if changed not in named:
                    named.add(changed)
                    yield RunWarning(Code.UNUSED_SETTING, f"{changed} has no effect on {reason}.")
    stays_awake = scenario.settings.idle_mode.keeps_chip_awake and not scenario.has_radio_module
    if stays_awake and not scenario.settings.device.holds_idle_link:
        for name, load in scenario.settings.loads.items():
            if load.wakes is False:
                text = f"loads.{name}.wakes has no effect on a chip that its radio keeps awake."
                yield RunWarning(Code.UNUSED_SETTING, text)


@lru_cache(maxsize=256)
def _paths(section: str, names: str) -> list[list[str]]:
    return [f"{section}.{name}".strip(".").split(".") for name in names.split()]


def _changed_keys(
    section: Section, prefix: str, path: list[str], implied: dict[str, list[Any]]
) -> Iterator[str]:
    """Gives the keys at or below `path` whose values are not their defaults."""
    for name in path[:1] or type(section).model_fields:
        if name not in section.model_fields_set:
            continue
        key, value, default = prefix + name, getattr(section, name), _default(type(section), name)
        if isinstance(value, Section) and (path[1:] or default is not None):
            yield from _changed_keys(value, f"{key}.", path[1:], implied)
        elif not path[1:] and value not in implied.get(key, [default]):
            yield key


@cache
def _default(section: type[Section], name: str) -> object:
    field = section.model_fields[name]
    if field.is_required() or (written := field.get_default(call_default_factory=True)) is None:
        return None
    return TypeAdapter(field.rebuild_annotation()).validate_python(written)


def _unused(
    scenario: LoadedScenario, samples: ParameterSamples, observed: Observed
) -> Iterator[Unused]:
    settings, link = scenario.settings, scenario.settings.link
    yield from _of_hardware(scenario, samples)
    yield from _of_the_battery(scenario, observed)
    yield from _of_randomness(scenario, observed)
    if observed.no_update_falls_due:
        yield Unused("ota", "min_charge", "a device whose life ends before its first update")
    if not (settings.uses_link or settings.idle_mode.is_reachable or has_catalogue_cell(scenario)):
        yield Unused("", "model_error", "a device that uses no link and no cell of the catalogue")
    if link is None:
        yield Unused("", "protocol", "a device without a link")
        return
    yield from _of_own_sections(scenario, link)
    yield from _of_the_link(settings, link, observed)
    yield from _of_a_lost_network(scenario, link)
    if not settings.talks_to_server:
        yield from _of_a_silent_device(scenario, link)
        return
    yield from _of_the_server(scenario, link)
    yield from _of_the_protocol(settings)
    if settings.protocol.is_matter:
        yield from _of_matter(scenario, link, observed)
    if settings.security.is_on:
        yield from _of_the_suite(settings)
        yield from _of_sessions(settings, observed)
    yield from _of_recovery(settings, link, observed)


def _of_hardware(scenario: LoadedScenario, samples: ParameterSamples) -> Iterator[Unused]:
    for name, value in scenario.settings.device:
        if isinstance(value, Parameter) and f"device.{name}" not in samples.figures:
            yield Unused("device", name, "this scenario")
    if not scenario.settings.device.measured:
        yield Unused("device", "measured_voltage", "a device that is not `measured`")
    if scenario.settings.ota is None:
        yield Unused("device", "flash_size", "a device without updates")
    wait, rx = scenario.settings.device.wait_current, scenario.given_figure("rx_current")
    if scenario.settings.idle_mode.listens and wait and rx and wait.value <= rx.value:
        yield Unused("device", "wait_current", "a receiver that is always on")


def _of_the_battery(scenario: LoadedScenario, observed: Observed) -> Iterator[Unused]:
    settings = scenario.settings
    self_discharge = scenario.battery_figure("self_discharge")
    if not (self_discharge and self_discharge.value):
        yield Unused("battery", "shelf_time", "a cell without self-discharge")
    if scenario.battery.entry.curve is None and observed.every_life_starts:
        reason = "a cell whose voltage is constant"
        yield Unused("battery.capacitor", "capacitance resistance", reason)
        yield Unused("battery.regulator", "dropout least_input", reason)
        # A lower cut-off may be what lets the board run on this cell at all.
        usual = scenario.board.entry.cutoff_voltage
        if usual and usual.value <= fresh_voltage_v(scenario) and not settings.battery.regulator:
            yield Unused("device", "cutoff_voltage", reason)
    polls = settings.idle_mode.polls or scenario.link_profile.periodic
    works = settings.talks_to_server or settings.loads or settings.rng or settings.network
    if not (works or polls or settings.device.reboots or settings.device.image):
        yield Unused(
            "battery.capacitor", "capacitance resistance", "a device whose current is constant"
        )
        if not settings.idle_mode.keeps_chip_awake:
            yield Unused("device", "dc_dc_voltage", "a device that only sleeps")


def _of_randomness(scenario: LoadedScenario, observed: Observed) -> Iterator[Unused]:
    settings = scenario.settings
    if (rng := settings.rng) is None:
        return
    asks = settings.ota or any(each.direction == "up" for each in settings.traffic.values())
    has_nonces = settings.security.is_on and not settings.security.kind.is_native
    shakes_hands = has_nonces and settings.has_sessions and settings.talks_to_server
    if not settings.protocol.is_coap:
        yield Unused("rng", "tokens", settings.protocol.title)
    if not asks:
        yield Unused("rng", "tokens", "a device that sends no request")
    draws_between_handshakes = (asks and settings.protocol.is_coap) or rng.demand
    if not (draws_between_handshakes or shakes_hands):
        yield Unused("rng.reseed", "requests bytes", "a device that draws no random bytes")
    elif not draws_between_handshakes and observed.handshakes <= 1:
        yield Unused("rng.reseed", "requests bytes", "a device that draws only at power-up")
    if rng.reseed and math.isinf(rng.reseed.every):
        yield Unused("rng.reseed", "trigger", "a policy without `every`")
    reseeds = rng.reseed is not None and rng.reseed.happens
    if reseeds or rng.generator == "none" or settings.device.reboots or settings.ota:
        return
    yield Unused("rng", "current", "a generator that is seeded only at power-up")
    chip = scenario.chip
    is_emulated = chip is not None and chip.timing
    if not (is_emulated or (chip and f"{rng.generator}/reseed" in measurements_on(chip.name))):
        yield Unused("rng", "read_size", "a generator whose first seed is not priced")
    if not (is_emulated or rng.demand or rng.tokens):
        yield Unused("rng", "generator", "a device whose use of it is not priced apart")


def _of_own_sections(scenario: LoadedScenario, link: Link) -> Iterator[Unused]:
    own = link.kind.own_section
    for each in own_sections():
        if own is None or each.name != own.name:
            yield Unused("link", each.name, link.kind.title)
    for names, reason in scenario.link_profile.unused:
        yield Unused("", names, reason)


def _of_the_link(settings: Settings, link: Link, observed: Observed) -> Iterator[Unused]:
    if link.engine != "cooja":
        yield Unused("link", "cooja", "a run without `engine: cooja`")
    if observed.link_engine not in (None, "ns3") and observed.link_is_exact:
        yield Unused(
            "link", "effort", f"the {observed.link_engine} engine, where it samples nothing"
        )
    if settings.device.holds_idle_link:
        reason = "the charge of a measured device, which holds its polls and its listening"
        yield Unused("link", "poll.every poll.active csl_timeout dtim", reason)
    if not link.idle_mode.polls:
        yield Unused("link", "poll", f"`idle: {link.idle}`")
    elif settings.network is None and link.hops == 1 and link.engine != "cooja":
        yield Unused("device", "wait_current", "a device that sleeps between its polls")
    if not link.idle_mode.polls:
        yield Unused("link", "csl_timeout", f"`idle: {link.idle}`")
    loses_frames = link.loss.layer != "ip" and (link.loss.up or link.loss.down)
    if observed.link_is_exact and not (loses_frames or link.loss.path):
        yield Unused("link", "mac_attempts", "a link that loses no frames")
    if not link.idle_mode.follows_beacons:
        yield Unused("link", "dtim", f"`idle: {link.idle}`")
    if (network := settings.network) and network.nodes:
        yield Unused("network", "spacing", "nodes that have their own places")
    elif network and not (network.range or link.loss.path):
        yield Unused("network", "spacing", "a layout without `range` or `link.loss.path`")
    if not (link.loss.up or link.loss.down):
        yield Unused("link.loss", "bursts layer", "a link with no loss")


def _of_a_lost_network(scenario: LoadedScenario, link: Link) -> Iterator[Unused]:
    settings, profile = scenario.settings, scenario.link_profile
    awaits = settings.talks_to_server and _awaits_answers(settings)
    if not (awaits or profile.search or profile.periodic or link.idle_mode.polls):
        yield Unused("link", "outages.of", "a device that never notices that its network is gone")


def _of_a_silent_device(scenario: LoadedScenario, link: Link) -> Iterator[Unused]:
    settings, reason = scenario.settings, "a device that sends nothing"
    yield Unused("", "protocol security", reason)
    yield Unused("link", "server server_delay nat_timeout server_idle_timeout", reason)
    yield Unused("link", "server_restarts retry poll.active", reason)
    if not link.loses_network:
        yield Unused("link", "outages", reason)
    if not link.idle_mode.polls and settings.network is None:
        yield Unused("link", "effort frame_security mac_attempts hops loss", reason)
        if not (link.own_settings and scenario.link_profile.periodic):
            yield Unused("link", "tx_power", reason)


def _of_the_server(scenario: LoadedScenario, link: Link) -> Iterator[Unused]:
    settings, server = scenario.settings, scenario.server
    assert server is not None
    usual = timeouts_of(server.entry, over_tcp=settings.protocol.is_mqtt)
    if len(overrides_of_server(settings, server.entry)) == _KEYS_OF_A_SERVER:
        yield Unused("link", "server", "a link whose delay and timeouts are all given")
    if not _awaits_answers(settings):
        reason = "a device that awaits no answer"
        yield Unused("link", "server server_delay nat_timeout server_idle_timeout retry", reason)
        yield Unused("protocol", "ack_timeout ack_random_factor max_retransmit", reason)
        if not link.poll.active:
            yield Unused("link", "poll.fast", reason)
        if link.loss.layer == "ip":
            yield Unused("link.loss", "down", reason)
        if not link.idle_mode.polls and settings.network is None:
            yield Unused("device", "wait_current", reason)
    # A timeout that no silence reaches may still be what spares the device the server's own.
    nat_s, idle_s = (min(getattr(link, name), usual[name]) for name in usual)
    for name, timeout_s in (("nat_timeout", nat_s), ("server_idle_timeout", idle_s)):
        if settings.longest_silence_s <= timeout_s:
            yield Unused("link", name, "a device that is never silent for so long")
    if not settings.has_sessions:
        yield Unused("link", "server_restarts", "a protocol without sessions")
    if not settings.keeps_sessions:
        yield Unused("link", "server_idle_timeout", "a device that keeps no session")
    if settings.must_be_reachable:
        return
    if not settings.keeps_sessions:
        yield Unused("link", "nat_timeout", "a device that keeps no session")
    elif not settings.sessions_go_by_address:
        yield Unused("link", "nat_timeout", "a session that outlives its address")
    elif link.nat_timeout <= idle_s:
        yield Unused("link", "server_idle_timeout", "a session that the NAT ends first")


def _awaits_answers(settings: Settings) -> bool:
    protocol = settings.protocol
    if protocol.acknowledges or settings.has_sessions or settings.ota or settings.must_be_reachable:
        return True
    return math.isfinite(protocol.ping) or any(
        each.response or each.message_bytes > protocol.block_size
        for each in settings.traffic.values()
    )


def _of_the_protocol(settings: Settings) -> Iterator[Unused]:
    protocol = settings.protocol
    for owner, names in _OWN_KEYS.items():
        if owner != protocol.type:
            yield Unused("protocol", names, protocol.title)
    if protocol.is_mqtt or protocol.is_native:
        yield Unused("protocol", "block_size", protocol.title)
    elif protocol.is_matter and not settings.ota:
        yield Unused("protocol", "block_size", "Matter without updates")
    if settings.connects_anew:
        yield Unused("protocol", "keep_alive", "a connection for each wake")
    sizes = (max(each.message_bytes, each.response) for each in settings.traffic.values())
    goes_in_blocks = settings.ota or settings.security.uses_edhoc
    if not goes_in_blocks and max(sizes, default=0) <= protocol.block_size:
        yield Unused("protocol", "block_size", "messages that fit one block")


def _of_matter(scenario: LoadedScenario, link: Link, observed: Observed) -> Iterator[Unused]:
    settings, protocol = scenario.settings, scenario.settings.protocol
    if not protocol.subscribers:
        yield Unused("protocol", "first_report", "a device without subscribers")
    # An interval that no silence reaches may still be what spares the device the stack's own.
    usual_s = (scenario.stack and scenario.stack.entry.max_interval) or Protocol().max_interval
    periods_s = (each.period_s for each in settings.reports.values() if each.every)
    if min(periods_s, default=math.inf) <= min(protocol.max_interval, usual_s):
        yield Unused("protocol", "max_interval", "a device that is never silent for so long")
    if not settings.must_be_reachable:
        yield Unused("protocol.mrp", "idle_interval", "a device that gets no command")
    is_prompt = link.server_delay.value < _PROMPT_REPLY_S
    if observed.nothing_is_lost and is_prompt and not settings.can_go_unanswered:
        yield Unused("protocol", "mrp", "a link that loses nothing")


def _of_the_suite(settings: Settings) -> Iterator[Unused]:
    security = settings.security
    in_its_place = " and ".join(filter(None, (security.key_share, security.signature)))
    if not security.has_curve:
        yield Unused("security", "curve", in_its_place or security.key_exchange)
    if not security.has_modulus:
        yield Unused("security", "rsa_bits", in_its_place or security.key_exchange)
    if not security.has_certificates:
        yield Unused("security", "certificates authentication", security.key_exchange)
    if security.uses_edhoc:
        yield Unused("security", "authentication", "edhoc, which is always mutual")
    elif security.authentication == "server":
        yield Unused("security", "certificates.device", "`authentication: server`")
    if not security.kind.is_dtls:
        yield Unused("security", "cookie handshake.timeout", security.type)
    if security.type != "tls1.3":
        yield Unused("security", "tls13_padding", security.type)
    if not security.resumption:
        yield Unused("security", "handshake.full_every ticket", "`resumption: false`")
    elif not security.gets_tickets:
        yield Unused("security", "ticket", security.type)


def _of_sessions(settings: Settings, observed: Observed) -> Iterator[Unused]:
    security, after_silence_s = settings.security, settings.security.handshake.after_silence
    if not settings.loses_ram:
        yield Unused("security", "kept_in_deep_sleep", "a device whose sleep keeps its RAM")
    if not settings.keeps_sessions:
        yield Unused("security.handshake", "after_silence", "a device that keeps no session")
    elif settings.longest_silence_s <= min(after_silence_s, settings.session_timeout_s):
        reason = "a device that is never silent for so long"
        yield Unused("security.handshake", "after_silence", reason)
    if observed.handshakes <= 1:
        yield Unused("security", "resumption", "a device that shakes hands only once")
    only_updates = settings.ota and not (
        settings.messages or settings.protocol.speaks_without_traffic
    )
    if only_updates and math.isinf(settings.keep_alive_s):
        # Each update ends in a boot, which ends the session.
        yield Unused("security.handshake", "every", "a device whose only traffic is its updates")
    if _shakes_hands_at_each_wake(settings, observed):
        reason = "a device that shakes hands at each wake anyway"
        yield Unused("security", "handshake.every handshake.messages kept_in_deep_sleep", reason)
        yield Unused("security", "rekey", reason)
        if not security.resumption:
            yield Unused("link", "server_restarts", reason)


def _shakes_hands_at_each_wake(settings: Settings, observed: Observed) -> bool:
    """Tells whether every session ends before the next wake, whatever its own limits are."""
    if not settings.keeps_sessions:
        return settings.has_sessions
    # Several kinds of message may come close together, and so may random ones.
    is_regular = len(settings.messages) == 1 and all(m.every for m in settings.messages.values())
    shortest_silence_s = settings.longest_silence_s - observed.longest_wake_s
    return is_regular and shortest_silence_s > settings.security.handshake.after_silence


def _of_recovery(settings: Settings, link: Link, observed: Observed) -> Iterator[Unused]:
    # Relays take their time, and so does a MAC of Contiki-NG's that waits for its slot.
    is_relayed = link.hops > 1 or settings.network is not None
    is_slow = is_relayed or link.idle_mode.polls or observed.slowest_answer_s > _LEAST_TIMEOUT_S
    is_prompt = not is_slow and link.server_delay.value < _PROMPT_REPLY_S
    if observed.nothing_is_lost and is_prompt and not settings.can_go_unanswered:
        reason = "a link that loses nothing"
        yield Unused("protocol", "ack_timeout ack_random_factor max_retransmit tcp.give_up", reason)
        yield Unused("security", "handshake.timeout", reason)
    if observed.nothing_fails and not settings.can_go_unanswered:
        reason = "a link that loses nothing"
        yield Unused("link", "retry", reason)
        yield Unused("ota", "resume retries retry_wait", reason)
    if not link.retry.wait:
        yield Unused("link.retry", "factor max_wait", "retries without a `wait`")
    if settings.ota and not update_rule(settings).retries:
        yield Unused("ota", "retry_wait", "an update without `retries`")
