"""Refuses protocols and security settings that do not go together."""

import math

from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.matter_consistency import check_matter
from cipherwatt.scenario.suite_consistency import check_algorithms, check_suite

# It is a count of seconds in two bytes.
_LONGEST_KEEP_ALIVE_S = 65535


def check_protocols(scenario: LoadedScenario) -> None:
    settings = scenario.settings
    _check_link_carries(scenario)
    if not settings.protocol.brings_security:
        _check_forgotten_keys(scenario)
    _check_carrier(scenario)
    if settings.security.is_post_quantum:
        check_algorithms(scenario)
    if settings.protocol.is_matter and settings.link:
        check_matter(scenario)
    elif settings.security.is_on and not settings.protocol.is_native:
        _check_transport(scenario)
        check_suite(scenario)
    if settings.security.is_on:
        _check_options(scenario)


def _check_link_carries(scenario: LoadedScenario) -> None:
    settings, protocol, link = scenario.settings, scenario.settings.protocol, scenario.settings.link
    if link is None:
        return
    if protocol.type not in link.kind.protocols:
        problem = f"{link.kind.title} does not carry {protocol.title}"
        raise scenario.error("protocol.type", problem, f"Use {' or '.join(link.kind.protocols)}.")
    security = settings.security
    if security.kind.is_native and not protocol.is_native:
        problem = f"{link.kind.title} has no security of its own for {protocol.title}"
        raise scenario.error("security.type", problem, "Choose another, such as dtls1.2.")
    if not protocol.is_native:
        return
    usual = Security(type=security.type, handshake=security.handshake)
    changed = [name for name, value in usual if getattr(security, name) != value]
    if changed or not security.kind.is_native:
        problem = f"{link.kind.title} has its own security, whose keys change only by a new join"
        fix = "Remove it. To join again, set `security.handshake.every` or `messages`."
        raise scenario.error(f"security.{next(iter(changed), 'type')}", problem, fix)
    if math.isfinite(link.server_idle_timeout):
        problem = f"a network of {link.kind.title} keeps a session however long the silence"
        key = "link.server" if link.server != "local" else "link.server_idle_timeout"
        raise scenario.error(key, problem, "Remove it.")
    retry, restarts = link.retry, link.server_restarts
    if retry.times or retry.wait or (restarts and restarts.happens):
        key = "link.retry" if retry.times or retry.wait else "link.server_restarts"
        problem = f"a device on {link.kind.title} keeps its session, and its MAC does the repeating"
        raise scenario.error(key, problem, "Remove it.")


def _check_carrier(scenario: LoadedScenario) -> None:
    settings, protocol, link = scenario.settings, scenario.settings.protocol, scenario.settings.link
    if protocol.block_size.bit_count() != 1:
        fix = "Use 16, 32, 64, 128, 256, 512 or 1024 B."
        problem = "not a power of two" if protocol.is_matter else "RFC 7959 has no such size"
        raise scenario.error("protocol.block_size", problem, fix)
    if _LONGEST_KEEP_ALIVE_S < protocol.keep_alive < math.inf:
        fix = f"Use at most {_LONGEST_KEEP_ALIVE_S} s (18.2 h), or never."
        raise scenario.error("protocol.keep_alive", "longer than MQTT can express", fix)
    if not protocol.is_mqtt or link is None:
        return
    if protocol.connection == "keep" and link.idle_mode.joins_at_wake:
        problem = f"a device that leaves its {link.kind.title} network loses its connection"
        fix = f"Use new, or `link.idle: {link.kind.frugal_reachable_mode}`."
        raise scenario.error("protocol.connection", problem, fix)
    if settings.connects_anew and any(t.direction == "down" for t in settings.traffic.values()):
        problem = "the broker cannot reach a device that is not connected"
        raise scenario.error("protocol.connection", problem, "Use keep, or send nothing down.")
    if (protocol.tcp.segment or 0) > (most := link.kind.largest_tcp_segment_bytes):
        problem = f"a segment this large does not fit a packet on {link.kind.title}"
        raise scenario.error("protocol.tcp.segment", problem, f"Use at most {most} B.")


def _check_transport(scenario: LoadedScenario) -> None:
    kind = scenario.settings.security.kind
    if kind.is_case:
        fix = "Use `protocol.type: matter`, or choose another."
        raise scenario.error("security.type", "CASE is the security of Matter alone", fix)
    if scenario.settings.protocol.is_mqtt and not kind.is_tls:
        reason = "protects CoAP messages" if kind.is_oscore else "runs on UDP"
        fix = "Use tls1.2 or tls1.3, or `protocol.type: coap`."
        raise scenario.error("security.type", f"MQTT runs on TCP, and {kind.name} {reason}", fix)
    if not scenario.settings.protocol.is_mqtt and kind.is_tls:
        fix = f"Use dtls{kind.version} or oscore, or `protocol.type: mqtt`."
        raise scenario.error("security.type", f"CoAP runs on UDP, and {kind.name} on TCP", fix)


def _check_forgotten_keys(scenario: LoadedScenario) -> None:
    """Refuses a section that lacks the key on which its others depend.

    A forgotten `type` would price a secured device as an open one, and a forgotten `key_exchange`
    would price certificates as a pre-shared key.
    """
    security = scenario.settings.security
    if security.model_fields_set and "type" not in security.model_fields_set:
        fix = "Add `type: dtls1.2`, or `type: none` to switch these settings off."
        raise scenario.error("security.type", "missing", fix)
    given = security.model_fields_set
    # A `signature` brings certificates of its own.
    of_the_suite = {"curve"} if security.signature else {"authentication", "curve"}
    if given & of_the_suite and "key_exchange" not in given:
        fix = "Add `key_exchange: ecdhe-ecdsa`; `psk` has no curve or certificates."
        raise scenario.error("security.key_exchange", "missing", fix)
    if "rsa_bits" in given and "key_exchange" not in given:
        fix = "Add `key_exchange: ecdhe-rsa`, `dhe-rsa` or `dhe-psk`; `psk` has no RSA key."
        raise scenario.error("security.key_exchange", "missing", fix)


def _check_options(scenario: LoadedScenario) -> None:
    security = scenario.settings.security
    if not security.shakes_hands and math.isfinite(security.handshake.every):
        problem = "OSCORE with a pre-shared context has no handshake"
        fix = "Write never, or use `key_exchange: edhoc`."
        raise scenario.error("security.handshake.every", problem, fix)
    if security.kind.is_oscore and security.resumption:
        raise scenario.error("security.resumption", "EDHOC has none", "Remove it.")
    if security.connection_id and not security.kind.is_dtls:
        problem = f"Connection ID belongs to DTLS, and not to {security.type}"
        raise scenario.error("security.connection_id", problem, "Remove it.")
