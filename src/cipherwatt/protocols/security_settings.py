"""The `security` section."""

from typing import Annotated

from pydantic import model_validator

from cipherwatt.firmware.generator_kinds import ASCON, GRAIN, KEY_DERIVATION, names_of
from cipherwatt.model.work import CIPHERS
from cipherwatt.protocols.algorithms import KeyShareName, SignatureName, with_algorithms
from cipherwatt.protocols.connection_id import MBEDTLS_PADDING, ConnectionIdOrFlag, Padding
from cipherwatt.protocols.security_types import SECURITY_TYPES, SecurityType
from cipherwatt.protocols.settings import LongPeriod, Timeout
from cipherwatt.protocols.suites import KeyShare, Signature, Suite, SuiteName, shipped_suite
from cipherwatt.support.documents.fields import (
    Flag,
    choice,
    implied_key,
    key,
    size,
    whole,
    whole_choice,
)
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

Messages = Annotated[int, whole(1, 2**48)]
ChainSize = Annotated[int, size("100 B", "16 KiB")]

NONSTANDARD_CIPHERS = (GRAIN, ASCON)
"""No suite of TLS, DTLS or EDHOC has these, so they protect only the records."""


class Handshake(Section):
    every: LongPeriod = key(
        "never",
        "A session lasts at most this long, and the next message then needs a new handshake. A "
        "session that is lost is replaced sooner. On LoRaWAN, the handshake is a join.",
    )
    messages: Messages | None = key(
        None,
        "A session carries at most this many messages. With 1, each wake-up has its own "
        "handshake. By default, the number has no limit.",
    )
    timeout: Timeout = implied_key(
        "1 s",
        "DTLS waits this long for the answer to a handshake flight before its first "
        "retransmission. By default, the timeout is 1 s. With `security.key_share` or "
        "`security.signature` on 6LoWPAN, LTE-M or NB-IoT, the default is 9 s, because "
        "post-quantum flights take seconds to cross those links.",
    )
    # MBEDTLS_SSL_CACHE_DEFAULT_TIMEOUT, for which a server on Mbed TLS 3.6 keeps a session.
    full_every: LongPeriod = key(
        "1 d",
        "With `security.resumption`, a session can be resumed for this long after its full "
        "handshake. The default is that of an Mbed TLS server. TLS 1.3 lets one ticket live for "
        "at most 7 d. With Matter, the default is `never`, which means no limit.",
    )
    after_silence: LongPeriod = implied_key(
        "never",
        "After a longer silence than this, the device assumes that its session is gone, and makes "
        "a new handshake before it sends. By default, this is the time in which `link.server` or "
        "its NAT forgets the session, or `never` if neither forgets it.",
    )


class Rekey(Section):
    every: LongPeriod | None = key(
        None,
        "When a key is this old, its next use derives a new key. Give either `every` or "
        "`messages`.",
    )
    messages: Messages | None = key(
        None, "One key protects at most this many messages. Give `messages` in place of `every`."
    )
    method: Annotated[str, choice("hkdf", *names_of(KEY_DERIVATION))] = key(
        "hkdf",
        "This function derives the new keys. The `pkdf-` methods are a research design, and are "
        "outside any standard suite.",
    )

    @model_validator(mode="after")
    def _has_one_limit(self) -> "Rekey":
        if self.every is None and self.messages is None:
            raise BadValueError("missing", "Add `every: 1 h`, or `messages: 100`.", "every")
        if self.every is not None and self.messages is not None:
            fix = "Keep one. To drop one that is inherited, set it to null."
            raise BadValueError("both `every` and `messages` are given", fix, "messages")
        return self


class Certificates(Section):
    device: ChainSize | None = key(
        None,
        "The certificates that the device sends have this size in all, in DER. By default, the "
        "device sends the suite's single certificate, which has about 300 B with ECDSA on P-256. "
        "The default in EDHOC is a static key with no certificate, and in Matter a chain of "
        "`depth` certificates.",
    )
    server: ChainSize | None = key(
        None,
        "The certificates that the server sends have this size in all, in DER. By default, the "
        "server sends the suite's single certificate, which has about 300 B with ECDSA on P-256. "
        "The default in EDHOC is a static key with no certificate, and in Matter a chain of "
        "`depth` certificates.",
    )
    # Mbed TLS accepts a leaf and 8 intermediate authorities (MBEDTLS_X509_MAX_INTERMEDIATE_CA).
    depth: Annotated[int, whole(1, 9)] = implied_key(
        1,
        "The device checks this many signatures in the server's chain. Matter allows at most 2. "
        "By default, the depth is the size in `server` divided by that of a typical certificate, "
        "and at most 4. Without that size, the default is 1, or 2 with Matter.",
    )


class Security(Section):
    type: Annotated[str, choice(*SECURITY_TYPES)] = key(
        "none",
        "This protocol protects the traffic. CoAP takes `dtls1.2`, `dtls1.3` or `oscore`, and "
        "MQTT takes `tls1.2` or `tls1.3`. With either, you must give `type` if the section has "
        "any other key. Matter always has `case`, and LoRaWAN always has `native`, so those need "
        "no `type`.",
    )
    key_exchange: SuiteName = key(
        "psk",
        "This suite agrees on the session's keys. Give a name from `cipherwatt list suites`, or "
        "the path of a suite file. OSCORE takes `edhoc`, or `psk` for a pre-shared context with "
        "no handshake. With Matter, the default is `case`. Otherwise you must give this key if "
        "you give `curve` or `rsa_bits`, or `authentication` without `signature`.",
    )
    curve: Annotated[str, choice("secp256r1", "secp224r1", "secp384r1", "secp521r1", "x25519")] = (
        key("secp256r1", "ECDHE, ECDSA and EDHOC use this elliptic curve.")
    )
    rsa_bits: Annotated[int, whole_choice(2048, 4096)] = key(
        2048, "The RSA keys and the DHE group have this many bits."
    )
    key_share: KeyShareName | None = key(
        None,
        "In TLS 1.3 and DTLS 1.3, this hybrid or post-quantum key share replaces the suite's own. "
        "By default, the handshake has the key share of `key_exchange`.",
    )
    signature: SignatureName | None = key(
        None,
        "In TLS 1.3 and DTLS 1.3, certificates and signatures of this post-quantum scheme replace "
        "the suite's own. By default, the handshake has the signatures of `key_exchange`.",
    )
    cipher: Annotated[str, choice(*CIPHERS, *NONSTANDARD_CIPHERS)] = key(
        "aes-128-ccm-8",
        "This cipher protects the records. No suite of TLS 1.2 or DTLS 1.2 has `ecdhe-rsa` with "
        "CCM, so there you must choose another cipher. `grain-128aead` and `ascon-aead128` are "
        "outside any standard suite. Matter always has `aes-128-ccm`.",
    )
    authentication: Annotated[str, choice("server", "mutual")] = key(
        "server",
        "With `server`, only the server shows a certificate. With `mutual`, the device shows one "
        "too. `psk` and `dhe-psk` have no certificates, and EDHOC and Matter are always mutual.",
    )
    certificates: Certificates = key(
        {},
        "These keys describe your certificate chains, where they differ from the single "
        "certificate that the suite assumes.",
    )
    handshake: Handshake = key(
        {},
        "These keys say when the device makes a new handshake, and how long it waits for an "
        "answer.",
    )
    rekey: Rekey | None = key(
        None, "The device derives new keys within a session, without sending any message."
    )
    cookie: Flag = key(
        True,
        "With `true`, a DTLS server asks for a cookie, which adds a round trip to the handshake.",
    )
    resumption: Flag = key(
        False,
        "With `true`, handshakes after the first resume the last session where they can. With "
        "Matter, the default is `true`. OSCORE has no resumption.",
    )
    ticket: Annotated[int, size("16 B", "8 KiB")] | None = key(
        None,
        "With `resumption` in TLS 1.3 or DTLS 1.3, the server ends each handshake with a ticket "
        "of this size. By default, the ticket has 81 B.",
    )
    connection_id: ConnectionIdOrFlag = key(
        False,
        "With `true`, the device's DTLS records carry a Connection ID. The ID adds bytes to each "
        "record, and keeps the session alive when a NAT forgets the device. A map of `length` and "
        "`padding` switches the ID on too, and `true` takes the defaults of those keys.",
    )
    tls13_padding: Padding = key(
        MBEDTLS_PADDING,
        "The device pads each TLS 1.3 record to a multiple of this size, as Mbed TLS does. `1 B` "
        "means no padding.",
    )
    kept_in_deep_sleep: Flag = key(
        False,
        "With `true`, the firmware saves its session before a sleep that loses the RAM, such as "
        "an ESP32's deep sleep. With `false`, each such sleep ends the session.",
    )

    _suite: Suite | None = None

    def with_suite(self, suite: Suite) -> "Security":
        """Returns these settings with the contents of the file that `key_exchange` names."""
        security = self.model_copy()
        security._suite = suite
        return security

    @property
    def suite(self) -> Suite:
        """Gives the suite, with any `key_share` and `signature` in place of its own.

        A user's own is there only once the scenario has been loaded.
        """
        named = self._suite or shipped_suite(self.key_exchange)
        return with_algorithms(named, self.key_share, self.signature)

    @property
    def kind(self) -> SecurityType:
        return SECURITY_TYPES[self.type]

    @property
    def is_on(self) -> bool:
        return self.type != "none"

    @property
    def uses_edhoc(self) -> bool:
        """Tells whether OSCORE agrees on its context, which is otherwise pre-shared."""
        return self.kind.is_oscore and bool(self.suite.key_shares)

    @property
    def shakes_hands(self) -> bool:
        kind = self.kind
        return kind.is_dtls or kind.is_tls or kind.is_case or kind.is_native or self.uses_edhoc

    @property
    def gains_by_resuming(self) -> bool:
        """Tells whether a resumption leaves out any public-key operation of a full handshake."""
        if self.kind.version == "1.2":
            return bool(self.suite.key_shares)
        return (self.kind.version == "1.3" or self.kind.is_case) and self.has_certificates

    @property
    def is_post_quantum(self) -> bool:
        """Tells whether any part of its handshake is."""
        return self.is_on and bool(self.key_share or self.signature)

    @property
    def gets_tickets(self) -> bool:
        """Tells whether the server ends each handshake with a ticket for the next one."""
        return self.resumption and self.kind.version == "1.3"

    @property
    def handshake_cipher(self) -> str:
        """The keys of a cipher that is in no suite come from the handshake of a standard one."""
        if self.cipher not in NONSTANDARD_CIPHERS:
            return self.cipher
        if self.uses_edhoc and self.curve == "x25519":
            # Only with this cipher can EDHOC on X25519 have ECDSA certificates.
            return "aes-128-gcm"
        return self.suite.ciphers_in(self.type)[0]

    @property
    def has_certificates(self) -> bool:
        return bool(self.suite.signatures)

    @property
    def has_curve(self) -> bool:
        return self.suite.has_curve

    @property
    def has_modulus(self) -> bool:
        return self.suite.has_modulus

    @property
    def chosen_key_share(self) -> KeyShare | None:
        return self.suite.key_shares.get(self.suite.group(self.curve, self.rsa_bits) or "")

    @property
    def chosen_signature(self) -> Signature | None:
        return self.suite.signatures.get(self.suite.scheme(self.curve, self.rsa_bits) or "")
