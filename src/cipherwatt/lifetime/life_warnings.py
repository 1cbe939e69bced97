"""What can be said of a scenario only once its lives have been lived."""

import math
from collections.abc import Iterator

from cipherwatt.lifetime.exposure import BEYOND
from cipherwatt.lifetime.lives import Ending, LifetimeSamples
from cipherwatt.lifetime.nodes import NodeRun
from cipherwatt.lifetime.rates.long_run import Rates
from cipherwatt.model.activity import Kind
from cipherwatt.model.samples import mean_of, share_of
from cipherwatt.model.warning import Code, RunWarning

NOTABLE_FAILURE = 0.01
_NOTABLE_ERROR = 0.02
_NOTABLE_SURVEY_ERROR = 0.01


def life_warnings(run: NodeRun) -> Iterator[RunWarning]:
    device = run.group.rates.device
    yield from _chance_warnings(run.group.rates, run.lives)
    yield from _fresh_cell_warnings(run.group.rates, run.lives)
    yield from _policy_warnings(run)
    if device.policies.session and not device.handshakes:
        yield RunWarning(Code.UNUSED_SETTING, "Nothing is sent, so no handshake takes place.")
    if (share := run.life.horizon_fraction) >= 0.05:
        yield RunWarning(
            Code.HORIZON,
            f"The horizon cut {share:.0%} of the lives short. Raise `horizon` to see their end.",
        )


def link_warnings(runs: list[NodeRun], *, named: bool) -> Iterator[RunWarning]:
    """Gives each warning for the node that it concerns most, which is `named` in a network."""
    failures: dict[str, tuple[float, str]] = {}
    errors: dict[str, tuple[float, str]] = {}
    rough_listeners, consequences = False, {}
    for each in runs:
        where = f" at node {each.group.names[0]}" if named else ""
        listens = named and "listen" in each.group.rates.device.standby.floors_a
        for activity in each.group.rates.device.activities:
            name = activity.name
            if not activity.notices_failure:
                consequences[name] = ": nothing tells the device"
            elif activity.failure >= 0.5:
                consequences[name] = ": the device spends its battery on retries"
            if played := [one for phase in activity.phases for one in phase.played]:
                failure = each.life.operations[name].failure_rate
                error = max(outcomes.relative_error for outcomes in played)
                failures[name] = max(failures.get(name, (0.0, "")), (failure, where))
                rough_listeners |= listens and error > _NOTABLE_ERROR
                errors[name] = max(errors.get(name, (0.0, "")), (0.0 if listens else error, where))
    for name, (failure, where) in failures.items():
        if failure >= 0.9995:
            yield RunWarning(
                Code.OPERATION_FAILS,
                f"{name} always fails{where or ' on this link'}{consequences.get(name, '')}.",
            )
        elif failure >= NOTABLE_FAILURE:
            yield RunWarning(
                Code.OPERATION_FAILS,
                f"{name} fails in {failure:.1%} of its wakes{where}, after any retries.",
            )
        error, where = errors[name]
        if error > _NOTABLE_ERROR:
            known = f"is known only to {error:.1%}{where}"
            yield RunWarning(
                Code.SAMPLING_ERROR,
                f"The link's mean for {name} {known}. `link.effort` samples for longer.",
            )
    if rough_listeners:
        yield RunWarning(
            Code.SAMPLING_ERROR,
            "The link's means at nodes that always listen are not known to 2 %. That affects "
            "their operations' figures, and not their lives.",
        )
    if (demand := max(sum(each.group.rates.radio_demand.values()) for each in runs)) > 1:
        yield RunWarning(
            Code.RADIO_SATURATED,
            f"Retries keep the radio busy: it gets to only {1 / demand:.1%} of what falls due.",
        )


def _policy_warnings(run: NodeRun) -> Iterator[RunWarning]:
    rates, updates = run.group.rates, run.life.ota
    device = rates.device
    if rates.survey.error_a > _NOTABLE_SURVEY_ERROR * run.life.mean_current_a:
        error = rates.survey.error_a / run.life.mean_current_a
        yield RunWarning(
            Code.SAMPLING_ERROR,
            f"The policies' mean current is known only to {error:.1%}. Check it with --exact.",
        )
    if updates and (share := share_of(run.lives.skipped_updates > 0)) >= BEYOND:
        yield RunWarning(
            Code.UPDATES_STOP,
            f"`ota.min_charge` stops the updates of {share:.0%} of the lives, "
            "so a late flaw is never patched.",
        )
    yield from _update_warnings(run)
    if device.reseed_rule and device.reseed is not None and not rates.typical[device.reseed].any():
        yield RunWarning(
            Code.UNUSED_SETTING,
            "Nothing draws random bytes, so no request sets off a reseed. Add `rng.demand`.",
        )


def _update_warnings(run: NodeRun) -> Iterator[RunWarning]:
    device, operations = run.group.rates.device, run.life.operations
    if device.update is None:
        return
    kinds = (Kind.UPDATE_CHECK, Kind.UPDATE_NOTICE)
    announcements = [operations[each.name] for each in device.activities if each.kind in kinds]
    if announcements and all(each.failure_rate > 0.5 for each in announcements):
        yield RunWarning(
            Code.ASSUMED,
            "The device seldom learns of a release, but every update is counted as fetched.",
        )
    rate = sum(1 / device.sources[source].period_s for source in device.voiding_sources)
    share = -math.expm1(-rate * device.activities[device.update].expected.duration_s)
    if share >= NOTABLE_FAILURE:
        yield RunWarning(
            Code.LEFT_OUT,
            f"A reboot or a restart of the server would break about {share:.0%} of the updates. "
            "That is left out.",
        )


def _chance_warnings(rates: Rates, lives: LifetimeSamples) -> Iterator[RunWarning]:
    device = rates.device
    for event_source in (each for each in rates.event_sources if each.schedule.random):
        # The standard deviation of a Poisson count is its square root.
        count = mean_of(lives.life_s) / event_source.period_s
        scatter_c = math.sqrt(count) * abs(float(event_source.counts.each @ device.mean_prices_c))
        used_c = mean_of(lives.drawn_c(device))
        if scatter_c > _NOTABLE_ERROR * used_c:
            name = device.name_of(event_source.source)
            yield RunWarning(
                Code.SPREAD_LEFT_OUT,
                f"Chance in how often {name} happens moves a life by about "
                f"{scatter_c / used_c:.0%}, which the interval does not carry.",
            )


def _fresh_cell_warnings(rates: Rates, lives: LifetimeSamples) -> Iterator[RunWarning]:
    device = rates.device
    doomed = {}
    if rates.peak_loads.usable_c.min() == 0:
        doomed["sleep"] = rates.peak_loads.usable_c.min(axis=0) == 0
    endings = set(lives.peak_load[lives.ending == Ending.BROWNOUT.value].tolist())
    for number, peak_load in enumerate(rates.peak_loads.all):
        if number in endings and peak_load.limits_c.min() == 0:
            name = device.activities[peak_load.activity].label
            at_once = lives.tripped_by(number) & (peak_load.limits_c.min(axis=0) == 0)
            doomed[name] = doomed.get(name, False) | at_once
    cold = " in the cold" if len(device.supply.climate.bins_c) > 1 else ""
    for name, which in doomed.items():
        if which.any():
            share = f"{share_of(which):.1%} of the lives"
            yield RunWarning(
                Code.FRESH_CELL, f"Even a fresh cell cannot supply {name}{cold}, in {share}."
            )
