"""Matter's messages, with their real headers and lengths. A link does not need them encrypted.

The sizes of the bodies are those that matter.js sends (docs/explanation/matter.md).
"""

import struct
from dataclasses import dataclass

from cipherwatt.protocols.datagrams import MAX_DATAGRAM_BYTES
from cipherwatt.protocols.records import TAG_BYTES

PORT = 5540
CIPHER = "aes-128-ccm"

# Each is the number of a protocol, and an opcode in it.
ACK, CHECK_IN, STATUS_REPORT = (0, 0x10), (0, 0x50), (0, 0x40)
SIGMA_1, SIGMA_2, SIGMA_3, SIGMA_2_RESUME = (0, 0x30), (0, 0x31), (0, 0x32), (0, 0x33)
STATUS_RESPONSE, REPORT_DATA, INVOKE_REQUEST, INVOKE_RESPONSE = (1, 1), (1, 5), (1, 8), (1, 9)
BLOCK_QUERY, BLOCK = (2, 0x10), (2, 0x11)

# What each body holds beside the application's bytes. A report has the subscription's number, and
# the path and the version of one attribute. A command and its response have the command's path.
_REPORT_BYTES, _EMPTY_REPORT_BYTES, _STATUS_BYTES = 41, 13, 8
_COMMAND_BYTES, _RESPONSE_BYTES, _BARE_RESPONSE_BYTES = 29, 30, 33
_COUNTER_BYTES, _NONCE_BYTES = 4, 13

CHECK_IN_PLAINTEXT_BYTES = _COUNTER_BYTES + 2
"""A counter, and the threshold of the active mode."""
QUERY_IMAGE_BYTES, NO_IMAGE_BYTES, ANNOUNCEMENT_BYTES = 26, 3, 20
"""The fields of QueryImage, of the answer that there is no update, and of AnnounceOTAProvider."""

_HAS_SOURCE, _HAS_DESTINATION = 0x04, 0x01
_FROM_INITIATOR, _ACKNOWLEDGES, _RELIABLE = 0x01, 0x02, 0x04
_NODE_ID = bytes(range(1, 9))


@dataclass(frozen=True)
class MatterMessage:
    kind: tuple[int, int]
    body: bytes = b""
    turn: int = 0
    """Its place in its exchange. Every message but the first acknowledges the one before it."""
    secured: bool = True

    @property
    def plaintext(self) -> bytes:
        """Gives the exchange's header and the body, which a session encrypts together."""
        flags = 0 if self.turn % 2 else _FROM_INITIATOR
        if self.kind not in (ACK, CHECK_IN):
            flags |= _RELIABLE
        acknowledged = b""
        if self.turn:
            flags, acknowledged = flags | _ACKNOWLEDGES, struct.pack("<I", self.turn)
        protocol, opcode = self.kind
        return struct.pack("<BBHH", flags, opcode, 1, protocol) + acknowledged + self.body

    def encode(self) -> bytes:
        counter = self.turn + 1
        if self.secured:
            header = struct.pack("<BHBI", 0, 1, 0, counter)
            return header + self.plaintext + bytes(TAG_BYTES[CIPHER])
        # Without a session, each message names the node that started the exchange.
        flags = _HAS_DESTINATION if self.turn % 2 else _HAS_SOURCE
        return struct.pack("<BHBI", flags, 0, 0, counter) + _NODE_ID + self.plaintext


Turns = tuple[MatterMessage, ...]
"""The messages of one exchange, which the two peers send in turn."""


def report(payload_bytes: int, *, is_chunk: bool = False) -> Turns:
    """Gives a report, the subscriber's status, and the acknowledgement of that.

    A chunk of a longer report also acknowledges the status for the chunk before it.
    """
    return _acknowledged(REPORT_DATA, _REPORT_BYTES + payload_bytes, 2 if is_chunk else 0)


def empty_report() -> Turns:
    return _acknowledged(REPORT_DATA, _EMPTY_REPORT_BYTES, 0)


def command(payload_bytes: int, response_bytes: int) -> Turns:
    """Gives a command, its response, and the acknowledgement of that."""
    answer_bytes = _RESPONSE_BYTES + response_bytes if response_bytes else _BARE_RESPONSE_BYTES
    return (
        MatterMessage(INVOKE_REQUEST, bytes(_COMMAND_BYTES + payload_bytes)),
        MatterMessage(INVOKE_RESPONSE, bytes(answer_bytes), 1),
        MatterMessage(ACK, turn=2),
    )


def block(block_bytes: int) -> Turns:
    """Gives the query for one block of BDX, and that block. The next query acknowledges it."""
    return (
        MatterMessage(BLOCK_QUERY, bytes(_COUNTER_BYTES), 2),
        MatterMessage(BLOCK, bytes(_COUNTER_BYTES + block_bytes), 3),
    )


def check_in() -> MatterMessage:
    """Gives a check-in. It has a key of its own, and nobody acknowledges it."""
    body = bytes(_NONCE_BYTES + CHECK_IN_PLAINTEXT_BYTES + TAG_BYTES[CIPHER])
    return MatterMessage(CHECK_IN, body, secured=False)


def room_bytes(message: MatterMessage) -> int:
    """Counts the bytes that could be added to a message. It is negative if that is too long."""
    return MAX_DATAGRAM_BYTES - len(message.encode())


def _acknowledged(kind: tuple[int, int], body_bytes: int, turn: int) -> Turns:
    return (
        MatterMessage(kind, bytes(body_bytes), turn),
        MatterMessage(STATUS_RESPONSE, bytes(_STATUS_BYTES), turn + 1),
        MatterMessage(ACK, turn=turn + 2),
    )
