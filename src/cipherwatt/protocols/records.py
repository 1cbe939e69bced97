"""Records of TLS and DTLS with the right length and layout. A link does not need them encrypted."""

import hashlib
from typing import NamedTuple

from cipherwatt.protocols.security_settings import Security
from cipherwatt.protocols.security_types import SECURITY_TYPES

CHANGE_CIPHER_SPEC, HANDSHAKE, APPLICATION_DATA, TLS12_CID, ACK = 20, 22, 23, 25, 26
TLS_1_2, DTLS_1_2 = b"\x03\x03", b"\xfe\xfd"
TLS_HEADER_BYTES, DTLS_HEADER_BYTES = 5, 13
MAX_PLAINTEXT_BYTES = 2**14
APPLICATION_EPOCHS = {"dtls1.2": 1, "dtls1.3": 3}

# RFC 6655, RFC 5288 and RFC 7905. COSE's algorithms have the same tags.
TAG_BYTES = {
    "aes-128-ccm-8": 8,
    "aes-128-ccm": 16,
    "aes-128-gcm": 16,
    "aes-256-gcm": 16,
    "chacha20-poly1305": 16,
    # These are in no suite. Their nonces are taken to be implicit, as ChaCha20's is.
    "grain-128aead": 8,
    "ascon-aead128": 16,
}
_EXPLICIT_NONCE_BYTES = 8
# RFC 9147, 4.2.3: the mask of the sequence number is made from this much ciphertext.
_LEAST_CIPHERTEXT_BYTES = 16
# RFC 9147, 4: the fixed bits, and the C, S and L bits of the unified header.
_UNIFIED, _C, _S, _L = 0x20, 0x10, 0x08, 0x04
_UNIFIED_HEADER_BYTES = 5


class Framing(NamedTuple):
    """What a sender adds to each protected record."""

    connection_id: bytes = b""
    pad_to: int = 1
    """The content and its type are padded to a multiple of this many bytes."""


BARE = Framing()
"""The server's framing. It does not pad, and the device asks for an empty Connection ID."""


def device_framing(security: Security) -> Framing:
    """Gives what the device adds to its records under these settings."""
    if wanted := security.connection_id:
        connection_id = b"\xc1\xd0".ljust(wanted.length, b"\x01")[: wanted.length]
        return Framing(connection_id, max(wanted.padding, 1))
    return Framing(pad_to=max(security.tls13_padding, 1)) if security.type == "tls1.3" else BARE


def record(plaintext: bytes, protocol: str, cipher: str, framing: Framing = BARE) -> bytes:
    """Protects application data: one DTLS record, or as many TLS records as it needs."""
    if SECURITY_TYPES[protocol].is_tls:
        sealed = (
            seal(part, APPLICATION_DATA, protocol, cipher, pad_to=framing.pad_to)
            for part in split(plaintext)
        )
        return b"".join(tls_frame(APPLICATION_DATA, each) for each in sealed)
    fragment = seal(plaintext, APPLICATION_DATA, protocol, cipher, pad_to=framing.pad_to)
    epoch, sequence = APPLICATION_EPOCHS[protocol], 1
    if protocol == "dtls1.2" and cipher.startswith("aes"):
        # The explicit nonce repeats the record's number.
        fragment = _number(epoch, sequence) + fragment[_EXPLICIT_NONCE_BYTES:]
    return dtls_frame(protocol, APPLICATION_DATA, epoch, sequence, fragment, framing.connection_id)


def padding_bytes(content_bytes: int, pad_to: int) -> int:
    """Counts the zeros that follow a record's content and its type. A full record has no room."""
    return min(-(content_bytes + 1) % pad_to, max(MAX_PLAINTEXT_BYTES - content_bytes, 0))


def split(plaintext: bytes) -> list[bytes]:
    starts = range(0, max(len(plaintext), 1), MAX_PLAINTEXT_BYTES)
    return [plaintext[start : start + MAX_PLAINTEXT_BYTES] for start in starts]


def seal(
    content: bytes, content_type: int, protocol: str, cipher: str, *, pad_to: int = 1, tag: int = 0
) -> bytes:
    """Gives what follows a protected record's header. `tag` is the byte that fills its tag."""
    tag_bytes = bytes([tag]) * TAG_BYTES[cipher]
    padding = bytes(padding_bytes(len(content), pad_to))
    if SECURITY_TYPES[protocol].version == "1.2":
        # Only a record with a Connection ID has padding, and `dtls_frame` adds its inner type.
        nonce = bytes(_EXPLICIT_NONCE_BYTES if cipher.startswith("aes") else 0)
        return nonce + content + padding + tag_bytes
    sealed = content + bytes([content_type]) + padding + tag_bytes
    if protocol == "tls1.3":
        return sealed
    # Wireshark 4.0 has no DTLS 1.3, and reads a 1.2 length here. High bytes make it skip the rest.
    noise = hashlib.shake_128(sealed).digest(max(len(sealed), _LEAST_CIPHERTEXT_BYTES))
    return bytes(byte | 0x80 for byte in noise)


def in_the_clear(handshake_message: bytes) -> list[bytes]:
    """Gives the TLS records of a handshake message that is not protected."""
    return [tls_frame(HANDSHAKE, part) for part in split(handshake_message)]


def tls_frame(content_type: int, fragment: bytes) -> bytes:
    return bytes([content_type]) + TLS_1_2 + vector(fragment, 2)


def dtls_frame(
    protocol: str, content_type: int, epoch: int, sequence: int, fragment: bytes, cid: bytes = b""
) -> bytes:
    """Only a protected record carries the connection ID."""
    if epoch == 0:
        cid = b""
    elif protocol == "dtls1.3":
        flags = _UNIFIED | (_C if cid else 0) | _S | _L | epoch % 4
        return bytes([flags]) + cid + sequence.to_bytes(2, "big") + vector(fragment, 2)
    elif cid:
        # RFC 9146, 4: the real type moves inside.
        content_type, fragment = TLS12_CID, fragment + bytes([content_type])
    return bytes([content_type]) + DTLS_1_2 + _number(epoch, sequence) + cid + vector(fragment, 2)


def count_in_1_3(datagram: bytes, connection_id_bytes: int) -> int:
    """Counts the records in a datagram of a DTLS 1.3 handshake."""
    count = 0
    while datagram:
        # Either kind of header ends with the length.
        header_bytes = DTLS_HEADER_BYTES
        if datagram[0] != HANDSHAKE:
            header_bytes = _UNIFIED_HEADER_BYTES + connection_id_bytes
        length = int.from_bytes(datagram[header_bytes - 2 : header_bytes], "big")
        count, datagram = count + 1, datagram[header_bytes + length :]
    return count


def _number(epoch: int, sequence: int) -> bytes:
    return epoch.to_bytes(2, "big") + sequence.to_bytes(6, "big")


def vector(content: bytes, length_bytes: int) -> bytes:
    return len(content).to_bytes(length_bytes, "big") + content
