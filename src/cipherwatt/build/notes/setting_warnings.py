"""Warns of settings that have no effect, defeat each other, or lie outside a standard."""

import math
from collections.abc import Iterator

from cipherwatt.build.notes.unused_settings import Observed, unused_settings
from cipherwatt.model.samples import ParameterSamples
from cipherwatt.model.warning import Code, RunWarning
from cipherwatt.protocols.coap_stack import transmission_of
from cipherwatt.protocols.security_settings import NONSTANDARD_CIPHERS, Security
from cipherwatt.scenario.link_settings import Link
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.matter_defaults import LONGEST_SIT_POLL_S, is_short_idle
from cipherwatt.scenario.reseed_settings import PRESETS, Reseed
from cipherwatt.scenario.settings import Settings
from cipherwatt.support import units

_RFC_ACK_TIMEOUT_S = 2
_BROKERS_PATIENCE_S = 15 * 60


def setting_warnings(
    scenario: LoadedScenario, samples: ParameterSamples, observed: Observed
) -> Iterator[RunWarning]:
    settings = scenario.settings
    yield from unused_settings(scenario, samples, observed)
    yield from _named_sleep(scenario)
    yield from _counted_twice(settings)
    added = settings.device.radio and not scenario.board.entry.radio
    rests = not settings.idle_mode.keeps_chip_awake
    if added and rests and scenario.given_figure("off_current") is None:
        yield RunWarning(
            Code.ASSUMED,
            "The radio is taken to draw nothing while it is off. Give `device.off_current`.",
        )
    yield from _preset_warnings(settings.rng.reseed if settings.rng else None)
    yield from _outside_any_suite(settings.security)
    if settings.link is None:
        return
    yield from _policy_warnings(settings, settings.link)
    if settings.protocol.is_coap:
        yield from _coap_warnings(settings, settings.link)
    elif settings.protocol.is_matter:
        yield from _matter_warnings(settings, settings.link)
    elif any(each.direction == "down" for each in settings.traffic.values()) and (
        settings.idle_mode.polls and settings.longest_unpolled_s > _BROKERS_PATIENCE_S
    ):
        yield RunWarning(
            Code.ASSUMED,
            "A broker on Linux gives a silent device up after about 15 min. Ours waits.",
        )


def _named_sleep(scenario: LoadedScenario) -> Iterator[RunWarning]:
    for name in scenario.settings.loads:
        if name.casefold() == "sleep":
            yield RunWarning(
                Code.ASSUMED,
                f"loads.{name} is drawn on top of the board's sleep current, and counts under "
                "`loads`. To replace that current, set `device.sleep_current`.",
            )


def _counted_twice(settings: Settings) -> Iterator[RunWarning]:
    if settings.device.measured and settings.traffic and not settings.measured_reports:
        yield RunWarning(
            Code.ASSUMED,
            "The traffic is taken to be new. If the measurement holds it already, it counts twice: "
            "remove it, and add `report: true` to its load.",
        )


def _preset_warnings(reseed: Reseed | None) -> Iterator[RunWarning]:
    if reseed is None or reseed.preset is None:
        return
    alone = Reseed.model_validate({"preset": reseed.preset})
    for name in PRESETS[reseed.preset]:
        if getattr(reseed, name) != getattr(alone, name):
            yield RunWarning(
                Code.CONFLICTING_SETTINGS,
                f"rng.reseed.{name} overrides the preset {reseed.preset}. Null drops it.",
            )


def _outside_any_suite(security: Security) -> Iterator[RunWarning]:
    if not security.is_on:
        return
    outside = "is outside any standard suite, so no standard server can talk to this device."
    if security.cipher in NONSTANDARD_CIPHERS:
        borrowed = f" Its handshake is priced as that of {security.handshake_cipher}."
        yield RunWarning(
            Code.NONSTANDARD_SUITE,
            f"{security.cipher} {outside}{borrowed if security.shakes_hands else ''}",
        )
    if security.rekey and security.rekey.method != "hkdf":
        yield RunWarning(
            Code.NONSTANDARD_SUITE, f"{security.rekey.method} {outside} PKDF is a research design."
        )


def _policy_warnings(settings: Settings, link: Link) -> Iterator[RunWarning]:
    security, protocol = settings.security, settings.protocol
    if settings.nat_can_forget and math.isfinite(settings.keep_alive_s):
        key = protocol.keep_alive_key
        yield RunWarning(
            Code.CONFLICTING_SETTINGS,
            f"{key} is longer than link.nat_timeout, so the pings do not keep the NAT open.",
        )
    if settings.loses_sessions_unawares and not protocol.acknowledges:
        yield RunWarning(
            Code.CONFLICTING_SETTINGS,
            "Messages that get no answer are lost unnoticed until the device next shakes hands.",
        )
    if security.is_on and security.signature and (signature := security.chosen_signature):
        for name in ("device", "server"):
            if (getattr(security.certificates, name) or math.inf) < 0.9 * signature.certificate:
                yield RunWarning(
                    Code.CONFLICTING_SETTINGS,
                    f"security.certificates.{name} is less than one certificate with "
                    f"{security.signature}, which has about {signature.certificate:,} B.",
                )
    most = security.handshake.messages if security.is_on else None
    for name, traffic in settings.traffic.items():
        if most and traffic.messages > most:
            yield RunWarning(
                Code.CONFLICTING_SETTINGS,
                f"The messages in a wake of {name} share a session, despite the limit of {most}.",
            )
    if settings.ota and settings.ota.every < settings.ota.poll < math.inf:
        yield RunWarning(
            Code.CONFLICTING_SETTINGS,
            "ota.poll is longer than ota.every, but every release is taken to be fetched.",
        )


def _matter_warnings(settings: Settings, link: Link) -> Iterator[RunWarning]:
    if not link.idle_mode.is_reachable:
        yield RunWarning(
            Code.OUTSIDE_STANDARD,
            f"A controller of Matter cannot reach a device with `link.idle: {link.idle}`. "
            f"Use {link.kind.frugal_reachable_mode}.",
        )
    if not link.idle_mode.polls or link.poll.every <= LONGEST_SIT_POLL_S:
        return
    if is_short_idle(settings):
        yield RunWarning(
            Code.OUTSIDE_STANDARD,
            "link.poll.every is above 15 s, which Matter allows only a device that stays active "
            "for 5 s after each message. Use `link.stack: matter-lit`.",
        )
    elif settings.must_be_reachable:
        yield RunWarning(
            Code.ASSUMED,
            "Each command is taken to arrive at the device's next poll. A controller may hold it "
            "back until a device with a long idle time next reports, which takes longer.",
        )


def _coap_warnings(settings: Settings, link: Link) -> Iterator[RunWarning]:
    protocol = settings.protocol
    if protocol.ack_timeout < _RFC_ACK_TIMEOUT_S:
        message = (
            "protocol.ack_timeout is below the default of 2 s, which RFC 7252 (4.8.1) allows only "
            "with further congestion control."
        )
        if protocol.ack_timeout < 1:
            message += " Below 1 s, it also violates the guidelines of RFC 5405."
        yield RunWarning(Code.OUTSIDE_STANDARD, message)
    if protocol.ack_random_factor < 1.1:
        yield RunWarning(
            Code.OUTSIDE_STANDARD,
            "protocol.ack_random_factor is close to 1. RFC 7252 (4.8.1) wants enough of it to keep "
            "devices out of step.",
        )
    for name, traffic in settings.traffic.items():
        in_blocks = max(traffic.message_bytes, traffic.response) > protocol.block_size
        rate = 1 / traffic.every if traffic.every else traffic.rate or 0.0
        unanswered = not (protocol.confirmable or traffic.response or in_blocks)
        if not protocol.confirmable and in_blocks:
            yield RunWarning(
                Code.CONFLICTING_SETTINGS,
                f"{name} goes in blocks, which are sent as confirmable messages.",
            )
        if unanswered and traffic.messages * traffic.payload * rate > 1:
            yield RunWarning(
                Code.OUTSIDE_STANDARD,
                f"{name} sends more than 1 B/s with no answer, above the PROBING_RATE of "
                "RFC 7252 (4.7).",
            )
        patience_s = transmission_of(protocol).max_transmit_wait_s
        asked = traffic.direction == "down" and protocol.confirmable
        if (
            asked
            and link.idle_mode.polls
            and settings.longest_unpolled_s > patience_s / protocol.ack_random_factor
        ):
            yield RunWarning(
                Code.CONFLICTING_SETTINGS,
                f"The server gives {name} up within {units.rounded_text(patience_s, units.TIME)}, "
                "often before the next poll. A single message still arrives, and is answered late.",
            )
