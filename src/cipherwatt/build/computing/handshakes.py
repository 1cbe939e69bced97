"""A scenario's handshakes: what is sent, and the device's computing between."""

from collections.abc import Iterator
from dataclasses import replace

from cipherwatt.build.computing.call_costs import cost_of_calls
from cipherwatt.build.computing.case_costs import priced_case
from cipherwatt.build.computing.chains import with_chain_checked
from cipherwatt.build.computing.crypto import Crypto
from cipherwatt.build.computing.footprints import fitted_to_the_chip
from cipherwatt.build.computing.handshake_costs import (
    PlayLossless,
    PricedHandshake,
    priced_handshake,
)
from cipherwatt.build.computing.random_costs import RandomCosts
from cipherwatt.firmware.generator_kinds import CTR_DRBG
from cipherwatt.model.activity import Requests
from cipherwatt.model.cost import Cost
from cipherwatt.model.warning import Code
from cipherwatt.protocols import composed_flights, handshakes, oscore, records, tls13
from cipherwatt.protocols.edhoc import Edhoc
from cipherwatt.protocols.handshake_plan import HandshakePlan
from cipherwatt.protocols.randomness import random_draws
from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.support.errors import BadValueError


def handshakes_of(
    scenario: LoadedScenario, crypto: Crypto, play_lossless: PlayLossless
) -> Iterator[PricedHandshake]:
    """Gives the full handshake, and then the resumed one if the scenario resumes."""
    security = scenario.settings.security
    # A link's own join has no cryptography beyond that of its frames.
    if not security.is_on or security.kind.is_native:
        yield PricedHandshake((), (Cost(),))
        return
    if not security.shakes_hands:
        yield _context_recovery(security, crypto)
        return
    if security.kind.is_case:
        for resumed in (False, True) if security.resumption else (False,):
            priced = priced_case(crypto, resumed=resumed)
            yield _with_randomness(scenario, crypto, priced, resumed=resumed)
        return
    try:
        if security.uses_edhoc:
            yield _with_randomness(scenario, crypto, _edhoc(scenario, crypto), resumed=False)
            return
        full = HandshakePlan.of_settings(security)
        full.check()
        if not crypto.own("handshake"):
            full = fitted_to_the_chip(crypto, full)
        plans = [full, replace(full, resumed=True)] if security.resumption else [full]
        for plan in plans:
            priced = with_chain_checked(priced_handshake(crypto, plan, play_lossless), crypto, plan)
            terms = _terms(security, plan)
            if plan.resumed and plan.ticket_bytes:
                # The emulated hello has our own peer's ticket.
                priced = replace(priced, flights=composed_flights.flights(plan))
            priced = replace(
                priced,
                flights=handshakes.flights(priced.flights, terms),
                computing=handshakes.computing(priced.computing, terms, Cost()),
                composed=priced.composed or plan.protocol != security.type,
            )
            yield _with_randomness(scenario, crypto, priced, resumed=plan.resumed)
    except BadValueError as error:
        raise scenario.error("security", error.problem, error.fix) from None


def _terms(security: Security, plan: HandshakePlan) -> handshakes.Terms:
    chains, framing = security.certificates, records.device_framing(security)
    terms = handshakes.Terms(
        security.type, plan.cipher, security.cookie, framing, chains.device, chains.server
    )
    if security.gets_tickets:
        terms = replace(terms, ticket=tls13.ticket(security.ticket, plan.cipher))
    if plan.spec or plan.signature is None:
        return terms
    # The suite's file has the exact sizes, which the padding of TLS 1.3 would blur.
    return replace(
        terms,
        device_chain_bytes=chains.device or plan.certificate_bytes(upward=True),
        server_chain_bytes=chains.server or plan.certificate_bytes(upward=False),
        signature_bytes=plan.signature.size,
    )


def _with_randomness(
    scenario: LoadedScenario, crypto: Crypto, priced: PricedHandshake, *, resumed: bool
) -> PricedHandshake:
    """Adds its draws. Its cost holds CTR_DRBG's work already, but not another generator's."""
    settings = scenario.settings
    number, size = random_draws(settings.security, resumed)
    computing = list(priced.computing)
    if crypto.generator != CTR_DRBG:
        call = _further_cost_of_a_draw(crypto, priced, round(size / number))
        longest = max(range(len(computing)), key=lambda index: computing[index].duration_s)
        computing[0] += call
        computing[longest] += call * (number - 1)
    return replace(priced, computing=tuple(computing), requests=Requests(number, size / number))


def _further_cost_of_a_draw(crypto: Crypto, priced: PricedHandshake, size: int) -> Cost:
    costs = RandomCosts(crypto)
    if crypto.generator == "none":
        return costs.entropy(size)
    if not priced.emulated:
        crypto.warn(
            Code.UNUSED_SETTING,
            "rng.generator does not change a handshake that is priced from measurements.",
        )
        return Cost()
    chosen, usual = (costs.random(size, "rng.generator", by) for by in (None, CTR_DRBG))
    return chosen * max(1 - usual.duration_s / chosen.duration_s, 0.0)


def _context_recovery(security: Security, crypto: Crypto) -> PricedHandshake:
    """Prices the round trip by which OSCORE derives a fresh context from a pre-shared one."""
    messages = oscore.CONTEXT_RECOVERY
    sealing, opening = (
        crypto.cost(f"{verb}/{security.cipher}", oscore.plaintext_bytes(each), "security.cipher")
        for verb, each in zip(("seal", "open"), messages, strict=True)
    )
    flights = tuple(
        (oscore.protect(each, security.cipher, oscore.RECOVERY_NONCE).encode(),)
        for each in messages
    )
    return PricedHandshake(flights, (sealing, opening), composed=True)


def _edhoc(scenario: LoadedScenario, crypto: Crypto) -> PricedHandshake:
    security = scenario.settings.security
    edhoc = Edhoc.of_settings(security)
    trips = edhoc.round_trips(scenario.settings.protocol.block_size)
    if own := crypto.own("handshake"):
        first, second, last = Cost(), own, Cost()
    else:
        first, second, last = (
            cost_of_calls(crypto, calls) for calls in edhoc.computing(security.certificates.depth)
        )
    every_trip = [trip for trip in trips for _ in range(trip.repeats)]
    # Blocks make more round trips, and no more computing.
    computing = [first, *(Cost() for _ in every_trip[1:]), last]
    computing[[trip.request.message_id for trip in every_trip].index(2)] = second
    flights = tuple(
        (replace(message, message_id=number).encode(),)
        for number, trip in enumerate(every_trip, 1)
        for message in (trip.request, trip.response)
        if message
    )
    return PricedHandshake(flights, tuple(computing), composed=True, emulated=not own)
