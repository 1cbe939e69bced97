"""`security.connection_id`: true, false, or the length and padding of the ID."""

from typing import Annotated, Any, Literal

from cipherwatt.support.documents.fields import FLAG, Parsed, implied_key, key, size
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

MBEDTLS_PADDING = "16 B"
"""The default of MBEDTLS_SSL_CID_TLS1_3_PADDING_GRANULARITY in Mbed TLS 3.6."""

_LENGTH, _PADDING = size("1 B", "32 B"), size("0 B", "256 B")
Padding = Annotated[int, _PADDING]


class ConnectionId(Section):
    length: Annotated[int, _LENGTH] = key(
        "4 B", "The Connection ID that the server gives the device has this length."
    )
    padding: Padding = implied_key(
        MBEDTLS_PADDING,
        "The device pads each record that carries the ID to a multiple of this size. `1 B` means "
        "no padding. By default, the size is 16 B in DTLS 1.2, as in Mbed TLS, and DTLS 1.3 has "
        "no padding.",
    )


def _read(value: object) -> ConnectionId | Literal[False]:
    if isinstance(value, dict):
        return ConnectionId.model_validate(value)
    try:
        return ConnectionId() if FLAG.read(value) else False
    except BadValueError as error:
        fix = "Write true, false, or `{length: 4 B, padding: 16 B}`."
        raise BadValueError(error.problem, fix) from None


def _write(known: ConnectionId | Literal[False]) -> Any:
    return known.model_dump(mode="json") if known else False


_MAP_SCHEMA = {
    "type": "object",
    "properties": {
        name: {
            "anyOf": [each.json_schema, {"type": "null"}],
            "description": ConnectionId.model_fields[name].description,
        }
        for name, each in (("length", _LENGTH), ("padding", _PADDING))
    },
    "additionalProperties": False,
}
_FLAG_OR_MAP = Parsed(_read, {"anyOf": [FLAG.json_schema, _MAP_SCHEMA]}, _write, takes=FLAG.takes)
ConnectionIdOrFlag = Annotated[ConnectionId | Literal[False], _FLAG_OR_MAP]
