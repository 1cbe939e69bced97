"""What is said over a link, and when. An engine knows this and nothing of CoAP, MQTT or DTLS.

Flights alternate between the two peers. A peer that has all of the flight that it awaits
computes, and then sends its next. Over UDP the rest follows RFC 6347, 4.2.4:

- Sending a flight starts its timer. Datagrams of earlier transmissions count.
- When the timer expires, the peer sends the flight again and doubles the timeout.
- A peer that hears the end of the previous flight again, and `answers_duplicates`, sends its
  own again and restarts the timer. What it hears while it computes waits until it has sent.
- The exchange fails when the device gives up, or when a flight of the server's that opens it, or
  of the device's that ends it, never arrives.

A flight that has `acks` follows RFC 9147, 7 as well, in the way of wolfSSL:

- A peer that holds a part of it no longer sends its own flight again, though its timer runs on.
- When no more of it has come for a quarter of that timer, the peer acknowledges what it holds.
- The sender answers with the rest at once, and leaves out what was acknowledged from then on.
"""

import math
from dataclasses import dataclass
from itertools import accumulate

SERVER_TURNAROUND_S = 0.001
"""Estimated: a server that answers almost at once."""
TIMEOUTS_BEFORE_SMALLER = 2
"""After so many of any one flight, a peer sends its smaller datagrams, as Mbed TLS does."""
ACK_SHARE_OF_TIMEOUT = 0.25
"""A peer waits so long for more of a flight before it acknowledges a part (RFC 9147, 7.1)."""
SYNS = 7
"""Either end of a TCP connection sends its SYN so often before it gives up."""


def back_off_s(first_s: float, doublings: int, ceiling_s: float) -> float:
    """Gives a timeout that has been doubled so often."""
    return min(first_s * 2.0**doublings, ceiling_s)


@dataclass(frozen=True)
class RetryTimer:
    """The first timeout is uniform on [initial_s, initial_s * random_factor]."""

    initial_s: float
    random_factor: float
    ceiling_s: float
    transmissions: int

    def timeouts_s(self, jitter: float = 0.5) -> list[float]:
        """Gives the timeout of each transmission. `jitter`, from 0 to 1, places the first."""
        first_s = self.initial_s * (1 + (self.random_factor - 1) * jitter)
        return [back_off_s(first_s, n, self.ceiling_s) for n in range(self.transmissions)]

    def expiry_after(self, waited_s: float, jitter: float) -> float:
        """Gives the first time at which the timer expires, once it has run for so long."""
        expiries_s = accumulate(self.timeouts_s(jitter), initial=0.0)
        return next((each for each in expiries_s if each >= waited_s), waited_s)


@dataclass(frozen=True)
class Flight:
    datagrams: tuple[bytes, ...]
    """Over TCP, they are written back to back."""
    compute_s: float = 0.0
    """The sender's computing before it can send."""
    timer: RetryTimer | None = None
    answers_duplicates: bool = False
    copies: int = 1
    """Over TCP, how many times the datagrams are written."""
    smaller: tuple[bytes, ...] = ()
    """Sent in place of `datagrams` after `TIMEOUTS_BEFORE_SMALLER`."""
    acks: tuple[bytes, ...] = ()
    """What its receiver sends when it holds only one of the datagrams, only two, and so on."""
    key_datagrams: int = 0
    """So many datagrams bring the keys to the rest, which is discarded if it comes before them."""

    @property
    def versions(self) -> tuple[tuple[bytes, ...], ...]:
        """Gives each set of datagrams that makes up the whole flight."""
        return (self.datagrams, self.smaller) if self.smaller else (self.datagrams,)

    @property
    def size(self) -> int:
        return self.copies * sum(map(len, self.datagrams))


@dataclass(frozen=True)
class TcpStack:
    """The timers and the first window of one end, as in models/ns3/tcp.cc."""

    syn_timeouts_s: tuple[float, ...]
    least_timeout_s: float
    least_margin_s: float
    """A timeout exceeds the mean round trip by at least this much."""
    ack_delay_s: float
    first_window_segments: int
    ceiling_s: float = 60.0

    def timeout_s(self, round_trip_s: float, deviation_s: float) -> float:
        """Gives the timeout of RFC 6298, before any back-off."""
        return max(self.least_timeout_s, round_trip_s + max(self.least_margin_s, 4 * deviation_s))

    def timeouts_s(self, first_s: float, patience_s: float) -> list[float]:
        """Gives the timeouts of a segment that is never answered. Giving up cuts the last short."""
        timeouts_s: list[float] = []
        while patience_s > 0:
            timeouts_s.append(min(first_s, patience_s))
            first_s, patience_s = back_off_s(first_s, 1, self.ceiling_s), patience_s - first_s
        return timeouts_s


_LINUX = TcpStack(
    syn_timeouts_s=tuple(back_off_s(1.0, n, math.inf) for n in range(SYNS)),
    least_timeout_s=0.2,
    least_margin_s=0.2,
    ack_delay_s=0.04,
    first_window_segments=10,
)


@dataclass(frozen=True)
class Tcp:
    """A connection's settings. Unless the exchange `opens` its connection, it finds one open."""

    segment_bytes: int
    window_bytes: int
    give_up_s: float
    """The longest that either end waits without progress."""
    opens: bool = False
    closes: bool = False

    @property
    def device_stack(self) -> TcpStack:
        """Gives lwIP's. Its timers tick every 500 and 250 ms, so these are their means."""
        return TcpStack(
            syn_timeouts_s=(2.75,) * SYNS,
            least_timeout_s=1.25,
            least_margin_s=0.001,
            ack_delay_s=0.125,
            first_window_segments=min(max(4380 // self.segment_bytes, 2), 4),
        )

    @property
    def server_stack(self) -> TcpStack:
        return _LINUX


@dataclass(frozen=True)
class Exchange:
    """With no flights, it is one poll of the device's parent that finds nothing. A poll fails,
    as flight 0, when the device hears no ACK for any of the MAC's attempts."""

    flights: tuple[Flight, ...]
    final_compute_s: float = 0.0
    """The device's computing after the last flight."""
    port: int = 5683
    tcp: Tcp | None = None
    server_first: bool = False
    confirmed: bool = True
    """If it ends with the device's flight, the device stays until the server has that."""
    needs_answer: bool = False
    """One that the server starts succeeds only if the server hears the answer in time."""
    warm: bool = False
    """It follows another at once: the link has just worked, and the device expects it."""
    lost_ago_s: float | None = None
    """It follows one that failed, whose last transmission was this long ago."""
    drops: tuple[int, ...] = ()
    """The packets that are lost beyond the border router, counting both directions from 1."""
    follow_up: RetryTimer | None = None
    """Of the message that the device sends behind its last flight. If that flight has to be sent
    again, the message was in vain, and the device waits on until this timer next expires."""

    @property
    def resent_at_s(self) -> list[float]:
        """Gives about when an unanswered first flight goes out again, and lastly is given up."""
        if (tcp := self.tcp) is None:
            timer = self.flights[0].timer
            return list(accumulate(timer.timeouts_s() if timer else ()))
        stack = tcp.device_stack
        if not tcp.opens:
            return list(accumulate(stack.timeouts_s(stack.least_timeout_s, tcp.give_up_s)))
        *resent_s, refused_s = accumulate(stack.syn_timeouts_s)
        given_up_s = min(refused_s, tcp.give_up_s)
        return [*(each for each in resent_s if each < given_up_s), given_up_s]

    def is_devices(self, flight: int) -> bool:
        return (flight % 2 == 1) == self.server_first

    def size(self, *, upward: bool) -> int:
        flights = enumerate(self.flights)
        return sum(each.size for index, each in flights if self.is_devices(index) == upward)
