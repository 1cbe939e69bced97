"""What a scenario's protocols make of its traffic: the exchanges of each wake, in order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cipherwatt.model.exchange import Exchange
from cipherwatt.protocols import records
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.settings import Protocol
from cipherwatt.protocols.terms import Flights

Records = tuple[tuple[int, int], ...]
"""Sizes of plaintext, each with how often it occurs."""


@dataclass(frozen=True)
class Part:
    exchange: Exchange
    repeats: int = 1
    sealed: Records = ()
    opened: Records = ()
    """By the device, in one exchange."""
    essential: bool = False
    """If it fails, the rest of the wake is given up."""
    tries: int = 1
    first: Exchange | None = None
    after_failure: Exchange | None = None
    """In place of `exchange`, where what came just before makes a difference."""
    token_bytes: int = 0
    """What the device chooses at random, in one exchange."""

    @property
    def opening(self) -> Exchange:
        return self.first or self.exchange

    @property
    def exchanges(self) -> list[Exchange]:
        return list(filter(None, (self.first, self.exchange, self.after_failure)))


@dataclass(frozen=True)
class Messages:
    """What one wake of some traffic carries."""

    size: int
    response: int = 0
    count: int = 1
    downward: bool = False
    """The server starts the exchange."""


@dataclass(frozen=True)
class Connection:
    """What the link and the rest of the device mean for the protocols."""

    tcp_segment_bytes: int
    tcp_piece_bytes: int
    has_bursts: bool = False
    """Loss comes in bursts, so an exchange depends on how the one before it went."""
    is_new_each_wake: bool = False
    subscribes: bool = False
    """The device expects messages from an MQTT broker."""
    fast_poll_s: float = 0.0
    slow_poll_s: float = 0.0
    """The periods of the device's polls, where the protocol's timers allow for them."""


class ProtocolStack(ABC):
    timeout_key: str
    """Where the scenario sets how long the device waits for an answer."""
    failure_ends_session = True
    """The device takes its session for lost when a message goes unanswered."""

    def __init__(self, protocol: Protocol, security: Security, connection: Connection) -> None:
        self.protocol, self.security, self.connection = protocol, security, connection
        self.framing = records.device_framing(security)

    @abstractmethod
    def traffic(self, messages: Messages) -> list[Part]: ...

    @abstractmethod
    def update(self, size: int, resume: bool) -> list[Part]: ...

    @abstractmethod
    def opening(self, flights: Flights, compute_s: Sequence[float]) -> Part:
        """Gives a session's start, around the flights of its security handshake.

        `compute_s` is the device's time before each of its own flights, and after the last flight.
        """

    def after_opening(self) -> list[Part]:
        """Gives the exchanges that must follow each handshake."""
        return []

    def end_of_opening(self) -> Part | None:
        """Gives an exchange after each handshake that nobody waits for, if there is one."""
        return None

    def closing(self) -> Part | None:
        """Gives the exchange that ends every wake, if there is one."""
        return None

    def keepalive(self) -> Part | None:
        return None

    def record(self, plaintext: bytes, *, upward: bool) -> bytes:
        """Protects application data with TLS or DTLS."""
        framing = self.framing if upward else records.BARE
        return records.record(plaintext, self.security.type, self.security.cipher, framing)

    def in_sequence(self, parts: list[Part]) -> list[Part]:
        """Lets each exchange know of the one before it, where that makes a difference."""
        bursty = self.connection.has_bursts
        if not (bursty or parts[0].exchange.server_first):
            return parts
        sequence = []
        for part in parts:
            warm = replace(part.exchange, warm=True)
            goes_on = part.tries > 1 or (part.repeats > 1 and not part.essential)
            after_failure = (
                replace(warm, lost_ago_s=_last_wait_s(warm)) if bursty and goes_on else None
            )
            sequence.append(replace(part, exchange=warm, after_failure=after_failure))
        opening, cold = sequence[0], parts[0].exchange
        alone = opening.repeats == 1
        return [
            replace(opening, exchange=cold) if alone else replace(opening, first=cold),
            *sequence[1:],
        ]


def _last_wait_s(exchange: Exchange) -> float:
    if (timer := exchange.flights[0].timer) is None:
        return 0.0
    return timer.timeouts_s()[-1]
