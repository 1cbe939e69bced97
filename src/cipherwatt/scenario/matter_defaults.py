"""The defaults that `protocol.type: matter` gives to other keys. "The SDK" is Matter's."""

import math
from typing import Any

from cipherwatt.protocols import matter
from cipherwatt.scenario.settings import Settings
from cipherwatt.support.units import DAY_S

ON_ANY_LINK = {
    "link.server": "local",
    "security.type": "case",
    "security.key_exchange": "case",
    "security.cipher": matter.CIPHER,
    "security.authentication": "mutual",
    "security.resumption": True,
    "security.handshake.full_every": math.inf,
    # The SDK's requestor asks once a day. It starts a broken download afresh, at its next query.
    "ota.poll": float(DAY_S),
    "ota.resume": False,
    "ota.retry_wait": float(DAY_S),
}

STACK_IN_PLACE_OF = {"thread": "matter-sit"}
"""Matter's own stack, by the usual one that it extends."""
LONGEST_SIT_POLL_S = 15.0
"""A device that polls less often must be one with a long idle time."""
_SHORTEST_LIT_ACTIVE_S = 5.0


def matter_defaults(settings: Settings) -> dict[str, Any]:
    """Gives them by dotted key. A device with another protocol, or with no link, has none."""
    if not (settings.protocol.is_matter and (link := settings.link)):
        return {}
    # A controller must be able to reach its devices.
    reachable = {"link.idle": link.kind.frugal_reachable_mode or link.idle}
    return ON_ANY_LINK | reachable | link.kind.matter_defaults


def is_short_idle(settings: Settings) -> bool:
    """Tells whether the active mode is too short for a device with a long idle time."""
    assert settings.link is not None
    return settings.link.poll.active < _SHORTEST_LIT_ACTIVE_S
