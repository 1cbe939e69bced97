"""Fills in the keys whose defaults follow from the stack, from the server and from other keys.

A key that the scenario sets always wins. Every value that is filled in here is spelled out in the
result's `scenario`, which therefore runs again to the same result.
"""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

from cipherwatt.catalogue.servers import Server
from cipherwatt.catalogue.stacks import Stack
from cipherwatt.links.link_type import BARE_STACK
from cipherwatt.protocols.case import LONGEST_CHAIN
from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.matter_defaults import STACK_IN_PLACE_OF, matter_defaults
from cipherwatt.scenario.settings import Settings
from cipherwatt.support.documents.section import Section

# Estimated: firmware pings a little early, so that a retransmission still comes in time.
_PING_SHARE_OF_TIMEOUT = 0.9
# Estimated: a chain seldom has more certificates.
_MOST_IMPLIED_DEPTH = 4
# RFC 6347, 4.2.4.1 and RFC 9147, 5.8.2.
_USUAL_HANDSHAKE_TIMEOUT_S = 1.0

_STACK_KEYS = ("idle", "dtim", "frame_security", "mac_attempts", "csl_timeout")

S = TypeVar("S", bound=Section)


def with_usual_stack(scenario: LoadedScenario) -> Settings:
    """Returns the settings with the usual stack for their idle mode, unless they name a stack.

    The protocol's defaults come first, since they may choose that mode and the server's file.
    """
    settings, defaults = scenario.settings, _further_defaults(scenario.settings)
    for key, value in defaults.items():
        settings = _filled_at(settings, key, value)
    if (link := settings.link) is None:
        return settings
    if (own := link.kind.own_section) and link.own_settings is None:
        link = _replaced(link, **{own.name: own.in_scenario()})
    has_mode = "idle" in link.model_fields_set or "link.idle" in defaults
    name = link.kind.usual_stack(link.idle if has_mode else None)
    if settings.protocol.is_matter:
        name = STACK_IN_PLACE_OF.get(name, name)
    # A Cooja log holds what its stack does, and a module that joins by itself has its own.
    joins_by_itself = scenario.has_radio_module and scenario.given_figure("join_time")
    # Choosing an engine for a scenario without a link must not give it one that polls.
    names_only_engine = link.model_fields_set <= {"engine", "effort"} and not settings.uses_link
    if not own and (link.engine == "cooja" or joins_by_itself or names_only_engine):
        name = BARE_STACK
    return settings.model_copy(update={"link": _filled(link, stack=name)})


def _further_defaults(settings: Settings) -> dict[str, Any]:
    """Gives the defaults that the type of link and the protocol bring, by dotted key."""
    return (settings.link.kind.defaults if settings.link else {}) | matter_defaults(settings)


def with_stack_defaults(settings: Settings, stack: Stack) -> Settings:
    """Returns the settings with the stack's values for the keys that they leave out."""
    assert settings.link is not None
    protocol = _filled(settings.protocol, **_given(stack, "max_interval"))
    poll = _filled(settings.link.poll, **_given(stack.poll, "every", "fast", "active"))
    link = _filled(settings.link, **_given(stack, *_STACK_KEYS))
    return settings.model_copy(update={"link": _replaced(link, poll=poll), "protocol": protocol})


def with_own_suite(scenario: LoadedScenario) -> Settings:
    """Returns the settings with the user's suite in them, if they name the file of one."""
    settings = scenario.settings
    if scenario.own_suite is None:
        return settings
    security = settings.security.with_suite(scenario.own_suite.entry)
    return settings.model_copy(update={"security": security})


def with_implied_keys(settings: Settings, server: Server | None) -> Settings:
    """Returns the settings with every implied key filled in. A device may have no server."""
    settings = settings.model_copy(update={"security": _with_suite_defaults(settings.security)})
    if settings.link is None or server is None:
        return settings
    # The firmware was written for its server, so it knows that server's timeouts. A timeout that
    # the scenario names itself comes as a surprise.
    timeouts = timeouts_of(server, over_tcp=settings.protocol.is_mqtt)
    never = dict.fromkeys(settings.link.model_fields_set & timeouts.keys(), math.inf)
    link = _filled(settings.link, server_delay=server.server_delay, **timeouts)
    expected = settings.model_copy(update={"link": link.model_copy(update=never)})

    protocol = _filled(settings.protocol, ping=_ping_s(expected))
    expected = expected.model_copy(update={"protocol": protocol})
    handshake = _filled(
        settings.security.handshake,
        after_silence=after_silence_s(expected),
        timeout=_handshake_timeout_s(settings),
    )
    security = _replaced(settings.security, handshake=handshake)
    return settings.model_copy(update={"link": link, "protocol": protocol, "security": security})


def implied_values(scenario: LoadedScenario) -> dict[str, list[Any]]:
    """Gives, by dotted key, the values that an implied key may have if the scenario omits it."""
    settings = scenario.settings
    values: dict[str, list[Any]] = {
        "security.certificates.depth": [implied_depth(settings.security)],
        "security.handshake.timeout": [_handshake_timeout_s(settings)],
    }
    values |= {key: [value] for key, value in _further_defaults(settings).items()}
    if scenario.server and scenario.stack:
        server, stack = scenario.server.entry, scenario.stack.entry
        if stack.max_interval:
            values["protocol.max_interval"] = [stack.max_interval]
        values |= {f"link.{name}": [each] for name, each in _given(stack, *_STACK_KEYS).items()}
        values |= {f"link.poll.{name}": [each] for name, each in stack.poll if each is not None}
        timeouts = timeouts_of(server, over_tcp=settings.protocol.is_mqtt)
        values |= {f"link.{name}": [timeout_s] for name, timeout_s in timeouts.items()}
        values["link.server_delay"] = [server.server_delay]
        values["security.handshake.after_silence"] = [math.inf, *timeouts.values()]
    return values


def implied_keys_that_are_set(section: Section, prefix: str = "") -> Iterator[str]:
    """Names the keys that would have been implied if the scenario did not set them.

    Setting one to its implied value is a change, since it then follows no other key any more.
    """
    for name, field in type(section).model_fields.items():
        if name not in section.model_fields_set:
            continue
        if field.default_factory:
            yield prefix + name
        elif isinstance(value := getattr(section, name), Section):
            yield from implied_keys_that_are_set(value, f"{prefix}{name}.")


def timeouts_of(server: Server, *, over_tcp: bool) -> dict[str, float]:
    """Gives the server's timeouts, by their keys under `link`."""
    nat_timeout_s = server.nat_timeout
    if over_tcp and server.tcp_nat_timeout:
        nat_timeout_s = server.tcp_nat_timeout
    return {"nat_timeout": nat_timeout_s, "server_idle_timeout": server.server_idle_timeout}


def overrides_of_server(settings: Settings, server: Server) -> list[str]:
    """Names the keys under `link` whose values are not those of the server's file."""
    own = {
        "server_delay": server.server_delay,
        **timeouts_of(server, over_tcp=settings.protocol.is_mqtt),
    }
    return [name for name, value in own.items() if getattr(settings.link, name) != value]


def after_silence_s(settings: Settings) -> float:
    """Gives the silence after which firmware that knows these timeouts shakes hands first."""
    timeout_s = settings.session_timeout_s
    if settings.sessions_go_by_address or settings.longest_silence_s > timeout_s:
        return timeout_s
    return math.inf


def implied_depth(security: Security) -> int:
    """Gives the number of certificates that a server's chain of this size usually holds."""
    if not (security.certificates.server and (signature := security.chosen_signature)):
        return LONGEST_CHAIN if security.kind.is_case else 1
    most = LONGEST_CHAIN if security.kind.is_case else _MOST_IMPLIED_DEPTH
    return min(signature.certificates_in(security.certificates.server), most)


def _handshake_timeout_s(settings: Settings) -> float:
    """Gives DTLS's first timeout. One that expires while a flight crosses would flood the link."""
    if settings.link and settings.security.is_post_quantum and settings.security.kind.is_dtls:
        return settings.link.kind.timeout_of_long_flights_s
    return _USUAL_HANDSHAKE_TIMEOUT_S


def _ping_s(settings: Settings) -> float:
    """Gives the period of the CoAP pings that keep a device reachable. Others have their own."""
    assert settings.link is not None
    timeout_s = min(settings.link.nat_timeout, settings.session_timeout_s)
    lapses = settings.longest_silence_s > timeout_s
    if settings.must_be_reachable and lapses and settings.protocol.is_coap:
        return max(float(math.floor(_PING_SHARE_OF_TIMEOUT * timeout_s)), 1.0)
    return math.inf


def _with_suite_defaults(security: Security) -> Security:
    certificates = _filled(security.certificates, depth=implied_depth(security))
    connection_id = security.connection_id
    # The padding is a habit of Mbed TLS, which has no DTLS 1.3.
    if connection_id and security.type == "dtls1.3":
        connection_id = _filled(connection_id, padding=1)
    return _replaced(security, certificates=certificates, connection_id=connection_id)


def _given(section: Section, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(section, name)) is not None}


def _filled(section: S, **defaults: Any) -> S:
    """Returns the section with these values for the keys that the scenario leaves out."""
    left_out = defaults.keys() - section.model_fields_set
    return _replaced(section, **{name: defaults[name] for name in left_out})


def _filled_at(section: S, key: str, default: Any) -> S:
    """Does the same for one dotted key, unless a section on the way to it is left out."""
    name, _, rest = key.partition(".")
    if not rest:
        return _filled(section, **{name: default})
    inner = getattr(section, name)
    return _replaced(section, **{name: inner and _filled_at(inner, rest, default)})


def _replaced(section: S, **values: Any) -> S:
    """Returns the section with these values, which do not count as set by the scenario."""
    copy = section.model_copy()
    vars(copy).update(values)
    return copy
