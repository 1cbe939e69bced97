"""The three variants of one scenario that `compare --post-quantum` sets side by side."""

from collections.abc import Iterator, Sequence

from cipherwatt.protocols.algorithms import USUAL_IMAGE_SIGNATURE
from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.scenario.loading import resolve
from cipherwatt.scenario.settings import Settings
from cipherwatt.studies.comparing.sides import Item
from cipherwatt.support.errors import InputError

_HYBRID, _PURE, _SIGNATURE = "x25519mlkem768", "ml-kem-768", "ml-dsa-44"

_Changes = Iterator[tuple[str, object]]


def ladder_of(items: Sequence[Item]) -> list[Item]:
    """Gives a scenario as classical, hybrid and fully post-quantum, all in version 1.3."""
    if len(items) > 1 or not isinstance(scenario := items[0].content, LoadedScenario):
        fix = "Give the file of one scenario, or compare variants of your own without the option."
        raise InputError("compare: --post-quantum makes its steps from one scenario", fix)
    security = scenario.settings.security
    if security.kind.version is None:
        problem = f"--post-quantum needs TLS or DTLS, and this is {security.type}"
        raise scenario.error("security.type", problem, "Use dtls1.3, or tls1.3 with MQTT.")
    firmware = scenario.settings.device.firmware
    for name in ("handshake", "ota"):
        if firmware and firmware.function_for(name):
            problem = "--post-quantum would price every step by this one function"
            fix = "Remove it, or compare a scenario for each build of your firmware."
            raise scenario.error(f"device.firmware.functions.{name}", problem, fix)
    common = [("security.type", "tls1.3" if security.kind.is_tls else "dtls1.3")]

    def variant(name: str, changes: _Changes) -> LoadedScenario:
        try:
            return resolve(scenario.document, [("name", name), *common, *changes])
        except InputError as error:
            problem = f"--post-quantum cannot make the step {name} of this scenario, where "
            fix = (
                "A step changes the algorithms, and the size of each certificate with them. "
                "Write that step as a scenario of your own, and compare without the option."
            )
            raise InputError(problem + error.message, fix) from None

    last = variant("post-quantum", _fully_post_quantum(scenario.settings))
    # Longer flights get a longer timer by default. All take it, so that only algorithms differ.
    common.append(("security.handshake.timeout", f"{last.settings.security.handshake.timeout} s"))
    classical = variant("classical", _with_classical_signatures(scenario.settings, None))
    hybrid = variant("hybrid", _with_classical_signatures(scenario.settings, _HYBRID))
    return [Item(classical), Item(hybrid), Item(last)]


def _with_classical_signatures(settings: Settings, key_share: str | None) -> _Changes:
    yield "security.key_share", key_share
    yield from _with_signature(settings.security, None)
    if settings.ota:
        yield "ota.signature", None


def _fully_post_quantum(settings: Settings) -> _Changes:
    """What the scenario itself has chosen stays. A pre-shared key needs no signature."""
    security = settings.security
    yield "security.key_share", security.key_share or _PURE
    if security.has_certificates:
        yield from _with_signature(security, security.signature or _SIGNATURE)
    if settings.ota and settings.ota.signature == USUAL_IMAGE_SIGNATURE:
        yield "ota.signature", _SIGNATURE


def _with_signature(security: Security, name: str | None) -> _Changes:
    """Sets the signature. Each certificate of the user's own chains changes its size with it."""
    if name == security.signature:
        return
    changed = security.model_copy(update={"signature": name})
    if not changed.has_certificates:
        # The scenario has its certificates from `signature` alone.
        changed = changed.model_copy(update={"key_exchange": "ecdhe-ecdsa"})
        yield "security.key_exchange", changed.key_exchange
    yield "security.signature", name
    before, after, chains = (
        security.chosen_signature,
        changed.chosen_signature,
        security.certificates,
    )
    assert before is not None and after is not None
    growth_bytes = after.certificate - before.certificate
    if chains.server:
        yield "security.certificates.depth", chains.depth
        yield "security.certificates.server", f"{chains.server + chains.depth * growth_bytes} B"
    if chains.device:
        count = before.certificates_in(chains.device)
        yield "security.certificates.device", f"{chains.device + count * growth_bytes} B"
