"""Refuses a scenario that `cosim` could follow only by ignoring a part of it."""

from collections.abc import Iterator

from cipherwatt.cosimulation.plan import handshake_spec
from cipherwatt.firmware import suites
from cipherwatt.firmware.chips import EMULATED_CHIPS
from cipherwatt.firmware.generator_kinds import CTR_DRBG
from cipherwatt.model.link_profile import AFTER_MESSAGE, POLL
from cipherwatt.protocols.algorithms import USUAL_IMAGE_SIGNATURE
from cipherwatt.protocols.security_settings import NONSTANDARD_CIPHERS
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.support.errors import BadValueError

LEAST_IMAGE_BYTES, MOST_IMAGE_BYTES = 128, 2 << 20

Lack = tuple[str, object, str]
"""A key, whether the scenario has it so, and what that is."""


def require_within_scope(scenario: LoadedScenario) -> None:
    settings = scenario.settings
    if not (scenario.chip and scenario.chip.emulated):
        problem = f"Renode cannot time the board {scenario.board.name}"
        fix = f"Use one of: {', '.join(EMULATED_CHIPS.names())}."
        raise scenario.error("device.board", problem, fix)
    if settings.link is None:
        raise scenario.error("link", "`cosim` needs one", "Add `link: {type: 6lowpan}`.")
    if settings.link.kind.ns3 is None:
        problem = f"`cosim` runs on ns-3, which has no model of {settings.link.kind.title}"
        raise scenario.error("link.type", problem, "Use `run`.")
    for key, present, what in _beyond_any_firmware(scenario):
        if present:
            raise scenario.error(key, f"`cosim` has no {what}", "Change it, or use `run`.")
    try:
        if settings.security.is_on:
            suites.check(suites.essence(handshake_spec(settings.security)))
    except BadValueError as error:
        raise scenario.error("security", error.problem, error.fix) from None
    if settings.cosim and settings.cosim.firmware:
        return
    for key, present, what in _beyond_the_reference(scenario):
        if present:
            fix = "Change it, or give firmware of your own as `cosim.firmware`."
            raise scenario.error(key, f"the reference firmware has no {what}", fix)


def _beyond_any_firmware(scenario: LoadedScenario) -> Iterator[Lack]:
    settings = scenario.settings
    security, ota, chains = settings.security, settings.ota, settings.security.certificates
    yield "protocol.type", not settings.protocol.is_coap, settings.protocol.title
    yield "security.type", security.type not in ("none", "dtls1.2"), f"server for {security.type}"
    is_composed = security.is_on and security.suite.firmware is None
    yield "security.key_exchange", is_composed, "server for a suite that our firmware cannot run"
    yield "security.cipher", security.cipher in NONSTANDARD_CIPHERS, f"server for {security.cipher}"
    others = chains.device or chains.server or chains.depth > 1
    yield "security.certificates", others, "certificates but its own"
    yield "link.engine", settings.link and settings.link.engine == "cooja", "link but that of ns-3"
    profile = scenario.link_profile
    after_messages = profile.procedures.keys() & {POLL, AFTER_MESSAGE}
    yield "link.stack", profile.csl or after_messages, "CSL, and no steps after polls or messages"
    if link := settings.link:
        yield "link.poll.active", link.idle_mode.polls and link.poll.active, "active mode"
        yield "link.outages.of", link.loses_network, "search for a network"
    yield "network", settings.network, "network of many devices"
    yield "device.accelerator", scenario.accelerator, "accelerators"
    yield "device.reboots", settings.device.reboots, "reboots"
    yield "device.image", settings.device.image, "place for a traced image"
    yield "device.measured", settings.device.measured, "place for a measured device"
    for name, load in settings.loads.items():
        yield f"loads.{name}.report", load.report, "place for a measured report"
        is_instant = (load.charge or load.energy) and not (load.duration or load.current)
        yield f"loads.{name}", is_instant, "load without a `duration` or a `current`"
    for name, traffic in settings.traffic.items():
        started = "traffic that the server starts"
        yield f"traffic.{name}.direction", traffic.direction == "down", started
    for name, traffic in settings.messages.items():
        key = f"traffic.{name}.response" if name in settings.traffic else "ota.poll"
        yield key, traffic.response > settings.protocol.block_size, "response of several blocks"
    if ota:
        yield "ota.push", ota.push, "traffic that the server starts"
        yield "ota.delta", ota.delta, "patches"
        yield (
            "ota.signature",
            ota.signature != USUAL_IMAGE_SIGNATURE,
            f"images signed by {ota.signature}",
        )
        fits = LEAST_IMAGE_BYTES <= (ota.image or 0) <= MOST_IMAGE_BYTES
        yield "ota.image", not fits, "image below 128 B or above 2 MiB"


def _beyond_the_reference(scenario: LoadedScenario) -> Iterator[Lack]:
    settings = scenario.settings
    security, protocol, rng, link = (
        settings.security,
        settings.protocol,
        settings.rng,
        settings.link,
    )
    assert link is not None
    if security.is_on:
        spec = handshake_spec(security)
        yield "security.key_exchange", suites.uses_rsa_bits(spec), spec.key_exchange
        yield "security.curve", spec.curve != "secp256r1", spec.curve
        yield "security.cipher", suites.image_for(spec) != "small", spec.cipher
        yield "security.rekey", security.rekey, "rekeying"
    functions = settings.device.firmware.functions if settings.device.firmware else {}
    others = {name.casefold() for name in functions} - set(map(str.casefold, settings.loads))
    yield "device.firmware.functions", others, "place for your functions, except as loads"
    yield "protocol.ping", protocol.ping < float("inf"), "pings"
    yield "ota.install", settings.ota and scenario.install == "switch", "switch between slots"
    yield "link.retry.wait", link.retry.wait, "back-off"
    for name, traffic in settings.traffic.items():
        too_long = traffic.message_bytes > protocol.block_size
        yield f"traffic.{name}.payload", too_long, "report of several blocks"
    if rng:
        yield "rng.generator", rng.generator != CTR_DRBG, f"generator but {CTR_DRBG}"
        yield "rng.reseed", rng.reseed and rng.reseed.follows_requests, "reseed but by its timer"
        yield "rng.tokens", rng.tokens, "tokens from the generator"
