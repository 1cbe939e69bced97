"""Matter's CASE handshake, which the device starts: its messages, and the device's computing."""

import math
from dataclasses import dataclass

from cipherwatt.protocols import matter
from cipherwatt.protocols.matter import MatterMessage
from cipherwatt.protocols.records import TAG_BYTES
from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.suites import Call, KeyShare, Signature

Calls = tuple[Call, ...]

LONGEST_CHAIN = 2
"""A node's certificate, and that of an intermediate authority. Both peers know the root."""

_RANDOM_BYTES = _HASH_BYTES = 32
_KEY_BYTES = _RESUMPTION_ID_BYTES = 16
_MIC_BYTES = TAG_BYTES[matter.CIPHER]
_HMAC_BLOCK_BYTES = 64
# The longest info of CASE's key derivations, with HKDF's counter.
_INFO_BYTES = 22
# The fabric's and the node's numbers.
_IDS_BYTES = 16
_SUCCESS = bytes(8)


@dataclass(frozen=True)
class Case:
    key_share: KeyShare
    signature: Signature
    device_chain_bytes: int
    server_chain_bytes: int
    depth: int
    resumed: bool = False

    @classmethod
    def of_settings(cls, security: Security, *, resumed: bool = False) -> "Case":
        share, signature = security.chosen_key_share, security.chosen_signature
        assert share is not None and signature is not None
        chains = security.certificates
        return cls(
            share,
            signature,
            chains.device or chains.depth * (signature.device_certificate or signature.certificate),
            chains.server or chains.depth * signature.certificate,
            chains.depth,
            resumed,
        )

    def messages(self) -> tuple[MatterMessage, ...]:
        """Gives the messages in order. The device's is first, and an acknowledgement is last."""
        said = [(matter.SIGMA_1, self._sigma_1)]
        if self.resumed:
            said.append((matter.SIGMA_2_RESUME, self._sigma_2_resume))
        else:
            said += [(matter.SIGMA_2, self._sigma_2), (matter.SIGMA_3, self._sigma_3)]
        said += [(matter.STATUS_REPORT, _SUCCESS), (matter.ACK, b"")]
        return tuple(
            MatterMessage(kind, body, turn, secured=False) for turn, (kind, body) in enumerate(said)
        )

    def computing(self) -> tuple[Calls, ...]:
        """Gives the calls before each of the device's messages, and after the last message."""
        share, signature = self.key_share, self.signature
        # Even a resumption offers a fresh key, in case the controller has forgotten the session.
        offering = (*share.make, *_hmac(_RANDOM_BYTES + share.device + _IDS_BYTES))
        session_keys = _hkdf(3 * _KEY_BYTES)
        if self.resumed:
            proving = (*_hkdf(_KEY_BYTES), Call(f"seal/{matter.CIPHER}", _MIC_BYTES))
            checking = (*_hkdf(_KEY_BYTES), Call(f"open/{matter.CIPHER}", _MIC_BYTES))
            return offering + proving, checking + session_keys, ()
        shares_bytes = share.device + share.server
        before_sigma_3 = (
            *share.agree,
            _hash(len(self._sigma_1) + len(self._sigma_2)),
            *_hkdf(_KEY_BYTES),
            Call(f"open/{matter.CIPHER}", len(self._servers_proof)),
            _hash(self.server_chain_bytes),
            *signature.verify * self.depth,
            _hash(self.server_chain_bytes + shares_bytes),
            *signature.verify,
            _hash(self.device_chain_bytes + shares_bytes),
            *signature.sign,
            *_hkdf(_KEY_BYTES),
            Call(f"seal/{matter.CIPHER}", len(self._devices_proof)),
        )
        return offering, before_sigma_3, (), (_hash(len(self._sigma_3)), *session_keys)

    def random_draws(self) -> tuple[int, ...]:
        """Gives the size of each. A resumption agrees on no secret, and signs nothing."""
        if self.resumed:
            return (_RANDOM_BYTES, *self.key_share.random[:-1])
        return (_RANDOM_BYTES, *self.key_share.random, *self.signature.random)

    @property
    def _sigma_1(self) -> bytes:
        offer = _octets(1, _RANDOM_BYTES) + _number(2, 2) + _octets(3, _HASH_BYTES)
        ticket = _octets(6, _RESUMPTION_ID_BYTES) + _octets(7, _MIC_BYTES) if self.resumed else b""
        return _structure(offer + _octets(4, self.key_share.device) + _parameters(5) + ticket)

    @property
    def _sigma_2(self) -> bytes:
        answer = _octets(1, _RANDOM_BYTES) + _number(2, 2) + _octets(3, self.key_share.server)
        sealed = _octets(4, len(self._servers_proof) + _MIC_BYTES)
        return _structure(answer + sealed + _parameters(5))

    @property
    def _sigma_2_resume(self) -> bytes:
        ticket = _octets(1, _RESUMPTION_ID_BYTES) + _octets(2, _MIC_BYTES)
        return _structure(ticket + _number(3, 2) + _parameters(4))

    @property
    def _sigma_3(self) -> bytes:
        return _structure(_octets(1, len(self._devices_proof) + _MIC_BYTES))

    @property
    def _servers_proof(self) -> bytes:
        return _structure(self._signed(self.server_chain_bytes) + _octets(4, _RESUMPTION_ID_BYTES))

    @property
    def _devices_proof(self) -> bytes:
        return _structure(self._signed(self.device_chain_bytes))

    def _signed(self, chain_bytes: int) -> bytes:
        """Gives a chain, as certificates of nearly equal size, and a signature."""
        sizes = ((chain_bytes + place) // self.depth for place in range(self.depth))
        chain = b"".join(_octets(tag, size) for tag, size in enumerate(sizes, 1))
        return chain + _octets(3, self.signature.size)


def _hash(size: int) -> Call:
    return Call("sha256", size)


def _hmac(size: int) -> Calls:
    return _hash(_HMAC_BLOCK_BYTES + size), _hash(_HMAC_BLOCK_BYTES + _HASH_BYTES)


def _hkdf(length: int) -> Calls:
    return _hmac(_HASH_BYTES) + _hmac(_INFO_BYTES) * math.ceil(length / _HASH_BYTES)


# The rest writes Matter's TLV, with a tag of one byte for each field, and zeros for its value.


def _structure(fields: bytes) -> bytes:
    return b"\x15" + fields + b"\x18"


def _octets(tag: int, size: int) -> bytes:
    control, width = (0x30, 1) if size < 256 else (0x31, 2)
    return bytes([control, tag]) + size.to_bytes(width, "little") + bytes(size)


def _number(tag: int, width: int) -> bytes:
    return bytes([0x24 + width // 2, tag]) + bytes(width)


def _parameters(tag: int) -> bytes:
    """Gives a peer's three MRP intervals, its three versions and its two limits."""
    widths = (2, 2, 2, 1, 1, 4, 1, 1)
    fields = b"".join(_number(inner, width) for inner, width in enumerate(widths, 1))
    return bytes([0x35, tag]) + fields + b"\x18"
