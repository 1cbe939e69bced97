"""All that the rest of the program knows of a type of link. Each module of `types` gives one."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import create_model

from cipherwatt.links import types
from cipherwatt.links.mac import Mac
from cipherwatt.model.channel import Channel
from cipherwatt.model.exchange import Exchange
from cipherwatt.model.link_profile import IdleMode, LinkProfile
from cipherwatt.model.outcomes import NodeOutcomes
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.settings import Protocol
from cipherwatt.protocols.stack import Connection, ProtocolStack
from cipherwatt.support.documents.fields import key
from cipherwatt.support.documents.section import Section

BARE_STACK = "bare"

S = TypeVar("S", bound=type[Section])


@dataclass(frozen=True)
class Ns3Model:
    """What the sampler must know of the link's model in the ns-3 worker."""

    effort_a_frame: int
    """For each radio that receives it. The worker makes some 60,000 units of effort a second."""
    loses_collisions: bool
    """Collisions can use up the MAC's attempts, which importance sampling cannot force."""
    pcap_link_type: int


@dataclass(frozen=True)
class OwnSection:
    """The keys that only one kind of link has, under one name in a scenario and in a stack."""

    name: str
    description: str
    in_scenario: type[Section]
    """The user's choices, under `link`. Every key has a default."""
    in_stack: type[Section]
    """The figures of the network."""
    profile: Callable[[Any, Any, LinkProfile], LinkProfile]
    """Adds what those two imply to the stack's profile. It may raise BadValueError."""


@dataclass(frozen=True)
class LinkType:
    name: str
    """As `link.type` and a radio's `type` give it."""
    title: str
    mac: Mac | None
    """None where the network grants the air, or where the type has its own `play`."""
    idle_modes: tuple[IdleMode, ...]
    """Those that the server can reach come from the most frugal to the least."""
    usual_stacks: dict[str | None, str] = field(default_factory=dict)
    """By the idle mode that a scenario sets, which is None if it sets none."""
    forwards: bool = False
    """Devices relay for each other. Otherwise each must reach the one access point itself."""
    most_devices: int | None = None
    listens_while_awake: bool = False
    """An awake device hears frames while it computes too, and not only when it expects one."""
    frame_security_bytes: int | None = None
    """What `link.frame_security` adds to a frame. None if the link has no such setting."""
    poll_airtime_s: Callable[[int], float] | None = None
    """Of a poll, from the bytes of frame security. Only a link whose devices poll has it."""
    relayed_header_bytes: int = 0
    """What a packet's header grows by on the hops that are not the device's own."""
    tcp_header_bytes: int = 20 - 8
    """What TCP's header takes beyond that of UDP."""
    tcp_segment_bytes: int = 536
    largest_tcp_segment_bytes: int = 1460
    tcp_piece_bytes: int = 16 << 10
    """A longer stream is played as pieces of about this size, which take some hundred frames."""
    timeout_of_long_flights_s: float = 1.0
    """DTLS's first timeout by default, where flights hold post-quantum certificates."""
    matter_defaults: dict[str, float] = field(default_factory=dict)
    """The defaults that Matter has on this link alone, by dotted key."""
    ns3: Ns3Model | None = None
    """None if only the analytic engine can play it."""
    is_in_cooja: bool = False
    own_section: OwnSection | None = None
    defaults: dict[str, object] = field(default_factory=dict)
    """The defaults that other keys have on this link, by dotted key."""
    protocols: tuple[str, ...] = ("coap", "mqtt", "matter")
    """The values of `protocol.type` that it carries."""
    native_stack: Callable[[Protocol, Security, Connection, Any], ProtocolStack] | None = None
    """For `protocol.type: native`. Its last argument is the channel's `own_terms`."""
    play: Callable[[Exchange, Channel], NodeOutcomes] | None = None
    """Works out an exchange under independent loss, in place of the analytic engine's models."""
    savings: Callable[[Any, IdleMode], Iterable[dict[str, str]]] = lambda own, idle: ()
    """Gives settings that may make a wake cheaper, from the own section and the idle mode."""
    is_metered: bool = False
    """Its operator counts data or airtime, so a result gives both."""

    def usual_stack(self, idle: str | None) -> str:
        # A link with figures of its own has no bare stack, even for an idle mode that it refuses.
        return self.usual_stacks.get(
            idle, self.usual_stacks[None] if self.own_section else BARE_STACK
        )

    def poll_s(self, overhead_bytes: int) -> float:
        """Gives the airtime of a poll, on a link that has them."""
        assert self.poll_airtime_s
        return self.poll_airtime_s(overhead_bytes)

    @property
    def frugal_reachable_mode(self) -> str:
        """Gives the idle mode to suggest for a device that the server must reach."""
        return next((mode.name for mode in self.idle_modes if mode.is_reachable), "")


@cache
def link_types() -> dict[str, LinkType]:
    """Gives every type by its name."""
    modules = pkgutil.iter_modules(types.__path__, f"{types.__name__}.")
    values = (each for one in modules for each in vars(importlib.import_module(one.name)).values())
    found = (each for each in values if isinstance(each, LinkType))
    return {each.name: each for each in sorted(found, key=lambda each: each.name)}


def link_type(name: str) -> LinkType:
    return link_types()[name]


def own_sections() -> list[OwnSection]:
    sections = (each.own_section for each in link_types().values())
    return list({each.name: each for each in sections if each}.values())


def with_own_sections(part: Callable[[OwnSection], type[Section]]) -> Callable[[S], S]:
    """Decorates a section, so that it has an optional key for each link's own section."""

    def extended(section: S) -> S:
        fields: dict[str, Any] = {
            each.name: (part(each) | None, key(None, each.description)) for each in own_sections()
        }
        whole: Any = create_model(
            section.__name__, __base__=section, __module__=section.__module__, **fields
        )
        return whole  # type: ignore[no-any-return]

    return extended


def mac_of(channel: Channel) -> Mac:
    """Gives the MAC of the channel's link, with the channel's number of attempts."""
    return _mac_with(channel.link, channel.mac_attempts)


@cache
def _mac_with(type_name: str, attempts: int | None) -> Mac:
    mac = link_type(type_name).mac
    assert mac is not None
    if attempts is None:
        return mac
    return replace(mac, windows=(mac.windows + mac.windows[-1:] * attempts)[:attempts])


def ns3_model(type_name: str) -> Ns3Model:
    """Gives the model of a type that ns-3 has been chosen for, and that therefore has one."""
    model = link_type(type_name).ns3
    assert model is not None
    return model


def idle_mode(type_name: str, name: str) -> IdleMode:
    """Finds an idle mode of this type. Failing that, it gives another type's, to be refused."""
    candidates = (link_type(type_name), *link_types().values())
    return next(mode for each in candidates for mode in each.idle_modes if mode.name == name)


def idle_mode_names() -> list[str]:
    modes = (mode for each in link_types().values() for mode in each.idle_modes)
    return list(dict.fromkeys(mode.name for mode in modes))
