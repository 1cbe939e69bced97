"""LoRaWAN's frames: uplinks and their answers, the join, and the fragments of an update."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cipherwatt.links.types.lorawan.terms import Terms
from cipherwatt.model.exchange import Exchange, Flight, RetryTimer
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.settings import Protocol
from cipherwatt.protocols.stack import Connection, Messages, Part, ProtocolStack
from cipherwatt.protocols.terms import Flights
from cipherwatt.support.errors import BadValueError

JOIN_REQUEST, UNCONFIRMED_UP, CONFIRMED_UP = 0x00, 0x40, 0x80
"""The first byte of an uplink, MHDR."""

# MHDR, FHDR and the MIC. A payload also needs the byte of its port.
_EMPTY_FRAME_BYTES = 1 + 7 + 4
JOIN_REQUEST_BYTES = 23
_SESSION_KEYS_BYTES = 2 * 16
# TS004, Fragmented Data Block Transport: a command's byte and an index of 14 bits.
_FRAGMENT_HEADER_BYTES, _MOST_FRAGMENTS = 3, 2**14 - 1
# Estimated: its code needs about two fragments more than the image has.
_SPARE_FRAGMENTS = 2
# Our choice: a download is broken off after so many uplinks in a row bring no fragment.
_FRAGMENT_TRIES = 32
# Our choice: a device that gets no answer to so many requests rests, and then tries again
# with its next message.
JOIN_TRIES = 8


def _frame_bytes(payload: int) -> int:
    return _EMPTY_FRAME_BYTES + (1 + payload if payload else 0)


class LorawanStack(ProtocolStack):
    """AES-CTR and AES-CMAC protect a frame. That is the work of AES-CCM, which prices it."""

    timeout_key = "link.lorawan"
    failure_ends_session = False

    def __init__(
        self, protocol: Protocol, security: Security, connection: Connection, terms: Terms
    ) -> None:
        super().__init__(protocol, security, connection)
        self._terms = terms

    def traffic(self, messages: Messages) -> list[Part]:
        terms = self._terms
        is_answered = terms.confirmed or messages.response
        part = self._part(
            CONFIRMED_UP if terms.confirmed else UNCONFIRMED_UP,
            _frame_bytes(messages.size),
            _frame_bytes(messages.response) if is_answered else 0,
            terms.transmissions,
        )
        if messages.count == 1:
            return [part]
        later = replace(part.exchange, warm=True)
        return [replace(part, exchange=later, first=part.exchange, repeats=messages.count)]

    def update(self, size: int, resume: bool) -> list[Part]:
        """In class A each fragment needs an empty uplink, which opens a window for it.

        The fragments are coded, so any further one makes up for one that is lost.
        """
        room = self._terms.largest_down_bytes
        fragments = math.ceil(size / (room - _FRAGMENT_HEADER_BYTES)) + _SPARE_FRAGMENTS
        if fragments > _MOST_FRAGMENTS:
            problem = f"it needs {fragments:,} fragments, and LoRaWAN numbers {_MOST_FRAGMENTS:,}"
            fix = "Send a `delta`, or lower `link.lorawan.spreading_factor`."
            raise BadValueError(problem, fix)
        part = self._part(UNCONFIRMED_UP, _frame_bytes(0), _frame_bytes(room), 1)
        paced = replace(part.exchange, warm=True)
        return [
            replace(part, exchange=paced, repeats=fragments, essential=True, tries=_FRAGMENT_TRIES)
        ]

    def opening(self, flights: Flights, compute_s: Sequence[float]) -> Part:
        accept_bytes = self._terms.join_accept_bytes
        part = self._part(JOIN_REQUEST, JOIN_REQUEST_BYTES, accept_bytes, JOIN_TRIES)
        return replace(part, opened=(*part.opened, (_SESSION_KEYS_BYTES, 1)))

    def _part(self, header: int, up_bytes: int, down_bytes: int, transmissions: int) -> Part:
        """Gives an uplink, and the downlink that answers it unless that has no bytes."""
        terms = self._terms
        second = (terms.join_windows if header == JOIN_REQUEST else terms.windows)[1]
        wait_s = second.opens_s + second.length_s
        if header != UNCONFIRMED_UP:
            wait_s += terms.repeat_wait_s
        period_s = terms.uplink.airtime_s(up_bytes, has_crc=True)
        period_s += max(wait_s, terms.rest_s(up_bytes))
        timer = RetryTimer(period_s, 1.0, period_s, transmissions)
        uplink = Flight((bytes([header]).ljust(up_bytes, b"\0"),), timer=timer)
        if not down_bytes:
            return Part(Exchange((uplink,), confirmed=False), sealed=((up_bytes, 1),))
        exchange = Exchange((uplink, Flight((bytes(down_bytes),))))
        return Part(exchange, sealed=((up_bytes, 1),), opened=((down_bytes, 1),))
