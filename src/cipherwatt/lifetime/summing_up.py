"""Sums up the lives of all replications into a result."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add

import numpy as np

from cipherwatt.lifetime.device import DeviceModel
from cipherwatt.lifetime.exposure import Windows
from cipherwatt.lifetime.latency import latency_p95_s, mix_of
from cipherwatt.lifetime.lives import Ending, LifetimeSamples
from cipherwatt.lifetime.median_life import MedianLife
from cipherwatt.lifetime.rates.long_run import Rates
from cipherwatt.lifetime.standby import Standby
from cipherwatt.model.activity import Act, Activity
from cipherwatt.model.cost import Cost
from cipherwatt.model.link_profile import JOIN
from cipherwatt.model.result import (
    Interval,
    Latency,
    NodeSummary,
    OperationResult,
    Updates,
    Voltage,
)
from cipherwatt.model.samples import REPLICATIONS, Array, mean_of, quantiles_of, share_of
from cipherwatt.support.memo import Memo

_CAUSES = ("sleep", "traffic", "loads", "handshake", "reseed", "ota", "self_discharge")


def _own_cost(activity: Activity) -> Cost:
    return activity.body if activity.wake_joins else activity.expected


@dataclass(frozen=True)
class Statistics:
    rates: Rates
    lives: LifetimeSamples
    memo: Memo

    @property
    def device(self) -> DeviceModel:
        return self.rates.device

    def summary(self) -> NodeSummary:
        lives, target_s = self.lives, self.device.target_s
        median = MedianLife(self.rates, lives, self._used_c)
        energy_j, (ending, culprit) = self._energy_by_cause_j(), median.ending()
        operations = self._operations()
        skipping_share = share_of(lives.skipped_updates > 0)
        return NodeSummary(
            lifetime_s=Interval(*quantiles_of(lives.life_s, 0.05, 0.5, 0.95)),
            target_probability=share_of(lives.life_s >= target_s) if target_s else None,
            horizon_fraction=share_of(lives.ending == Ending.HORIZON.value),
            end_of_life=ending,
            end_of_life_operation=culprit,
            mean_current_a=quantiles_of(self._drawn_c / lives.life_s, 0.5)[0],
            total_energy_j=sum(energy_j.values()),
            voltage_v=Voltage(median.lowest_voltage_v()),
            energy_j=energy_j,
            operations=operations,
            exposure_s=Windows(self.rates, operations, skipping_share).exposure(),
            ota=self._updates(operations),
        )

    @cached_property
    def _drawn_c(self) -> Array:
        return self.lives.drawn_c(self.device)

    @cached_property
    def _used_c(self) -> Array:
        return self.device.supply.shelf_loss_c + self._drawn_c

    @cached_property
    def _volts(self) -> Array:
        return self.device.supply.mean_voltage_v(self._used_c)

    @cached_property
    def _joining(self) -> Cost | None:
        """Gives the cost of a wake that joins the network, which is an operation of its own."""
        return next((each.wake for each in self.device.activities if each.wake_joins), None)

    @cached_property
    def _standby(self) -> Standby:
        return self.device.standby.with_chip_at(self.lives.chip_gain)

    @cached_property
    def _joins(self) -> Array:
        """Counts those wakes, by the activity that paid for them."""
        joins = np.array([each.wake_joins for each in self.device.activities], float)
        return np.asarray(self.lives.counts[:, Act.WAKE] * joins[:, None])

    @cached_property
    def _own_charge_c(self) -> Array:
        """Gives the charge of each activity without its joins."""
        if self._joining is None:
            return self.lives.charge_c
        return self.lives.charge_c - self._joins * self.lives.from_the_cells_c(self._joining)

    @cached_property
    def _own_busy_s(self) -> Array:
        if self._joining is None:
            return self.lives.busy_s
        return self.lives.busy_s - self._joins * self._joining.duration_s

    def _joules(self, charge_c: Array) -> float:
        return mean_of(charge_c * self._volts)

    def _energy_by_cause_j(self) -> dict[str, float]:
        device, lives = self.device, self.lives
        steady_c = self._standby.by_cause_c(lives.life_s, lives.gain)
        if device.supply.shelf_loss_c.any():
            steady_c["shelf"] = device.supply.shelf_loss_c
        energy_j = dict.fromkeys(_CAUSES, 0.0)
        energy_j |= {cause: self._joules(charge_c) for cause, charge_c in steady_c.items()}
        by_activity_j = (self._own_charge_c @ self._volts / REPLICATIONS).tolist()
        for activity, joules in zip(device.activities, by_activity_j, strict=True):
            energy_j[activity.cause] = energy_j.get(activity.cause, 0.0) + joules
        if joining := self._joining:
            each_c = lives.from_the_cells_c(joining)
            energy_j[JOIN] = self._joules(each_c * self._joins.sum(axis=0))
        return energy_j

    def _operations(self) -> dict[str, OperationResult]:
        """Sums up the activities, of which those with one name are one operation."""
        lives, by_name = self.lives, defaultdict(list)
        for index, activity in enumerate(self.device.activities):
            if activity.is_reported:
                by_name[activity.name].append(index)
        members = np.zeros((len(by_name), len(self.device.activities)))
        for row, kinds in enumerate(by_name.values()):
            members[row, kinds] = 1
        due = (lives.counts[:, Act.DUE].sum(axis=1) / REPLICATIONS).tolist()
        mixes = [mix_of(self.rates, kinds, [due[k] for k in kinds]) for kinds in by_name.values()]
        expected = [reduce(add, (_own_cost(each) * share for each, share in mix)) for mix in mixes]

        # Each life counts the same, however long it is.
        counts = members @ lives.counts[:, Act.DUE]
        each = 1 / np.maximum(counts, 1)
        charge_c, busy_s, failures = (
            members @ totals * each
            for totals in (self._own_charge_c, self._own_busy_s, lives.counts[:, Act.FAILED])
        )
        for row, (kinds, least) in enumerate(
            zip(by_name.values(), counts.min(axis=1), strict=True)
        ):
            if least < 1:
                # A life that has no whole occurrence goes by what one would cost.
                lacks = counts[row] < 1
                each_c = lives.from_the_cells_c(expected[row])
                np.copyto(charge_c[row], each_c, where=lacks)
                busy_s[row, lacks] = expected[row].duration_s
                failures[row, lacks] = self._usual_failure(kinds, mixes[row])
        drawn_c = charge_c + busy_s * (lives.gain * self._standby.mean_floor_a)
        sums = (
            drawn_c @ self._volts,
            drawn_c @ self._per_gain,
            busy_s.sum(axis=1),
            failures.sum(axis=1),
        )
        means = (np.array(sums).T / REPLICATIONS).tolist()
        operations = {
            name: self._operation(kinds, sum(due[kind] for kind in kinds), cost, *own)
            for (name, kinds), cost, own in zip(by_name.items(), expected, means, strict=True)
        }
        return operations | ({JOIN: self._join(self._joining)} if self._joining else {})

    @cached_property
    def _per_gain(self) -> Array:
        return np.ones(REPLICATIONS) / self.lives.gain

    def _join(self, cost: Cost) -> OperationResult:
        own_c = self.lives.from_the_cells_c(cost) * self._per_gain
        charge_c = own_c + cost.duration_s * self._standby.mean_floor_a
        return OperationResult(
            mean_of(self._joins.sum(axis=0)),
            self._joules(charge_c * self.lives.gain),
            cost.duration_s,
            Latency(cost.duration_s),
            0.0,
            None,
            None,
            cost.basis,
            charge_c=mean_of(charge_c),
        )

    def _usual_failure(self, kinds: list[int], mix: list[tuple[Activity, float]]) -> float:
        if kinds[0] in self.device.radio_users:
            typical = self.rates.typical[kinds[0]]
            return float(typical[Act.FAILED] / typical[Act.DUE])
        return sum(activity.failure * share for activity, share in mix)

    def _operation(
        self,
        kinds: list[int],
        count: float,
        expected: Cost,
        energy_j: float,
        charge_c: float,
        duration_s: float,
        failure_rate: float,
    ) -> OperationResult:
        carried: list[float] = []
        if any(phase.played for phase in self.device.activities[kinds[0]].phases):
            resent = self._retransmissions(kinds, expected)
            carried = [resent, expected.sent_bytes, expected.received_bytes]
        operation = OperationResult(
            count,
            energy_j,
            duration_s,
            Latency(latency_p95_s(self.rates, kinds, self.memo)),
            min(1.0, failure_rate),
            round(expected.cycles) or None,
            expected.stack_bytes,
            expected.basis,
            *(round(each, 9) for each in carried),
        )
        return replace(operation, charge_c=charge_c)

    def _retransmissions(self, kinds: list[int], expected: Cost) -> float:
        """Gives the mean for one occurrence, with those that went to a silent server."""
        activities, resent, due = self.device.activities, 0.0, 0.0
        for kind in kinds:
            counts = self.rates.typical[kind].tolist()
            resent, due = resent + counts[Act.RESENT], due + counts[Act.DUE]
            for act in (Act.WORK, Act.FINISH):
                resent += counts[act] * activities[kind].cost_of(act).retransmissions
        return resent / due if due else expected.retransmissions

    def _updates(self, operations: dict[str, OperationResult]) -> Updates | None:
        if (index := self.device.update) is None:
            return None
        update, counts = self.device.activities[index], self.lives.counts[index]
        assert update.download is not None
        needed = {Act.WAKE: 1, Act.WORK: update.download.units, Act.SILENCE: 0}
        wasted_c = sum(
            self.lives.from_the_cells_c(update.cost_of(act))
            * np.maximum(counts[act] - times * counts[Act.FINISH], 0)
            for act, times in needed.items()
        )
        return Updates(
            completion_probability=1 - operations[update.name].failure_rate,
            wasted_j=self._joules(np.asarray(wasted_c)),
            download_bytes=update.download_bytes,
            skipped_count=mean_of(self.lives.skipped_updates),
        )
