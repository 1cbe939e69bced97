"""The settings of a scenario that lie outside a standard."""

from collections.abc import Iterator, Mapping
from typing import Any

from cipherwatt.model.warning import Code
from cipherwatt.scenario.settings import Settings
from cipherwatt.support import units

_CODES = (Code.OUTSIDE_STANDARD.value, Code.NONSTANDARD_SUITE.value)


def outside_standard(settings: Settings, result: Mapping[str, Any]) -> list[str]:
    """Lists what the run's own warnings say of it, and then the finer points."""
    warnings = zip(result["warning_codes"], result["warnings"], strict=True)
    found = [message for code, message in warnings if code in _CODES]
    return [*found, *_finer_points(settings)] if settings.traffic or settings.ota else found


def _finer_points(settings: Settings) -> Iterator[str]:
    security, handshake = settings.security, settings.security.handshake
    if security.type == "dtls1.2" and handshake.timeout < 1:
        yield "security.handshake.timeout is below the 1 s that RFC 6347 (4.2.4.1) recommends."
    if not security.resumption:
        return
    if security.kind.version == "1.2" and handshake.full_every > units.DAY_S:
        yield (
            "security.handshake.full_every lets a session be resumed for longer than the 24 h "
            "that RFC 5246 (F.1.4) suggests."
        )
    # Each handshake of 1.3 brings a new ticket, which waits for the next one.
    if security.kind.version == "1.3" and 7 * units.DAY_S < handshake.every < handshake.full_every:
        yield "security.handshake.every outlasts the 7 d that RFC 8446 (4.6.1) allows a ticket."
