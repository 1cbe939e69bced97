"""What new keys within a session cost, by HKDF or by PKDF."""

from cipherwatt.build.computing.crypto import Crypto
from cipherwatt.firmware.generator_kinds import HKDF_EXPAND
from cipherwatt.model.cost import Cost
from cipherwatt.model.parameter import weakest
from cipherwatt.protocols.security_settings import Security
from cipherwatt.support.errors import InputError

_METHOD_KEY = "security.rekey.method"
_DIRECTIONS, _IV_BYTES, _DIGEST_BYTES = 2, 12, 32
# RFC 8446, 7.2 and 7.3: a secret, a key and an IV. None is longer than a digest.
_EXPANSIONS = 3 * _DIRECTIONS
# An expansion is one HMAC, which twice hashes a padded key and a short message.
_HASHES_IN_HMAC, _HASHED_BYTES = 2, 96


def deriving_keys(security: Security, crypto: Crypto) -> Cost:
    assert security.rekey is not None
    if (method := security.rekey.method) == "hkdf":
        return _expansion(crypto) * _EXPANSIONS
    # PKDF keeps no chain of secrets, so it derives only a key and an IV.
    key_bytes = 16 if "128" in security.cipher else 32
    cost = crypto.in_software(f"{method}/generate", key_bytes + _IV_BYTES, _METHOD_KEY)
    return cost * _DIRECTIONS


def setting_up_derivation(security: Security, crypto: Crypto) -> Cost:
    """At each boot, PKDF seeds its generator and checks its master key."""
    rekey = security.rekey if security.is_on else None
    if rekey is None or rekey.method == "hkdf" or crypto.own("rekey"):
        return Cost()
    return crypto.in_software(f"{rekey.method}/setup", 0, _METHOD_KEY)


def _expansion(crypto: Crypto) -> Cost:
    try:
        return crypto.in_software(HKDF_EXPAND, _DIGEST_BYTES, "security.rekey")
    except InputError:
        # A board that cannot be emulated may still have a measured hash.
        cost = crypto.cost("sha256", _HASHED_BYTES, "security.rekey") * _HASHES_IN_HMAC
        return cost.resting_on(weakest((cost.basis, "composed")))
