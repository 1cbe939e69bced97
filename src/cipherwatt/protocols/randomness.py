"""The random bytes that a handshake takes, as counted in Mbed TLS 3.6.

docs/reference/entropy-sources.md gives the counts.
"""

from collections.abc import Iterator
from dataclasses import replace

from cipherwatt.protocols.case import Case
from cipherwatt.protocols.edhoc import Edhoc
from cipherwatt.protocols.handshake_plan import HandshakePlan
from cipherwatt.protocols.security_settings import Security

_HELLO_BYTES = 32


def random_draws(security: Security, resumed: bool) -> tuple[int, int]:
    """Counts the requests that the device makes of its generator, and their bytes in all."""
    if not security.shakes_hands:
        return 0, 0
    if security.uses_edhoc:
        sizes = list(Edhoc.of_settings(security).random_draws())
    elif security.kind.is_case:
        sizes = list(Case.of_settings(security, resumed=resumed).random_draws())
    else:
        sizes = list(_in_tls(replace(HandshakePlan.of_settings(security), resumed=resumed)))
    return len(sizes), sum(sizes)


def _in_tls(plan: HandshakePlan) -> Iterator[int]:
    yield _HELLO_BYTES
    if plan.key_share:
        yield from plan.key_share.random
    if plan.signature and plan.mutual:
        if plan.is_1_3:
            yield from plan.signature.salt
        yield from plan.signature.random
