"""Says what a life assumes: its server, and how much of the device it covers."""

import math
from collections.abc import Iterator

from cipherwatt.battery.climate import ROOM_C
from cipherwatt.build.notes.hardware_assumptions import hardware_assumptions
from cipherwatt.catalogue.lookup import BOARDS
from cipherwatt.links.link_type import BARE_STACK
from cipherwatt.protocols.settings import Protocol
from cipherwatt.scenario.implied import overrides_of_server
from cipherwatt.scenario.link_settings import Link
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.settings import Settings
from cipherwatt.support import units


def assumptions_of(scenario: LoadedScenario) -> Iterator[str]:
    """Gives a line for each assumption. A scenario with its defaults spelled out gets the same."""
    settings = scenario.settings
    if settings.link and settings.talks_to_server:
        if not settings.protocol.is_native:
            yield _server(scenario, settings.link)
        yield from _firmware(settings)
    if settings.link and (settings.uses_link or settings.link.own_settings):
        yield from _stack(scenario, settings.link)
    yield from _measurements(settings)
    sleep_file = scenario.board.document.locate(["sleep_current"])
    if not scenario.has_board:
        yield from _no_board(scenario)
    elif settings.device.sleep_current is None and sleep_file.folder == BOARDS.folder:
        yield "The chip alone. For your whole board, give its `device.sleep_current`."
    yield from hardware_assumptions(scenario)
    if mild := list(_mild_conditions(scenario)):
        yield f"Mild conditions: {'; '.join(mild)}."


def _mild_conditions(scenario: LoadedScenario) -> Iterator[str]:
    """Names the defaults that a real site is likely to make worse."""
    settings, link = scenario.settings, scenario.settings.link
    if scenario.battery.entry.curve and settings.battery.temperature == ROOM_C:
        yield f"the battery stays at {ROOM_C:g} degC"
    if not (link and settings.uses_link) or settings.network or link.engine == "cooja":
        return
    if not (link.loss.up or link.loss.down or link.loss.path or link.loss.drops):
        yield "the link loses nothing"
    if scenario.radio and scenario.tx_power_dbm is None and not settings.device.tx_current:
        usual_dbm, levels = scenario.radio.entry.tx_power, scenario.radio.entry.tx_levels or ()
        if usual_dbm is not None and any(each.power > usual_dbm for each in levels):
            yield f"the radio sends at {usual_dbm:g} dBm"


def _time(seconds: float) -> str:
    return units.rounded_text(seconds, units.TIME)


def _no_board(scenario: LoadedScenario) -> Iterator[str]:
    device = scenario.settings.device
    if device.sleep_current is None:
        yield "No board, so nothing but the loads draws current."
    if device.cutoff_voltage is None and scenario.battery.entry.curve:
        cutoff = units.rounded_text(scenario.device_figure("cutoff_voltage").value, units.VOLTAGE)
        yield f"The device runs down to {cutoff} (`device.cutoff_voltage`)."


def _measurements(settings: Settings) -> Iterator[str]:
    if settings.device.holds_idle_link and settings.link:
        holder = "image" if settings.device.image else "measurement"
        yield f"The {holder} holds the polls, the listening and the stack's periodic work."
    if names := ", ".join(settings.measured_reports):
        yield f"The measured charge of {names} holds its radio and its cipher, at any loss."
        if settings.connects_anew and settings.security.is_on:
            yield "A handshake includes TCP's and MQTT's connect, which that charge may hold too."


def _server(scenario: LoadedScenario, link: Link) -> str:
    settings, server = scenario.settings, scenario.server
    assert server is not None
    delay_s = link.server_delay.value
    facts = [f"{_time(delay_s)} away" if delay_s else "no delay"]
    has_nat = math.isfinite(link.nat_timeout)
    facts.append(f"a NAT that forgets in {_time(link.nat_timeout)}" if has_nat else "no NAT")
    if settings.keeps_sessions and settings.longest_silence_s > link.server_idle_timeout:
        facts.append(f"sessions freed after {_time(link.server_idle_timeout)} of silence")
    changed = ", as your settings change it" if overrides_of_server(settings, server.entry) else ""
    return f"The server `{server.name}`{changed}: {', '.join(facts)}."


def _stack(scenario: LoadedScenario, link: Link) -> Iterator[str]:
    stack, search = scenario.stack, scenario.link_profile.search
    assert stack is not None
    if link.own_settings:
        yield from scenario.link_profile.assumptions
        yield (
            f"ns-3 has no model of {link.kind.title}, so the analytic engine simulates it. "
            "The interval holds the spread between networks."
        )
    elif stack.name != BARE_STACK:
        facts = [stack.entry.description] if stack.entry.description else []
        if link.idle_mode.polls and not scenario.settings.device.holds_idle_link:
            listens = "listens" if scenario.link_profile.csl else "polls"
            facts.append(f"It {listens} every {_time(link.poll.every)}")
        if scenario.link_profile.csl and link.csl_timeout:
            facts[-1] += f", and sets its clock every {_time(link.csl_timeout)}"
        yield f"The stack `{stack.name}`{': ' if facts else ''}{'. '.join(facts)}."
    if link.loses_network and search:
        look = _time(sum(step.duration.value for step in search.steps))
        when = f"at a time, with pauses of up to {_time(search.longest_wait_s)}"
        if link.idle_mode.joins_at_wake:
            when = "after each join that fails"
        elif not search.first_wait_s:
            when = "at a time, without a pause"
        yield (
            "While its network is gone, the device drains the battery by searching for it: "
            f"{look} {when}."
        )


def _subscriptions(protocol: Protocol) -> str:
    count, interval = protocol.subscribers, _time(protocol.max_interval)
    if not count:
        return f"Matter with no subscriber, and a check-in every {interval}."
    subscribers = "1 subscriber" if count == 1 else f"{count} subscribers"
    return f"Matter with {subscribers}, and an empty report after {interval} without another."


def _firmware(settings: Settings) -> Iterator[str]:
    security = settings.security
    after_silence_s = security.handshake.after_silence
    if settings.connects_anew:
        yield "A new connection for each wake."
    elif settings.sleep_ends_sessions:
        yield "Each deep sleep ends the session, without `security.kept_in_deep_sleep`."
    elif settings.silence_surprises:
        yield (
            f"A session is forgotten after {_time(settings.session_timeout_s)} of silence, and the "
            "firmware finds that out by going unanswered (`security.handshake.after_silence`)."
        )
    elif settings.keeps_sessions and settings.longest_silence_s > after_silence_s:
        yield f"A new handshake after {_time(after_silence_s)} of silence."
    if settings.protocol.is_matter:
        yield _subscriptions(settings.protocol)
    if settings.protocol.is_coap and math.isfinite(settings.protocol.ping):
        yield f"A ping after {_time(settings.protocol.ping)} of silence."
    if security.signature and security.kind.is_dtls:
        yield f"Both peers first wait {_time(security.handshake.timeout)} for a flight's answer."
    if security.is_post_quantum and not security.has_certificates:
        yield "A pre-shared key proves who the peers are, so they send no certificates."
    if security.is_on and (depth := security.certificates.depth) > 1 and security.has_certificates:
        yield f"{depth} signatures to check in the server's chain."
