"""Prices the activities that need no server: loads, random bytes, reseeds, new keys, reboots and
the stack's periodic work. triggers.py says when each falls due."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cipherwatt.build.captured_loads import captured_cost
from cipherwatt.build.computing.booting import boot_cost, given_start, seed_bits
from cipherwatt.build.computing.crypto import Crypto
from cipherwatt.build.computing.named_costs import named_cost
from cipherwatt.build.computing.random_costs import RandomCosts
from cipherwatt.build.computing.rekeying import deriving_keys
from cipherwatt.build.measured_device import converter_gain, measured_voltage_v
from cipherwatt.build.pricing.pricer import Pricer
from cipherwatt.build.pricing.quoted import quoted_cost, supply_for_energies_v
from cipherwatt.build.stack_activities import upkeep_activities
from cipherwatt.model.activity import Activity, Kind, Requests
from cipherwatt.model.cost import Cost
from cipherwatt.model.phase import certain
from cipherwatt.scenario.loaded import DEMAND_NAME, LoadedScenario


class LoadTerms(NamedTuple):
    """What the prices of the loads depend on, beside their own keys."""

    timed: tuple[str, ...]
    """The names of those that are not always on."""
    supply_v: float | None
    converter_gain: float | None
    """See `converter_gain`. It is None unless the chip's converter feeds the measured loads."""


def load_terms(scenario: LoadedScenario) -> LoadTerms:
    timed = tuple(scenario.settings.timed_loads)
    if gain := converter_gain(scenario):
        return LoadTerms(timed, measured_voltage_v(scenario), gain)
    return LoadTerms(timed, supply_for_energies_v(scenario), None)


def local_activities(
    pricer: Pricer, crypto: Crypto, in_step_s: float | None, loads: LoadTerms
) -> Iterator[Activity]:
    scenario, settings, rng = (
        crypto.scenario,
        crypto.scenario.settings,
        crypto.scenario.settings.rng,
    )
    yield from load_activities(pricer, crypto, loads)
    if rng and rng.reseed:
        cost = crypto.own("reseed") or RandomCosts(crypto).reseed(rng.reseed.bits)
        yield _activity(Kind.RESEED, "reseed", cost)
    if rng and rng.demand:
        cost = crypto.own(DEMAND_NAME) or RandomCosts(crypto).random(rng.demand.size, "rng.demand")
        request = _activity(Kind.RANDOM_REQUEST, DEMAND_NAME, cost)
        yield replace(request, requests=Requests(1, rng.demand.size))
    if settings.security.is_on and settings.security.rekey:
        cost = crypto.own("rekey") or deriving_keys(settings.security, crypto)
        yield _activity(Kind.REKEY, "rekey", cost)
    if settings.device.reboots:
        yield _activity(Kind.BOOT, "boot", boot_cost(pricer, crypto))
    yield from upkeep_activities(scenario, pricer, in_step_s)


def load_activities(pricer: Pricer, crypto: Crypto, terms: LoadTerms) -> Iterator[Activity]:
    for name in terms.timed:
        cost = _load_cost(pricer, crypto, name, terms.supply_v)
        # A load's computing is predicted, and goes through the converter already.
        if terms.converter_gain and not (crypto.scenario.settings.loads[name].cost or cost.cycles):
            cost = cost.through_the_converter(terms.converter_gain)
        yield Activity(Kind.LOAD, name, "loads", (certain(cost),))


def _load_cost(pricer: Pricer, crypto: Crypto, name: str, supply_v: float | None) -> Cost:
    load = crypto.scenario.settings.loads[name]
    if load.charge or load.energy:
        return quoted_cost(pricer.samples, name, load, supply_v)
    if load.capture:
        return captured_cost(crypto.scenario, pricer.samples, name)
    if load.cost:
        return named_cost(crypto, load.cost, f"loads.{name}.cost")
    return pricer.load(name, load, crypto.own(name) or Cost())


def _activity(kind: Kind, name: str, cost: Cost) -> Activity:
    """Gives an activity that cannot fail, and is a cause of its own."""
    return Activity(kind, name, name, (certain(cost),))


def boot_to_seeded_s(scenario: LoadedScenario, crypto: Crypto) -> float | None:
    """None without a generator, or where its seeding is not known for the board."""
    bits, given = seed_bits(scenario), given_start(scenario)
    if bits is None or (seeding_s := RandomCosts(crypto).seeding_s(bits)) is None:
        return None
    return seeding_s + (given.value if given else 0.0)
