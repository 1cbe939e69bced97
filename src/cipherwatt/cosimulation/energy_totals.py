"""From the states of a run to its currents, its operations and its energy by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from cipherwatt.build.pricing.pricer import Pricer
from cipherwatt.build.supply import supply_of
from cipherwatt.cosimulation.record import (
    MOST_SPANS,
    OUTSIDE,
    TOO_LONG,
    RecordedOperation,
    RunRecord,
)
from cipherwatt.cosimulation.state_currents import (
    StateCurrents,
    mean_current_a,
)
from cipherwatt.lifetime.standby import Standby
from cipherwatt.model.activity import Activity
from cipherwatt.model.chip_share import of_one_current
from cipherwatt.model.cost import Cost
from cipherwatt.model.outcomes import RadioState
from cipherwatt.model.result import Latency, OperationResult
from cipherwatt.model.samples import REPLICATIONS, Array
from cipherwatt.model.trace import State, StateCurrent, TimeInStates, price
from cipherwatt.scenario.activity_settings import CHECK_NAME
from cipherwatt.scenario.loaded import DEMAND_NAME, LoadedScenario
from cipherwatt.scenario.settings import TAKEN_NAMES

Times = NDArray[np.int64]

_GAIN_PASSES = 3


@dataclass(frozen=True)
class TimelineRow:
    """Of the timeline."""

    start_s: float
    duration_s: float
    cpu: str
    radio: str
    operation: str
    current_a: float


class EnergyTotals:
    """The loads draw their mean current at their times, beside whatever the firmware does."""

    def __init__(
        self,
        scenario: LoadedScenario,
        pricer: Pricer,
        currents: StateCurrents,
        loads: list[Activity],
        record: RunRecord,
    ) -> None:
        self._scenario, self._currents, self._record = scenario, currents, record
        self._samples, self._loads = pricer.samples, loads
        self._supply = supply_of(scenario, pricer.samples)
        # A run is too short for the cells' voltage to fall by much.
        chip_gain = self._supply.chip_gain(self._supply.shelf_loss_c)
        self._chip_gain = np.asarray(chip_gain.mean())
        floors_a = pricer.floors_a | pricer.always_on_a(scenario.settings.steady_currents)
        standby = Standby(self._supply, floors_a, pricer.sleep_a)
        self._standby = standby.with_chip_at(chip_gain)
        self._floor_a = float(self._standby.mean_floor_a.mean())
        self.elapsed_s = record.now_ns / 1e9

    def energy_by_cause_j(self) -> dict[str, float]:
        steady_c = self._standby.by_cause_c(np.full(REPLICATIONS, self.elapsed_s), self._gain)
        energy_j = {cause: float(each.mean()) * self._volts for cause, each in steady_c.items()}
        for cause, charge_c in self._active_charges_c:
            energy_j[cause] = energy_j.get(cause, 0.0) + charge_c * self._joules_a_coulomb
        return energy_j

    def mean_current_a(self) -> float:
        total_c = sum(self.energy_by_cause_j().values()) / self._volts
        return total_c / self.elapsed_s if self.elapsed_s else 0.0

    def operations(self) -> dict[str, OperationResult]:
        groups: dict[str, list[RecordedOperation]] = defaultdict(list)
        for each in self._record.occurrences:
            groups[each.name].append(each)
        found = {name: self._operation(name, each) for name, each in groups.items()}
        for load, (starts_ns, _) in zip(self._loads, self._load_times, strict=True):
            if len(starts_ns):
                found[load.name] = self._load(load.expected, len(starts_ns))
        return found

    def timeline(self) -> Iterator[TimelineRow]:
        record, link = self._record, self._scenario.settings.link
        assert link is not None
        ends_ns = np.cumsum(np.array(record.durations_ns, dtype=np.int64))
        edges_ns = np.unique(np.concatenate([[0], ends_ns, *map(np.ravel, self._load_times)]))
        starts_ns = edges_ns[:-1]
        loads_a = np.zeros(len(starts_ns))
        for load, (on_ns, off_ns) in zip(self._loads, self._load_times, strict=True):
            begun, over = (np.searchsorted(each, starts_ns, "right") for each in (on_ns, off_ns))
            loads_a += self._load_a(load.expected) * (begun - over)
        spans = np.searchsorted(ends_ns, starts_ns, "right")
        columns = (starts_ns / 1e9, np.diff(edges_ns) / 1e9, spans, loads_a)
        idle = link.idle if link.idle_mode.keeps_chip_awake else "off"
        active_a = cache(self._active_a)
        for start_s, duration_s, span, load_a in zip(*(c.tolist() for c in columns), strict=True):
            cpu, radio, work, owner = record.states[span]
            current_a = self._floor_a + active_a(work, radio) + load_a
            states = (cpu.name.lower(), idle if radio == RadioState.OFF else radio.name.lower())
            yield TimelineRow(start_s, duration_s, *states, self._name(owner), current_a)

    def _active_a(self, work: State | None, radio: RadioState) -> float:
        states = self._currents.states_of(work, radio)
        return float(sum(self._current_of(each).amperes for each in states))

    def _current_of(self, state: State) -> StateCurrent:
        stated = self._currents.current_of(state)
        gain = of_one_current(stated.chip_share).charge_gain(self._chip_gain)
        return stated._replace(amperes=stated.amperes * float(gain))

    def _load_a(self, cost: Cost) -> float:
        return mean_current_a(cost) * float(cost.chip_share.charge_gain(self._chip_gain))

    def _name(self, owner: int) -> str:
        return "" if owner == OUTSIDE else self._record.occurrences[owner].name

    def _cause(self, name: str) -> str:
        if name in self._scenario.settings.traffic:
            return "traffic"
        if name == CHECK_NAME:
            return "ota"
        return name if name in (*TAKEN_NAMES, DEMAND_NAME) else "firmware"

    @cached_property
    def _active_charges_c(self) -> list[tuple[str, float]]:
        """Gives the device's charge above its floor for each operation and load, with its cause."""
        charges_c = [(self._cause(n), _mean_c(cost)) for n, cost in self._by_name.items()]
        for load, (starts_ns, ends_ns) in zip(self._loads, self._load_times, strict=True):
            on_s = float(np.sum(ends_ns - starts_ns)) / 1e9
            charges_c.append((load.cause, self._load_a(load.expected) * on_s))
        return charges_c

    @cached_property
    def _used_c(self) -> Array:
        """Gives the charge that the cells have lost when the run ends, which sets their voltage.

        A converter's gain depends on that voltage in turn, so the sum is repeated to settle.
        """
        active_c = sum(charge_c for _, charge_c in self._active_charges_c)
        elapsed_s = np.full(REPLICATIONS, self.elapsed_s)
        used_c = shelf_c = self._supply.shelf_loss_c
        for _ in range(_GAIN_PASSES):
            gain = self._supply.gain(used_c)
            used_c = shelf_c + self._standby.used_c(elapsed_s, gain) + gain * active_c
        return used_c

    @cached_property
    def _gain(self) -> Array:
        return self._supply.gain(self._used_c)

    @cached_property
    def _volts(self) -> float:
        """Gives the open-circuit voltage, as `run` takes it for a life that ends with this run."""
        return float(self._supply.mean_voltage_v(self._used_c).mean())

    @cached_property
    def _joules_a_coulomb(self) -> float:
        return self._volts * float(self._gain.mean())

    def _joules(self, charge_c: float, duration_s: float) -> float:
        return (charge_c + self._floor_a * duration_s) * self._joules_a_coulomb

    @cached_property
    def _by_name(self) -> dict[str, Cost]:
        """Prices the trace of each operation, with all its time in the same states put together."""
        times_ns: dict[str, Counter[tuple[State | None, RadioState]]] = defaultdict(Counter)
        record, currents = self._record, self._currents
        for ns, (_, radio, work, owner) in zip(record.durations_ns, record.states, strict=True):
            times_ns[self._name(owner)][work, radio] += ns
        return {
            name: price(
                (TimeInStates(currents.states_of(*each), ns / 1e9) for each, ns in own.items()),
                self._current_of,
            )
            for name, own in times_ns.items()
        }

    def _operation(self, name: str, occurrences: list[RecordedOperation]) -> OperationResult:
        count, cost = len(occurrences), self._by_name.get(name, Cost())
        latencies_s = [((o.end_ns or 0) - o.start_ns) / 1e9 for o in occurrences if o.succeeded]
        sent = sum(each.sent_bytes for each in occurrences) / count
        received = sum(each.received_bytes for each in occurrences) / count
        return OperationResult(
            count,
            self._joules(_mean_c(cost), cost.duration_s) / count,
            cost.duration_s / count,
            Latency(float(np.quantile(latencies_s, 0.95)) if latencies_s else None),
            1 - len(latencies_s) / count,
            round(sum(each.cycles for each in occurrences) / count) or None,
            None,
            cost.basis,
            None,
            sent if sent or received else None,
            received if sent or received else None,
            (_mean_c(cost) + self._floor_a * cost.duration_s) / count,
        )

    def _load(self, cost: Cost, count: int) -> OperationResult:
        own_c = self._load_a(cost) * cost.duration_s
        return OperationResult(
            count,
            self._joules(own_c, cost.duration_s),
            cost.duration_s,
            Latency(cost.duration_s),
            0.0,
            round(cost.cycles) or None,
            cost.stack_bytes,
            cost.basis,
            charge_c=own_c + self._floor_a * cost.duration_s,
        )

    @cached_property
    def _load_times(self) -> list[tuple[Times, Times]]:
        """Gives the times at which each load goes on and off."""
        times = []
        for load in self._loads:
            starts_ns = np.round(self._starts_s(load) * 1e9).astype(np.int64)
            ends_ns = starts_ns + round(load.expected.duration_s * 1e9)
            times.append((starts_ns, np.minimum(ends_ns, self._record.now_ns)))
        return times

    def _starts_s(self, load: Activity) -> Array:
        assert load.schedule is not None
        period_s, end_s = load.schedule.period_s, self.elapsed_s
        if end_s / period_s > MOST_SPANS / 2:
            problem = f"more than the limit of {MOST_SPANS:,} changes of state"
            raise self._scenario.error(load.trigger.key, problem, TOO_LONG)
        if not load.schedule.happens:
            return np.zeros(0)
        if not load.schedule.random:
            duration_s = self._scenario.settings.cosim_or_default.duration
            # A moment's overtime must not bring in the whole of a rare load once more.
            last_s = max(min(end_s, duration_s) - 1e-9, end_s - period_s / 2)
            return np.arange(0.0, last_s, period_s)
        key, _ = self._scenario.leader_of(load.name)
        section, _, leader = key.partition(".")
        if section == "traffic":
            return np.array(
                [o.start_ns / 1e9 for o in self._record.occurrences if o.name == leader]
            )
        random = self._samples.generator(key)
        return np.sort(random.uniform(0, end_s, random.poisson(end_s / period_s)))


def _mean_c(cost: Cost) -> float:
    return float(cost.charge_c.mean())
