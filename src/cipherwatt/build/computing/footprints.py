"""The flash and the RAM of a handshake that our firmware does not run, estimated from its parts.

It is our nearest handshake, with the algorithms that that lacks, and with room for longer messages.
docs/explanation/post-quantum.md lists the terms.
"""

from collections.abc import Iterable
from dataclasses import replace

from cipherwatt.build.computing.composed_traces import memory_of
from cipherwatt.build.computing.crypto import Crypto
from cipherwatt.firmware import rows, suites
from cipherwatt.firmware.engines import Firmware, ShippedTable
from cipherwatt.firmware.primitives import PRIMITIVES, in_less_ram
from cipherwatt.model.warning import Code
from cipherwatt.model.work import CURVES, HandshakeSpec, Memory
from cipherwatt.protocols.handshake_plan import HandshakePlan
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.suites import MODULI, Call

# MBEDTLS_SSL_IN_CONTENT_LEN and OUT_CONTENT_LEN in emulation/firmware/tls_config.h. Mbed TLS needs
# each handshake message whole in its buffer.
_BUFFER_BYTES = 2048


def fitted_to_the_chip(crypto: Crypto, plan: HandshakePlan) -> HandshakePlan:
    """Checks the handshake's memory. Where RAM is short, it signs by any build that needs less."""
    security, chip = crypto.scenario.settings.security, crypto.scenario.chip
    if plan.spec or not (chip and chip.timing):
        return plan
    firmware = crypto.firmware
    if (
        plan.scheme
        and plan.signature
        and _lacks_ram(firmware, _footprint(firmware, plan, security))
    ):
        sign, verify = (
            _leaner_builds(crypto, each) for each in (plan.signature.sign, plan.signature.verify)
        )
        leaner = {plan.scheme: plan.signature.model_copy(update={"sign": sign, "verify": verify})}
        plan = replace(plan, suite=plan.suite.model_copy(update={"signatures": leaner}))
    with crypto.fitting("security"):
        firmware.require_room(
            "the handshake, by an estimate,", _footprint(firmware, plan, security)
        )
    return plan


def calls_that_fit(crypto: Crypto, calls: tuple[Call, ...]) -> tuple[Call, ...]:
    """Gives calls that run alone, in the build for less RAM if the chip needs that."""
    chip = crypto.scenario.chip
    if not (chip and chip.timing and any(map(_is_apart, calls))):
        return calls
    firmware = crypto.firmware
    is_short = any(_lacks_ram(firmware, each) for each in _memories(firmware, calls).values())
    return _leaner_builds(crypto, calls) if is_short else calls


def _leaner_builds(crypto: Crypto, calls: tuple[Call, ...]) -> tuple[Call, ...]:
    def leaner(call: Call) -> Call:
        if call.cycles is not None or (variant := in_less_ram(call.operation)) is None:
            return call
        crypto.warn(
            Code.ASSUMED,
            f"The chip has too little RAM for the usual build of {_algorithm(call.operation)}, "
            "so the slower one that needs less is taken.",
        )
        return call._replace(operation=variant)

    return tuple(map(leaner, calls))


def _footprint(firmware: Firmware, plan: HandshakePlan, security: Security) -> Memory:
    calls = [call for _, call in plan.public_key_calls()]
    ours = memory_of(ShippedTable(firmware.chip_name), _nearest(plan, calls))
    apart = _memories(firmware, calls)
    # The operations of one algorithm share most of their code.
    code_bytes = sum(
        max(each.flash_bytes for name, each in apart.items() if _algorithm(name) == algorithm)
        for algorithm in set(map(_algorithm, apart))
    )
    # A signature and its keys lie in the messages or in flash. A key share's secret does not.
    share = plan.key_share
    of_the_share = _memories(firmware, (*share.make, *share.agree) if share else ())
    call_bytes = max(
        (
            each.ram_bytes if name in of_the_share else each.stack_bytes
            for name, each in apart.items()
        ),
        default=0,
    )
    return replace(
        ours,
        flash_bytes=ours.flash_bytes + code_bytes + _credential_bytes(plan, security),
        heap_bytes=ours.heap_bytes + _message_bytes(plan, security),
        stack_bytes=ours.stack_bytes + call_bytes,
    )


def _nearest(plan: HandshakePlan, calls: Iterable[Call]) -> HandshakeSpec:
    """Gives the handshake of our firmware that makes the calls of Mbed TLS among these."""
    key_exchange = "psk"
    if any(call.cycles is None and not _is_apart(call) for call in calls):
        key_exchange = "ecdhe-rsa" if plan.scheme in MODULI else "ecdhe-ecdsa"
    signs = plan.mutual and plan.scheme in (*CURVES, *MODULI)
    spec = HandshakeSpec(key_exchange, "", signs, True, plan.curve, plan.rsa_bits, plan.protocol)
    return replace(spec, cipher=suites.default_cipher(spec))


def _message_bytes(plan: HandshakePlan, security: Security) -> int:
    """Gives what the buffers for messages grow by, and what is copied out of them."""
    share, signature = plan.key_share, plan.signature
    received, sent = ([share.server], [share.device]) if share else ([], [])
    kept_bytes = 0
    if signature:
        server_chain, device_chain = _chain_bytes(plan, security)
        received += (server_chain, signature.size)
        sent += (device_chain, signature.size) if plan.mutual else ()
        # The server's chain is parsed from a copy.
        kept_bytes = server_chain
    if security.kind.is_dtls:
        # A flight is kept until it is acknowledged. The key share and the proof are two of them.
        kept_bytes += max(sum(sent[:1]), sum(sent[1:]))
    return kept_bytes + sum(
        max([_BUFFER_BYTES, *each]) - _BUFFER_BYTES for each in (received, sent)
    )


def _credential_bytes(plan: HandshakePlan, security: Security) -> int:
    """Gives the size of the authority's certificate, and of the device's chain and private key."""
    if (signature := plan.signature) is None:
        return 0
    own_bytes = _chain_bytes(plan, security)[1] + (signature.private_key or 0)
    return signature.certificate + (own_bytes if plan.mutual else 0)


def _chain_bytes(plan: HandshakePlan, security: Security) -> tuple[int, int]:
    chains = security.certificates
    return (
        chains.server or plan.certificate_bytes(upward=False),
        chains.device or plan.certificate_bytes(upward=True),
    )


def _memories(firmware: Firmware, calls: Iterable[Call]) -> dict[str, Memory]:
    names = (call.operation for call in calls if _is_apart(call))
    return {name: rows.memory(firmware.row(name)) for name in names}


def _is_apart(call: Call) -> bool:
    """Tells whether it is an operation of ours that is linked alone, outside Mbed TLS's images."""
    primitive = PRIMITIVES.get(call.operation) if call.cycles is None else None
    return primitive is not None and primitive.image == suites.POST_QUANTUM_IMAGE


def _algorithm(operation: str) -> str:
    return operation.partition("/")[0]


def _lacks_ram(firmware: Firmware, needed: Memory) -> bool:
    return needed.ram_bytes > firmware.chip.ram_size
