"""What a suite's file holds: how a handshake agrees on keys, and how the peers prove themselves.

A suite gives the sizes, calls and random draws of its key share and of its signature. The protocol
decides which messages carry them, and in which flight each call is made.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import field_validator, model_validator

from cipherwatt.model.work import CIPHERS, CURVES, KEY_EXCHANGES, RSA_BITS, signing_curve
from cipherwatt.protocols.security_types import SECURITY_TYPES
from cipherwatt.support.documents.catalogue import Catalogue, Entry
from cipherwatt.support.documents.fields import (
    TEXT,
    Parsed,
    alternatives,
    choice,
    key,
    one_or_more,
    size,
    whole,
)
from cipherwatt.support.documents.section import Section, known_entries
from cipherwatt.support.documents.suggestions import what_there_is
from cipherwatt.support.errors import BadValueError, quoted
from cipherwatt.support.folders import DATA

MODULI = tuple(map(str, RSA_BITS))
_MOST_LISTED = 64


class Call(NamedTuple):
    """One use of a cryptographic primitive."""

    operation: str
    size: int = 0
    cycles: int | None = None
    """Its cost in software, where the file gives it."""


def _read_call(value: object) -> Call:
    """Reads NAME, NAME@SIZE, or `{operation: NAME, cycles: N}`."""
    if not isinstance(value, dict):
        name, at, size_text = TEXT.read(value).partition("@")
        return Call(name.strip().casefold(), size("1 B", "1 MiB").read(size_text) if at else 0)
    entries = known_entries(value, ("operation", "cycles"))
    if len(entries) < 2:
        fix = "Write `{operation: my-kem/keygen, cycles: 700000}`."
        raise BadValueError("a call needs both `operation` and `cycles`", fix)
    cycles = whole(1, 10**12).read(entries["cycles"])
    return Call(TEXT.read(entries["operation"]).casefold(), cycles=cycles)


Calls = Annotated[tuple[Call, ...], one_or_more(Parsed(_read_call, {}), _MOST_LISTED)]
Draws = Annotated[tuple[int, ...], one_or_more(size("1 B", "1 KiB"), _MOST_LISTED)]
# With the rest of its message, each still fits one TLS record.
WireSize = Annotated[int, size("1 B", "15 KiB")]
IanaNumber = Annotated[int, whole(1, 0xFFFF)]
Protocols = Annotated[
    tuple[str, ...], one_or_more(choice(*(name for name in SECURITY_TYPES if name != "none")))
]


class KeyShare(Section):
    device: WireSize = key(..., "The size of the public value that the device sends.")
    server: WireSize = key(..., "The size of the server's public value or ciphertext.")
    make: Calls = key(..., "The device's calls to make its share.")
    agree: Calls = key(..., "The device's calls to get the secret from the server's share.")
    random: Draws = key([], "The size of each draw from the generator. The last is for `agree`.")
    number: IanaNumber | None = key(None, "IANA's number for the group, which a capture shows.")


class Signature(Section):
    size: WireSize = key(..., "The size of one signature.")
    certificate: WireSize = key(..., "The size of the server's certificate.")
    device_certificate: WireSize | None = key(None, "The device's, if it differs.")
    usual_certificate: WireSize | None = key(
        None, "A public authority's, if it differs. A chain's depth follows from it."
    )
    private_key: WireSize | None = key(None, "The size of the device's, which takes flash.")
    sign: Calls = key(..., "The calls that make a signature.")
    verify: Calls = key(..., "The calls that check one.")
    random: Draws = key([], "The size of each draw from the generator when the device signs.")
    salt: Draws = key([], "What signing also draws in version 1.3, as RSA does for PSS.")
    number: IanaNumber | None = key(None, "IANA's number for the scheme, which a capture shows.")

    def certificates_in(self, chain_bytes: int) -> int:
        """Gives the number of certificates that a chain of this size usually holds."""
        return max(round(chain_bytes / (self.usual_certificate or self.certificate)), 1)


class Lacks(Section):
    ciphers: Annotated[tuple[str, ...], one_or_more(choice(*CIPHERS))] = key(
        ..., "The ciphers that it cannot be used with."
    )
    protocols: Protocols | None = key(None, "The protocols in which that is so. By default, all.")


class Suite(Entry):
    protocols: Protocols = key(..., "The values of `security.type` that it runs in.")
    firmware: Annotated[str, choice(*KEY_EXCHANGES)] | None = key(
        None, "The handshake of our firmware that runs it. Without one, it is composed."
    )
    lacks: Lacks | None = key(None, "Ciphers that it does not have.")
    key_shares: dict[str, KeyShare] = key(
        {}, "One for each `curve` or each `rsa_bits`, or one under a name of yours."
    )
    signatures: dict[str, Signature] = key(
        {}, "Named likewise. Without any, the peers have a pre-shared key."
    )

    @field_validator("key_shares", "signatures")
    @classmethod
    def _one_can_be_chosen(cls, named: dict[str, Section]) -> dict[str, Section]:
        named = {name.casefold(): each for name, each in named.items()}
        own = _own_names(named)
        if len(own) > 1:
            problem = f"no setting chooses between {quoted(own[0])} and {quoted(own[1])}"
            raise BadValueError(problem, "Keep one, and put the other in a second file.", own[1])
        if not own and named.keys() & CURVES and named.keys() & MODULI:
            raise BadValueError("both curves and sizes of a modulus are named", "Keep one kind.")
        return named

    @model_validator(mode="after")
    def _can_shake_hands(self) -> "Suite":
        if not self.protocols:
            raise BadValueError("there are none", "Name one, such as dtls1.3.", "protocols")
        if self.signatures and not self.key_shares:
            raise BadValueError("missing", "A suite that signs needs a key share.", "key_shares")
        if not all(map(self.ciphers_in, self.protocols)):
            raise BadValueError("no cipher is left", "Remove one from the list.", "lacks")
        return self

    @property
    def has_curve(self) -> bool:
        """Tells whether `security.curve` applies."""
        return "curve" in (setting_of(self.key_shares), setting_of(self.signatures))

    @property
    def has_modulus(self) -> bool:
        """Tells whether `security.rsa_bits` applies."""
        return "rsa_bits" in (setting_of(self.key_shares), setting_of(self.signatures))

    def ciphers_in(self, protocol: str) -> tuple[str, ...]:
        """Gives the ciphers that it has in this protocol, the default first."""
        if self.lacks is None or protocol not in (self.lacks.protocols or self.protocols):
            return CIPHERS
        return tuple(cipher for cipher in CIPHERS if cipher not in self.lacks.ciphers)

    def group(self, curve: str, rsa_bits: int) -> str | None:
        """Names the entry of `key_shares` that these settings ask for."""
        return _chosen(self.key_shares, curve, rsa_bits)

    def scheme(self, curve: str, rsa_bits: int) -> str | None:
        """Names the entry of `signatures` that these settings ask for."""
        return _chosen(self.signatures, signing_curve(curve), rsa_bits)


def setting_of(named: Collection[str]) -> str | None:
    """Names the key under `security` that chooses among these entries, if one does."""
    if not named or _own_names(named):
        return None
    return "curve" if next(iter(named)) in CURVES else "rsa_bits"


def _own_names(named: Collection[str]) -> list[str]:
    return [name for name in named if name not in CURVES and name not in MODULI]


def _chosen(named: Mapping[str, Section], curve: str, rsa_bits: int) -> str | None:
    # An entry under a name of the user's takes the place of those that its file inherits.
    if own := _own_names(named):
        return own[0]
    return {"curve": curve, "rsa_bits": str(rsa_bits), None: None}[setting_of(named)]


SUITES = Catalogue("suite", DATA / "models/suites", Suite)


@cache
def shipped_suite(name: str) -> Suite:
    return SUITES.find(name).entry


_PATH_ENDINGS = (".yaml", ".yml", ".json")


def _read_name(value: object) -> str:
    text: str = TEXT.read(value)
    names = SUITES.names()
    if text.casefold() in names:
        return text.casefold()
    if "/" in text or text.casefold().endswith(_PATH_ENDINGS):
        return text
    fix = what_there_is(text, names, "the path of a .yaml file")
    raise BadValueError(f"unknown name {quoted(text)}", fix)


_PATH_SCHEMA = {"type": "string", "pattern": r"/|\.(yaml|yml|json)$"}
_SUITE_NAME = Parsed(
    _read_name,
    {"anyOf": [{"enum": SUITES.names()}, _PATH_SCHEMA]},
    takes=f"{alternatives(SUITES.names())}, or a path",
)
SuiteName = Annotated[str, _SUITE_NAME]
"""The name of a shipped suite, or the path of a user's file."""
