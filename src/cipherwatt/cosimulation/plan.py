"""What is provisioned: credentials, and the reference's plan (emulation/reference/plan.h)."""

import math
import struct
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

from cipherwatt.build.policies import policies_of
from cipherwatt.firmware import suites, terms
from cipherwatt.firmware.peer import credentials
from cipherwatt.model.work import HandshakeSpec
from cipherwatt.protocols import records
from cipherwatt.protocols.coap_stack import BLOCK_TRIES
from cipherwatt.protocols.handshake_plan import HandshakePlan
from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.activity_settings import CHECK_NAME
from cipherwatt.scenario.loaded import DEMAND_NAME
from cipherwatt.scenario.recurring import Recurring
from cipherwatt.scenario.settings import Settings

FOREVER = 2**64 - 1
VENDOR_KEYS = "secp256r1"
"""The authority of these credentials signs the updates."""

_POLICY, _JOB = struct.Struct("<5Q14I"), struct.Struct("<2Q5I244s")
_USUAL_SEED_BITS = 256
# As in emulation/firmware/session.c.
_PRE_SHARED = {"psk": b"not a secret key", "psk-identity": b"device-0001"}
_CERTIFIED = ("authority-certificate", "device-certificate", "device-key")


class _Kind(IntEnum):
    RESEED = 0
    DEMAND = 1
    REPORT = 2
    UPDATE = 3


def handshake_spec(security: Security) -> HandshakeSpec:
    """Gives the full handshake of a suite that our firmware runs."""
    spec = HandshakePlan.of_settings(security).spec
    assert spec is not None
    return spec


def session_spec(settings: Settings) -> HandshakeSpec:
    """Gives the handshake that the firmware is told to run. Without security, any will do."""
    if not settings.security.is_on:
        return suites.record_session("aes-128-ccm-8")
    return replace(handshake_spec(settings.security), resumed=settings.security.resumption)


def provisions(settings: Settings, install: str) -> dict[str, bytes]:
    kind = suites.credentials_for(session_spec(settings))
    return {
        **_PRE_SHARED,
        **dict(zip(_CERTIFIED, credentials(kind, *_CERTIFIED), strict=True)),
        "vendor-certificate": credentials(VENDOR_KEYS, "authority-certificate")[0],
        "plan": _plan(settings, install),
    }


def _microseconds(seconds: float) -> int:
    return min(round(seconds * 1e6), FOREVER) if math.isfinite(seconds) else FOREVER


def _plan(settings: Settings, install: str) -> bytes:
    assert settings.link is not None
    security, protocol, policies = settings.security, settings.protocol, policies_of(settings)
    handshake, reseed = security.handshake, settings.rng.reseed if settings.rng else None
    # A new address is the doing of a NAT, for which `link.retry.times` has its default.
    moves = settings.cosim and settings.cosim.faults.address_change
    unawares = moves and security.is_on and not security.connection_id
    policy = _POLICY.pack(
        _microseconds(handshake.every),
        _microseconds(handshake.full_every),
        handshake.messages or FOREVER,
        _microseconds(policies.update.wait_s),
        _microseconds(handshake.after_silence),
        security.is_on,
        records.device_framing(security).pad_to if security.connection_id else 0,
        round(handshake.timeout * 1e3),
        math.ceil((reseed.bits if reseed else _USUAL_SEED_BITS) / 8),
        protocol.confirmable,
        _microseconds(protocol.ack_timeout),
        _microseconds(protocol.ack_timeout * (protocol.ack_random_factor - 1)),
        protocol.max_retransmit,
        1 if unawares and settings.link.retry.times is None else policies.retry.times,
        protocol.block_size.bit_length() - 1,
        BLOCK_TRIES if policies.update.resumes else 1,
        policies.update.retries,
        policies.update.resumes,
        install == "swap",
    )
    jobs = list(_jobs(settings))
    head = policy + terms.for_device(session_spec(settings)) + struct.pack("<I", len(jobs))
    return head + bytes(-len(head) % 8) + b"".join(jobs)


def _jobs(settings: Settings) -> Iterator[bytes]:
    """Gives the firmware's jobs. Those that fall due together go in this order."""
    rng = settings.rng
    if rng and rng.reseed:
        # The boot has just seeded it.
        yield _job(_Kind.RESEED, "reseed", rng.reseed.every, first_s=rng.reseed.every)
    if rng and rng.demand:
        yield _recurring(_Kind.DEMAND, DEMAND_NAME, rng.demand, rng.demand.size)
    for name, each in settings.messages.items():
        details = (each.message_bytes, each.messages, each.response > 0)
        if name == CHECK_NAME and settings.ota:
            yield _job(_Kind.REPORT, name, each.period_s, 0, *details, first_s=each.period_s)
        else:
            yield _recurring(_Kind.REPORT, name, each, *details)
    if ota := settings.ota:
        yield _job(_Kind.UPDATE, "ota", ota.every, first_s=ota.every)


def _recurring(kind: _Kind, name: str, when: Recurring, *details: int) -> bytes:
    if when.period_s * 1e6 >= FOREVER / 100:
        return _job(kind, name, math.inf, first_s=math.inf)
    return _job(kind, name, when.period_s, when.every is None, *details, first_s=0.0)


def _job(kind: _Kind, name: str, period_s: float, *details: int, first_s: float) -> bytes:
    padded = (*details, 0, 0, 0, 0)[:4]
    return _JOB.pack(_microseconds(first_s), _microseconds(period_s), kind, *padded, name.encode())
