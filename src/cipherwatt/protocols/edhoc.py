"""EDHOC (RFC 9528) in the forward flow over CoAP: its messages, and the device's computing.

Both peers always authenticate. One with a chain signs, and sends the chain. One without has a
static DH key that the other already knows, and names it by a `kid`.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from cipherwatt.protocols import coap
from cipherwatt.protocols.records import TAG_BYTES
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.suites import Call, KeyShare, Signature
from cipherwatt.support.errors import BadValueError

Calls = tuple[Call, ...]

EDHOC_CBOR_SEQ, CID_EDHOC_CBOR_SEQ = 64, 65
_PATH = ((coap.URI_PATH, b".well-known"), (coap.URI_PATH, b"edhoc"))
_UINT, _BSTR, _TRUE = 0, 2, b"\xf5"
_X5CHAIN_MAP = b"\xa1\x18\x21"
# The identifiers, and the longer credential's size, of RFC 9529, section 3.
_C_I, _C_R, _KID = b"\x37", b"\x27", b"\x2b"
_KID_MAP_BYTES, _CCS_BYTES = 4, 107
_HMAC_BLOCK_BYTES = 64


@dataclass(frozen=True)
class _CipherSuite:
    number: int
    signs_by_eddsa: bool = False
    mac_bytes: int = 16
    hash_bytes: int = 32


# By the curve and the application's cipher. Suites 1 and 3 would give OSCORE aes-128-ccm-8 too.
_CIPHER_SUITES = {
    ("secp256r1", "aes-128-ccm-8"): _CipherSuite(2, mac_bytes=8),
    ("secp256r1", "chacha20-poly1305"): _CipherSuite(5),
    ("x25519", "aes-128-ccm-8"): _CipherSuite(0, signs_by_eddsa=True, mac_bytes=8),
    ("x25519", "chacha20-poly1305"): _CipherSuite(4, signs_by_eddsa=True),
    ("x25519", "aes-128-gcm"): _CipherSuite(6),
    ("secp384r1", "aes-256-gcm"): _CipherSuite(24, hash_bytes=48),
}


@dataclass(frozen=True)
class Edhoc:
    """One handshake. Its methods raise BadValueError if no cipher suite of EDHOC fits."""

    curve: str
    cipher: str
    key_share: KeyShare
    signature: Signature | None
    device_chain_bytes: int | None
    server_chain_bytes: int | None

    @classmethod
    def of_settings(cls, security: Security) -> "Edhoc":
        share, signature = security.chosen_key_share, security.chosen_signature
        assert share is not None
        chains = security.certificates
        return cls(
            security.curve if security.has_curve else "secp256r1",
            security.handshake_cipher,
            share,
            signature,
            chains.device if signature else None,
            chains.server if signature else None,
        )

    def messages(self) -> tuple[bytes, bytes, bytes]:
        number = self._cipher_suite.number
        return (
            _head(_UINT, self._method)
            + _head(_UINT, number)
            + _bstr(bytes(self.key_share.device))
            + _C_I,
            _bstr(bytes(self.key_share.server) + _C_R + self._proof(self.server_chain_bytes)),
            _bstr(self._proof(self.device_chain_bytes) + bytes(TAG_BYTES[self.cipher])),
        )

    def round_trips(self, block_bytes: int = 1024) -> list[coap.RoundTrip]:
        """Gives two, unless a message needs blocks."""
        first, second, third = self.messages()
        asking = (*_PATH, (coap.CONTENT_FORMAT, bytes([CID_EDHOC_CBOR_SEQ])))
        answering = ((coap.CONTENT_FORMAT, bytes([EDHOC_CBOR_SEQ])),)
        opening = coap.CoapMessage(coap.CON, coap.POST, asking, _TRUE + first)
        answer = coap.CoapMessage(coap.ACK, coap.CHANGED, answering, second)
        closing = coap.CoapMessage(coap.CON, coap.POST, asking, _C_R + third, message_id=2)
        done = coap.CoapMessage(coap.ACK, coap.CHANGED, message_id=2)
        return [
            *coap.in_blocks(opening, answer, block_bytes),
            *coap.in_blocks(closing, done, block_bytes),
        ]

    def computing(self, depth: int = 1) -> tuple[Calls, Calls, Calls]:
        """Gives the calls before message_1, before message_3, and after it.

        `depth` is the number of signatures in the server's chain.
        """
        share, th_bytes = self.key_share, self._transcript_hash_bytes
        plaintext_2 = len(_C_R + self._proof(self.server_chain_bytes))
        plaintext_3 = len(self._proof(self.device_chain_bytes))
        before_message_3 = (
            _hash(len(self.messages()[0])),
            _hash(len(_bstr(bytes(share.server))) + th_bytes),  # TH_2
            *share.agree,
            *self._hmac(self._secret_bytes),  # PRK_2e
            *self._kdf(th_bytes, plaintext_2),  # KEYSTREAM_2
            *self._checking_the_server(depth),
            self._transcript(plaintext_2, self.server_chain_bytes),  # TH_3
            *self._proving_the_device(),
            *self._kdf(th_bytes) * 2,  # K_3 and IV_3
            Call(f"seal/{self.cipher}", plaintext_3),
        )
        after = (
            self._transcript(plaintext_3, self.device_chain_bytes),  # TH_4
            *self._kdf(th_bytes),  # PRK_out
            *self._kdf(0) * 3,  # PRK_exporter, and OSCORE's Master Secret and Master Salt
            *self._kdf(0) * 4,  # RFC 8613, 3.2.1: one extraction, two keys and the Common IV
        )
        return share.make, before_message_3, after

    def random_draws(self) -> tuple[int, ...]:
        """Gives the size of each. A static key costs the draw of one more shared secret."""
        for_a_secret = self.key_share.random[-1:]
        for_the_server = () if self.server_chain_bytes else for_a_secret
        for_the_device = self._signing.random if self.device_chain_bytes else for_a_secret
        return self.key_share.random + for_the_server + for_the_device

    @cached_property
    def _cipher_suite(self) -> _CipherSuite:
        chains = (self.device_chain_bytes, self.server_chain_bytes)
        # The two shares of Diffie-Hellman are alike, and a KEM's key and ciphertext are not.
        is_kem = self.key_share.device != self.key_share.server
        if is_kem and None in chains:
            problem = "a peer without certificates needs a key share of Diffie-Hellman"
            raise BadValueError(problem, "Give `certificates.device` and `certificates.server`.")
        usable = {
            pair: suite
            for pair, suite in _CIPHER_SUITES.items()
            if not (suite.signs_by_eddsa and any(chains))
        }
        curve, cipher = self.curve, self.cipher
        if (curve, cipher) in usable:
            return usable[curve, cipher]
        problem = f"EDHOC has no cipher suite of {curve} with {cipher}"
        if (curve, cipher) in _CIPHER_SUITES:
            problem = (
                f"EDHOC's suite of {curve} with {cipher} signs by EdDSA, whose cost is not known"
            )
        raise BadValueError(problem, f"Use one of: {', '.join(map(' with '.join, usable))}.")

    @property
    def _method(self) -> int:
        """Gives the number of RFC 9528, 3.2, which tells who has a static key."""
        signs = (self.device_chain_bytes is not None, self.server_chain_bytes is not None)
        return {(True, True): 0, (True, False): 1, (False, True): 2, (False, False): 3}[signs]

    @property
    def _signing(self) -> Signature:
        assert self.signature is not None
        return self.signature

    @property
    def _secret_bytes(self) -> int:
        """In each cipher suite, the shared secret is as long as the hash."""
        return self._cipher_suite.hash_bytes

    @property
    def _transcript_hash_bytes(self) -> int:
        return len(_bstr(bytes(self._cipher_suite.hash_bytes)))

    def _proof(self, chain_bytes: int | None) -> bytes:
        """Gives ID_CRED, and Signature_or_MAC."""
        if chain_bytes is None:
            return _KID + _bstr(bytes(self._cipher_suite.mac_bytes))
        return _X5CHAIN_MAP + _bstr(bytes(chain_bytes)) + _bstr(bytes(self._signing.size))

    def _checking_the_server(self, depth: int) -> Calls:
        if (chain_bytes := self.server_chain_bytes) is None:
            return self._by_static_key()
        verify = self._signing.verify
        return (_hash(chain_bytes), *verify * depth, *self._to_be_signed(chain_bytes), *verify)

    def _proving_the_device(self) -> Calls:
        if self.device_chain_bytes is None:
            return self._by_static_key()
        return self._to_be_signed(self.device_chain_bytes) + self._signing.sign

    def _by_static_key(self) -> Calls:
        th_bytes = self._transcript_hash_bytes
        salt, next_prk = self._kdf(th_bytes), self._hmac(self._secret_bytes)
        mac = self._kdf(_KID_MAP_BYTES + th_bytes + _CCS_BYTES)
        return salt + self.key_share.agree + next_prk + mac

    def _to_be_signed(self, chain_bytes: int) -> Calls:
        # The chain is in ID_CRED, and again in CRED.
        context_bytes = self._transcript_hash_bytes + 2 * chain_bytes
        return (*self._kdf(context_bytes), _hash(context_bytes + self._transcript_hash_bytes))

    def _transcript(self, plaintext_bytes: int, chain_bytes: int | None) -> Call:
        return _hash(self._transcript_hash_bytes + plaintext_bytes + (chain_bytes or _CCS_BYTES))

    def _kdf(self, context_bytes: int, length: int = 1) -> Calls:
        # The info adds a label and two lengths to the context, and HKDF adds a counter.
        return self._hmac(context_bytes + 6) * math.ceil(length / self._cipher_suite.hash_bytes)

    def _hmac(self, size: int) -> Calls:
        hash_bytes = self._cipher_suite.hash_bytes
        return _hash(_HMAC_BLOCK_BYTES + size), _hash(_HMAC_BLOCK_BYTES + hash_bytes)


def _hash(size: int) -> Call:
    return Call("sha256", size)


def _bstr(content: bytes) -> bytes:
    return _head(_BSTR, len(content)) + content


def _head(major_type: int, argument: int) -> bytes:
    """Encodes as in RFC 8949, 3, for arguments below 65,536."""
    if argument < 24:
        return bytes([major_type << 5 | argument])
    size = 1 if argument < 256 else 2
    return bytes([major_type << 5 | 23 + size]) + argument.to_bytes(size, "big")
