"""The `protocol` and `security` sections."""

import math
from typing import Annotated

from pydantic import model_validator

from cipherwatt.firmware.generator_kinds import ASCON, GRAIN, KEY_DERIVATION, names_of
from cipherwatt.model.link_profile import JOIN
from cipherwatt.model.work import CIPHERS
from cipherwatt.protocols.algorithms import KeyShareName, SignatureName, with_algorithms
from cipherwatt.protocols.connection_id import MBEDTLS_PADDING, ConnectionIdOrFlag, Padding
from cipherwatt.protocols.security_types import SECURITY_TYPES, SecurityType
from cipherwatt.protocols.suites import KeyShare, Signature, Suite, SuiteName, shipped_suite
from cipherwatt.support import units
from cipherwatt.support.documents.fields import (
    Flag,
    choice,
    implied_key,
    key,
    number,
    period,
    quantity,
    size,
    whole,
    whole_choice,
)
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

LongPeriod = Annotated[float, period("1 s")]
Timeout = Annotated[float, quantity(units.TIME, "10 ms", "60 s")]
Messages = Annotated[int, whole(1, 2**48)]
MaxInterval = Annotated[float, quantity(units.TIME, "1 s", "18 h")]
Clients = Annotated[int, whole(0, 16)]
ChainSize = Annotated[int, size("100 B", "16 KiB")]

NONSTANDARD_CIPHERS = (GRAIN, ASCON)
"""No suite of TLS, DTLS or EDHOC has these, so they protect only the records."""


class TcpSettings(Section):
    segment: Annotated[int, size("64 B", "1460 B")] | None = key(
        None,
        "A TCP segment carries at most this much data. 6LoWPAN allows at most 1220 B. By default, "
        "the size is 1440 B on WiFi and 536 B on other links.",
    )
    window: Annotated[int, whole(2, 44)] = key(
        4, "The device's buffer in each direction holds this many segments."
    )
    give_up: Annotated[float, quantity(units.TIME, "1 s", "15 min")] = key(
        "60 s", "The device gives up on a connection that makes no progress for this long."
    )


class MrpSettings(Section):
    idle_interval: Timeout = implied_key(
        "500 ms",
        "The device advertises this retransmission interval for when it is idle. Its slow poll "
        "period is added to the interval. By default, the interval is 2 s on 6LoWPAN and 500 ms "
        "on other links.",
    )
    active_interval: Timeout = implied_key(
        "300 ms",
        "The device advertises this retransmission interval for when it is active. Its fast poll "
        "period is added to the interval. By default, the interval is 2 s on 6LoWPAN and 300 ms "
        "on other links.",
    )
    boost: Annotated[float, quantity(units.TIME, "0 s", "60 s")] = implied_key(
        "0 s",
        "The device adds this time to each of its own retransmission timeouts. By default, it "
        "adds 1.5 s on 6LoWPAN and nothing on other links.",
    )
    transmissions: Annotated[int, whole(1, 10)] = key(
        5, "Either peer sends a message at most this many times before it gives up."
    )


_TITLES = {"coap": "CoAP", "mqtt": "MQTT", "matter": "Matter", "native": "a link's own frames"}
_KEEP_ALIVE_KEYS = {"coap": "ping", "mqtt": "keep_alive", "matter": "max_interval"}


class Protocol(Section):
    type: Annotated[str, choice(*_TITLES)] = key(
        "coap",
        "The device speaks CoAP over UDP, MQTT 3.1.1 over TCP, or Matter. Matter implies its own "
        "security, stack and server. `native` means the link's own frames and security, without "
        "IP. It is the default and the only choice on LoRaWAN.",
    )
    confirmable: Flag = key(
        True,
        "With `true`, CoAP messages are confirmable (CON), so each is retransmitted until it is "
        "acknowledged. With `false`, they are non-confirmable (NON). On LoRaWAN the default is "
        "`false`, and `link.lorawan.confirmed` applies instead.",
    )
    ack_timeout: Timeout = key(
        "2 s",
        "CoAP waits at least this long for an acknowledgement before its first retransmission. "
        "This is ACK_TIMEOUT in RFC 7252.",
    )
    ack_random_factor: Annotated[float, number(1, 4)] = key(
        "1.5",
        "CoAP's first timeout is drawn at random, from `ack_timeout` up to this multiple of it. "
        "This is ACK_RANDOM_FACTOR in RFC 7252.",
    )
    max_retransmit: Annotated[int, whole(0, 10)] = key(
        4,
        "CoAP retransmits a confirmable message at most this many times. This is MAX_RETRANSMIT "
        "in RFC 7252.",
    )
    block_size: Annotated[int, size("16 B", "1 KiB")] = key(
        "1 KiB",
        "CoAP sends any larger payload in blocks of this size, and Matter downloads updates in "
        "such blocks. The size must be a power of two.",
    )
    ping: LongPeriod = implied_key(
        "never",
        "A CoAP device pings the server after a silence of this length. By default, it never "
        "pings, unless the server must reach it. The device then pings after 90 % of the time in "
        "which the NAT or the server would forget it.",
    )
    qos: Annotated[int, whole(0, 2)] = key(
        0, "MQTT messages are published with this quality of service (QoS)."
    )
    keep_alive: LongPeriod = key(
        "60 s",
        "On a connection that it keeps, an MQTT device pings the broker after a silence of this "
        "length. MQTT allows at most 65,535 s, or `never`.",
    )
    connection: Annotated[str, choice("auto", "keep", "new")] = key(
        "auto",
        "An MQTT device either keeps one connection open (`keep`), or makes a new one at each "
        "wake-up (`new`). `auto` means `new` on WiFi with `link.idle: off` and on cellular links "
        "with `psm` or `off`, and otherwise `keep`.",
    )
    tcp: TcpSettings = key({}, "These keys set up the device's TCP, which carries MQTT.")
    subscribers: Clients = key(
        1,
        "This many Matter controllers subscribe to the device, usually one for each fabric. Each "
        "subscriber gets every report.",
    )
    check_ins: Clients = key(
        0,
        "This many Matter clients are registered with the device but have no subscription. Each "
        "of them gets check-in messages.",
    )
    max_interval: MaxInterval = implied_key(
        "5 min",
        "A Matter device sends an empty report if it has sent no report for this long. On a "
        "sleepy device, this is the idle mode duration. By default, the stack gives the interval, "
        "or else it is 5 min.",
    )
    # What a contact sensor of matter.js reports to a controller that subscribes to everything.
    first_report: Annotated[int, size("0 B", "1 MiB")] = key(
        "4500 B",
        "After each handshake, a Matter device sends each subscriber a first report with this "
        "payload.",
    )
    mrp: MrpSettings = key(
        {}, "These keys set the timers of Matter's Message Reliability Protocol (MRP)."
    )

    @property
    def title(self) -> str:
        return _TITLES[self.type]

    @property
    def is_coap(self) -> bool:
        return self.type == "coap"

    @property
    def is_mqtt(self) -> bool:
        return self.type == "mqtt"

    @property
    def is_matter(self) -> bool:
        return self.type == "matter"

    @property
    def is_native(self) -> bool:
        return self.type == "native"

    @property
    def brings_security(self) -> bool:
        """Tells whether it cannot run without a security of its own."""
        return self.is_matter or self.is_native

    @property
    def handshake_name(self) -> str:
        """Names the operation that opens a session."""
        return JOIN if self.is_native else "handshake"

    @property
    def acknowledges(self) -> bool:
        """Tells whether a packet comes back for each message, even one without a response."""
        return self.confirmable or not self.is_coap

    @property
    def keep_alive_key(self) -> str:
        """Names the key that sets the longest silence."""
        return f"protocol.{_KEEP_ALIVE_KEYS[self.type]}"

    @property
    def keep_alive_s(self) -> float:
        if self.is_native:
            return math.inf
        silence_s: float = getattr(self, _KEEP_ALIVE_KEYS[self.type])
        return silence_s

    @property
    def speaks_without_traffic(self) -> bool:
        """Tells whether a device that has nothing to say must still show that it is there."""
        return self.is_matter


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
