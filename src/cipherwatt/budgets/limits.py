"""Holds one number to one limit.

What cannot be decided never passes. It fails if this run is the cause, because whoever changed
the scenario can put that right. It is skipped if the baseline is the cause.
"""

import math

from cipherwatt.budgets.changes import movement
from cipherwatt.budgets.outcome import Status
from cipherwatt.budgets.readings import Reading, exceeds
from cipherwatt.scenario.budgets import Limit
from cipherwatt.support import units

Verdict = tuple[Status, str]

_RAISE_HORIZON = "the horizon cut the life short, so raise the horizon"
_WHY_NULL = {
    "latency_s": "none of these operations succeeds",
    "target_probability": "the scenario has no target",
    "cycles": "this operation is not emulated",
    "stack_bytes": "this operation is not emulated",
}


def verdict(limit: Limit, now: Reading, before: Reading | str) -> Verdict:
    """`before` is the baseline's reading, or the reason why there is none."""
    if now.number is None:
        why = (text for key, text in _WHY_NULL.items() if now.keys[0].startswith(key))
        return "failed", f"unknown: {next(why, 'the run does not give it')}"
    if not limit.needs_baseline:
        return _against_bound(limit, now, now.number)
    if isinstance(before, str):
        return "skipped", f"{now}; {before}"
    if before.number is None:
        return "skipped", f"{now}; it is unknown in the baseline"
    return _against_baseline(limit, now, now.number, before, before.number)


def _against_bound(limit: Limit, now: Reading, number: float) -> Verdict:
    is_max = limit.kind == "max"
    broken = exceeds(number, limit.amount) if is_max else exceeds(limit.amount, number)
    # A longer life could break a max that holds, or mend a min that does not.
    if now.cut_short and broken != is_max:
        return "failed", f"{now}; {_RAISE_HORIZON}"
    if not broken:
        return "passed", str(now)
    if math.isinf(number) or now.cut_short:
        return "failed", str(now)
    gap = now.amount(abs(number - limit.amount))
    if now.dimension is units.RATIO:
        gap = gap.replace("%", "percentage points")
    return "failed", f"{now}, which is {gap} too {'much' if is_max else 'little'}"


def _against_baseline(
    limit: Limit, now: Reading, new: float, before: Reading, old: float
) -> Verdict:
    message = movement(before, now, as_share=limit.is_share)
    rising = limit.kind == "max_increase"
    allowance = limit.amount * abs(old) if limit.is_share else limit.amount
    if math.isinf(old):
        allowance = 0.0
    broken = exceeds(new, old + allowance) if rising else exceeds(old, new + allowance)
    # The reading that would overturn the answer, were its life longer.
    decisive = now if rising != broken else before
    if decisive.cut_short and before.cut_short:
        return "skipped", f"{message}; the horizon hides the change, so raise it in both runs"
    if decisive.cut_short:
        return "failed", f"{message}; {_RAISE_HORIZON}"
    if broken and limit.is_share and old == 0:
        message += "; any percentage of zero is zero, so allow an amount"
    return "failed" if broken else "passed", message
