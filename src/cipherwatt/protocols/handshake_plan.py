"""One handshake of TLS or DTLS: its suite, and all that the settings choose."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cipherwatt.model.work import HandshakeSpec
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.security_types import SECURITY_TYPES
from cipherwatt.protocols.suites import Call, KeyShare, Signature, Suite, shipped_suite
from cipherwatt.support.errors import BadValueError

BEFORE_FIRST_FLIGHT, BEFORE_LAST_FLIGHT = 0, -2
"""Indices into the device's computing, which has a part before each of its flights, and one more
at the end."""


@dataclass(frozen=True)
class HandshakePlan:
    suite: Suite
    protocol: str
    """One that our firmware has. DTLS 1.3 is planned as TLS 1.3, and then framed anew."""
    cipher: str
    mutual: bool
    cookie: bool
    curve: str
    rsa_bits: int
    resumed: bool = False
    ticket_bytes: int | None = None
    """The size of the ticket by which version 1.3 resumes, if it is not that of our peer's."""

    @classmethod
    def of_settings(cls, security: Security) -> HandshakePlan:
        """Settings that the suite does not use keep their defaults."""
        suite, protocol = security.suite, security.kind.emulated_as
        assert protocol is not None
        return cls(
            suite,
            protocol,
            security.handshake_cipher,
            security.authentication == "mutual" and security.has_certificates,
            security.cookie,
            security.curve if suite.has_curve else HandshakeSpec.curve,
            security.rsa_bits if suite.has_modulus else HandshakeSpec.rsa_bits,
            ticket_bytes=security.ticket if security.gets_tickets else None,
        )

    @classmethod
    def of_firmware(cls, spec: HandshakeSpec) -> HandshakePlan:
        """Each handshake of our firmware has a shipped suite of the same name."""
        choices = dict(vars(spec))
        return cls(shipped_suite(choices.pop("key_exchange")), **choices)

    @property
    def spec(self) -> HandshakeSpec | None:
        """Gives the handshake of our firmware that runs it, if there is one."""
        choices = dict(vars(self))
        name = choices.pop("suite").firmware
        del choices["ticket_bytes"]
        return HandshakeSpec(name, **choices) if name else None

    @property
    def without_public_keys(self) -> HandshakeSpec:
        """Gives the handshake that has the same flights, and only a pre-shared key."""
        plain = HandshakeSpec("psk", self.cipher, False, self.cookie, protocol=self.protocol)
        return replace(plain, resumed=self.resumed and not self.is_1_3)

    @property
    def is_1_3(self) -> bool:
        return SECURITY_TYPES[self.protocol].version == "1.3"

    @property
    def group(self) -> str | None:
        return self.suite.group(self.curve, self.rsa_bits)

    @property
    def scheme(self) -> str | None:
        return self.suite.scheme(self.curve, self.rsa_bits)

    @property
    def key_share(self) -> KeyShare | None:
        """Gives the key share that is exchanged. Only version 1.3 repeats it when it resumes."""
        if self.group is None or (self.resumed and not self.is_1_3):
            return None
        return self.suite.key_shares[self.group]

    @property
    def signature(self) -> Signature | None:
        """Gives the signature by which the peers prove themselves. A resumption has none."""
        if self.scheme is None or self.resumed:
            return None
        return self.suite.signatures[self.scheme]

    def certificate_bytes(self, *, upward: bool) -> int:
        signature = self.signature
        assert signature is not None
        return (signature.device_certificate if upward else None) or signature.certificate

    def check(self) -> None:
        """Raises BadValueError for what version 1.3 does not have, whatever the suite."""
        if self.is_1_3 and "secp224r1" in (self.group, self.scheme):
            raise BadValueError("TLS 1.3 does not allow secp224r1", "Use secp256r1 or x25519.")
        if self.is_1_3 and self.resumed and self.scheme is None:
            problem = "TLS 1.3 gains nothing by resuming a session that has a pre-shared key"
            raise BadValueError(problem, "Use a full psk handshake.")

    def public_key_calls(self) -> Iterator[tuple[int, Call]]:
        """Gives the device's calls, each with the part of its computing that makes it."""
        last: list[Call] = []
        if share := self.key_share:
            # In 1.3 the device's share is in its hello. In 1.2 it answers the server's.
            making = BEFORE_FIRST_FLIGHT if self.is_1_3 else BEFORE_LAST_FLIGHT
            yield from ((making, call) for call in share.make)
            last += share.agree
        if signature := self.signature:
            # The device checks the server's certificate, and its signature on the handshake.
            last += signature.verify * 2
            last += signature.sign if self.mutual else ()
        yield from ((BEFORE_LAST_FLIGHT, call) for call in last)

    def symmetric_calls(
        self, device_chain_bytes: int | None = None, server_chain_bytes: int | None = None
    ) -> Iterator[Call]:
        """Gives the hashing and the encryption of what a pre-shared key would not have sent."""
        sent = received = 0
        if signature := self.signature:
            received = signature.size + (server_chain_bytes or self.certificate_bytes(upward=False))
            if self.mutual:
                sent = signature.size + (device_chain_bytes or self.certificate_bytes(upward=True))
        if share := self.key_share:
            yield Call("sha256", share.device + share.server + sent + received)
        if self.is_1_3 and received:
            yield Call(f"open/{self.cipher}", received)
        if self.is_1_3 and sent:
            yield Call(f"seal/{self.cipher}", sent)
