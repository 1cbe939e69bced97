"""What a piece of work takes from the battery."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

import numpy as np

from cipherwatt.model.chip_share import ALL, NONE, ChipShare, of_one_current
from cipherwatt.model.parameter import weakest
from cipherwatt.model.samples import REPLICATIONS, Array

# A part smaller than this share of the charge does not decide the basis of the whole.
_NOTABLE_SHARE = 0.02
_amounts = attrgetter("duration_s", "cycles", "retransmissions", "sent_bytes", "received_bytes")


_ZEROS = np.zeros(REPLICATIONS)
_ZEROS.flags.writeable = False


def _zeros() -> Array:
    return _ZEROS


@dataclass(frozen=True, eq=False)
class Cost:
    """Charge and current are above the floor that the device always draws, by replication.

    It is charge and not energy, because the cell's voltage changes over a life.
    """

    charge_c: Array = field(default_factory=_zeros)
    peak_a: Array = field(default_factory=_zeros)
    duration_s: float = 0.0
    charge_by_basis: dict[str, float] = field(default_factory=dict)
    cycles: float = 0.0
    stack_bytes: int | None = None
    """It is None unless some of the work was emulated. A leaf function may need no stack."""
    retransmissions: float = 0.0
    sent_bytes: float = 0.0
    received_bytes: float = 0.0
    steps: tuple[tuple[Array, float], ...] = ()
    """Its currents in order, each with its duration. They decide what a capacitor can carry."""
    extra_s: Array | float = 0.0
    """What each replication's duration has beyond their mean, which is `duration_s`."""
    chip_share: ChipShare = ALL

    def __add__(self, later: Cost) -> Cost:
        by_basis = dict(self.charge_by_basis)
        for name, charge in later.charge_by_basis.items():
            by_basis[name] = by_basis.get(name, 0.0) + charge
        return Cost(
            self.charge_c + later.charge_c,
            np.maximum(self.peak_a, later.peak_a),
            self.duration_s + later.duration_s,
            by_basis,
            self.cycles + later.cycles,
            _deepest_stack((self, later)),
            self.retransmissions + later.retransmissions,
            self.sent_bytes + later.sent_bytes,
            self.received_bytes + later.received_bytes,
            self.steps + later.steps,
            self.extra_s + later.extra_s,
            _chip_share_of([(self, 1.0), (later, 1.0)]),
        )

    def __mul__(self, times: float) -> Cost:
        """Gives the cost of doing it this many times, or with this probability."""
        if times == 0:
            return FREE
        if times == 1:
            return self
        return replace(
            self,
            charge_c=self.charge_c * times,
            duration_s=self.duration_s * times,
            charge_by_basis={name: charge * times for name, charge in self.charge_by_basis.items()},
            cycles=self.cycles * times,
            retransmissions=self.retransmissions * times,
            sent_bytes=self.sent_bytes * times,
            received_bytes=self.received_bytes * times,
            steps=tuple((current_a, seconds * times) for current_a, seconds in self.steps),
            extra_s=self.extra_s * times,
        )

    def outside_the_chip(self) -> Cost:
        """Gives the same cost, drawn by another part of the board than the chip."""
        return replace(self, chip_share=NONE)

    def through_the_converter(self, gain: float) -> Cost:
        """Gives the cost as the chip's own, with each current multiplied by `gain`."""
        return replace(
            self,
            charge_c=self.charge_c * gain,
            peak_a=self.peak_a * gain,
            charge_by_basis={name: charge * gain for name, charge in self.charge_by_basis.items()},
            steps=tuple((current_a * gain, seconds) for current_a, seconds in self.steps),
            chip_share=ALL,
        )

    def resting_on(self, basis: str) -> Cost:
        return replace(self, charge_by_basis={basis: sum(self.charge_by_basis.values())})

    @property
    def basis(self) -> str:
        least = _NOTABLE_SHARE * sum(self.charge_by_basis.values())
        return weakest(name for name, charge in self.charge_by_basis.items() if charge >= least)


FREE = Cost()


def pulse(
    current_a: Array, duration_s: Array | float, *bases: str, outside_a: Array | float = 0.0
) -> Cost:
    """Prices a constant current, of which other parts than the chip draw `outside_a`."""
    charge_c = current_a * duration_s
    mean_s = float(np.mean(duration_s))
    by_basis = {weakest(bases): float(charge_c.mean())}
    if mean_s <= 0:
        return Cost(charge_c, charge_by_basis=by_basis)
    steps = ((current_a, mean_s),)
    cost = Cost(charge_c, current_a, mean_s, by_basis, steps=steps, extra_s=duration_s - mean_s)
    if not np.any(outside_a):
        return cost
    share = 1 - float(np.mean(outside_a) / np.mean(current_a))
    return replace(cost, chip_share=of_one_current(share))


def total(costs: Iterable[Cost]) -> Cost:
    return sum(costs, FREE)


def mean(costs: Sequence[Cost], probabilities: Sequence[float]) -> Cost:
    """Gives the mean of alternatives, without steps since their currents have no common order."""
    pairs = [(cost, chance) for cost, chance in zip(costs, probabilities, strict=True) if chance]
    if len(pairs) <= 1:
        return total(cost * chance for cost, chance in pairs)
    by_basis: dict[str, float] = {}
    for cost, chance in pairs:
        for name, charge in cost.charge_by_basis.items():
            by_basis[name] = by_basis.get(name, 0.0) + chance * charge

    chances = np.array([chance for _, chance in pairs])
    duration_s, cycles, *carried = np.einsum(
        "i,ij", chances, [_amounts(c) for c, _ in pairs]
    ).tolist()
    whole = Cost(
        np.einsum("i,ij", chances, [cost.charge_c for cost, _ in pairs]),
        np.max([cost.peak_a for cost, _ in pairs], axis=0),
        duration_s,
        by_basis,
        cycles,
        _deepest_stack(cost for cost, _ in pairs),
        *carried,
    )
    extra_s = sum(chance * cost.extra_s for cost, chance in pairs)
    return replace(whole, extra_s=extra_s, chip_share=_chip_share_of(pairs))


def _chip_share_of(parts: Sequence[tuple[Cost, float]]) -> ChipShare:
    """Gives the chip's share of costs that come one at a time, each so many times."""
    if all(cost.chip_share == ALL for cost, _ in parts):
        return ALL
    charges_c = np.array([cost.charge_c.mean() * times for cost, times in parts])
    peaks_a = np.array([cost.peak_a.mean() for cost, _ in parts])
    if not (charges_c.sum() and peaks_a.any()):
        return ALL
    of_charge, of_peak, others = np.array([cost.chip_share for cost, _ in parts]).T
    return ChipShare(
        float((of_charge * charges_c).sum() / charges_c.sum()),
        float((of_peak * peaks_a).max() / peaks_a.max()),
        float((others * peaks_a).max() / peaks_a.max()),
    )


Profile = Sequence[tuple[Array, float]]
"""Currents on top of a floor, each with its duration, one after the other."""


def shortened(profile: Profile, most: int) -> Profile:
    """Makes each run of steps into two: the mean of all but the highest, and then the highest."""
    if len(profile) <= most:
        return profile
    length, steps = math.ceil(2 * len(profile) / most), []
    for start in range(0, len(profile), length):
        *rest, highest = sorted(profile[start : start + length], key=lambda s: (s[0][0], s[1]))
        if rest_s := sum(seconds for _, seconds in rest):
            steps.append((np.asarray(sum(a * seconds for a, seconds in rest) / rest_s), rest_s))
        steps.append(highest)
    return steps


def _deepest_stack(costs: Iterable[Cost]) -> int | None:
    return max((each.stack_bytes for each in costs if each.stack_bytes is not None), default=None)
