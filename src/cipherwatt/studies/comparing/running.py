"""A comparison, from its sides to its answer."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from cipherwatt.model.result import Result, missing_text
from cipherwatt.studies.comparing.pairing import difference, unlike_bases
from cipherwatt.studies.comparing.price import prices_of
from cipherwatt.studies.comparing.result import (
    COMPARE_VERSION,
    ComparedItem,
    Comparison,
    Difference,
    Step,
)
from cipherwatt.studies.comparing.sides import Item, Side, side_of
from cipherwatt.studies.comparing.steps import has_steps, steps_of
from cipherwatt.studies.memory import sharing_answers
from cipherwatt.studies.wording import days_text, life_words
from cipherwatt.support.errors import InputError, printable
from cipherwatt.support.version import __version__

_MOSTLY, _NOTABLE_SHARE = 3, 0.01


@sharing_answers()
def compared(items: Sequence[Item], *, overridden: bool) -> Comparison:
    """The first is the reference."""
    sides, paths = list(map(side_of, items)), [each.path for each in items]
    entries: list[ComparedItem] = []
    warnings = []
    if overridden and any(isinstance(each.content, Result) for each in items):
        warnings.append("The keys that you set change the scenarios, and no saved result.")
    names = _names(sides, paths)
    for name, side in zip(names, sides, strict=True):
        prices = None
        try:
            prices = prices_of(side, side.scenario) if side.scenario else None
        except InputError as error:
            warnings.append(f"{name} has no price of security. Without it: {error.message}.")
        gap = difference(side, sides[0]) if entries else None
        lives_s = None if side.lives_s is None else np.percentile(side.lives_s, range(101))
        percentiles_s = None if lives_s is None else lives_s.round(3).tolist()
        entries.append(ComparedItem(name, gap, prices, percentiles_s, side.result))
        warnings += _warnings(entries[-1], side, entries[0])
    steps = []
    try:
        steps = list(steps_of(names, sides)) if has_steps(sides) else []
    except InputError as error:
        warnings.append(
            f"The steps have no table, since a run that it needs fails: {error.message}."
        )
    warnings += (f"{each.name}: {warning}" for each in entries for warning in each.result.warnings)
    warnings = list(map(printable, warnings))
    return Comparison(COMPARE_VERSION, _summary(entries, steps), entries, warnings, steps)


def difference_text(gap: Difference, sign: str = "-") -> str:
    """With its interval. A number that the horizon has made is not given."""
    if gap.is_hidden:
        return "hidden by the horizon"
    if gap.is_understated:
        return f"{days_text(gap.median, sign)} or {'less' if gap.median < 0 else 'more'}"
    if gap.median_misleads:
        return f"{days_text(gap.typical, sign)} on average"
    if gap.p05 is None or gap.p95 is None:
        return days_text(gap.median, sign)
    return (
        f"{days_text(gap.median, sign)} ({days_text(gap.p05, sign)} to {days_text(gap.p95, sign)})"
    )


def _names(sides: Sequence[Side], paths: Sequence[str | None]) -> list[str]:
    """Where names repeat, the paths tell them apart."""
    names = [str(each.result.scenario.get("name", "scenario")) for each in sides]
    counts = Counter(names)
    names = [path if path and counts[n] > 1 else n for n, path in zip(names, paths, strict=True)]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return list(map(printable, names))


def _warnings(entry: ComparedItem, side: Side, first: ComparedItem) -> Iterator[str]:
    if side.scenario is None:
        cause = "It was made with --exact, or its files, the engines or cipherwatt have changed."
        if (release := entry.result.engines.versions.get("cipherwatt")) != __version__:
            cause = (
                f"It was made with cipherwatt {release}, and this is {__version__}. To compare "
                "like with like, give its scenario in place of the result."
            )
        yield (
            f"{entry.name} does not give its saved numbers when it is run here, so it has no "
            f"price of security. {cause}"
        )
    for price in entry.price_of_security or ():
        if (most_s := price.life_lost_s.p95) is not None and most_s < 0:
            yield (
                f"{entry.name} dies sooner without {price.policy}, so that price is below zero: "
                "the policy spares it something dearer, such as waiting on a dead session."
            )
    yield from _brown_out_warnings(entry)
    gaps = {f"price of {each.policy}": each.life_lost_s for each in entry.price_of_security or ()}
    if gap := entry.difference_s:
        gaps["difference"] = gap
        pair = f"{entry.name} and {first.name}"
        if unlike := unlike_bases(entry.result, first.result):
            yield (
                f"{pair} rest on unlike bases, which may explain some of their difference "
                f"({'; '.join(unlike)})."
            )
        if gap.p05 is None:
            yield f"The lives of {pair} cannot be paired, so their difference has no interval."
        elif entry.result.scenario.get("seed") != first.result.scenario.get("seed"):
            yield f"{pair} have different seeds, which widens the interval of their difference."
    if stepped := [name for name, each in gaps.items() if each.median_misleads]:
        yield (
            f"The life of {entry.name} changes in steps, as when it ends at a rare operation or in "
            "a winter. One device gains or loses either little or a whole step, so the average "
            f"over many is given for: {', '.join(stepped)}."
        )
    if any(each.is_understated for each in gaps.values()):
        yield f"The horizon hides some of the differences of {entry.name}. Raise `horizon`."


def _brown_out_warnings(entry: ComparedItem) -> Iterator[str]:
    """Says so where a policy costs life by its peak, since rationing it would then not help."""
    result, price = entry.result, entry.whole_price
    if price is None or result.end_of_life != "brownout" or not result.mean_current_a:
        return
    life_s, lost_s = result.lifetime_s.median, price.life_lost_s.typical
    if (unsecured_a := result.mean_current_a - price.mean_current_a) <= 0:
        return
    by_charge_s = life_s * price.mean_current_a / unsecured_a
    if lost_s > max(_MOSTLY * abs(by_charge_s), _NOTABLE_SHARE * life_s):
        yield (
            f"Most of the price of security of {entry.name} is an earlier brown-out, during "
            f"{result.end_of_life_operation}. Its charge alone costs {days_text(by_charge_s)}. "
            "So doing it less often wins back little. Try a lower peak or a stronger battery."
        )


def _summary(entries: list[ComparedItem], steps: list[Step]) -> str:
    first, *others = entries
    if too_large := [each for each in entries if each.result.shortages]:
        return ". ".join(f"{e.name} does not fit: {missing_text(e.result)}" for e in too_large)
    if len(steps) > 1 and all(step.causes for step in steps):
        costs = (f"{step.name} {days_text(step.life_lost_s.typical)}" for step in steps)
        return f"The life that each step costs: {', '.join(costs)}"
    if not others:
        life = life_words(first.result.lifetime_s.median, first.result.horizon_fraction > 0.5)
        if (price := first.whole_price) is None:
            return f"{first.name} lasts {life}"
        return f"{first.name} lasts {life}. Price of security: {difference_text(price.life_lost_s)}"
    gaps = {each.name: each.difference_s for each in others if each.difference_s}
    name, gap = max(gaps.items(), key=lambda pair: pair[1].typical)
    if gap.is_hidden:
        return f"The horizon hides the difference between {name} and {first.name}"
    if gap.typical == 0:
        if gap.p05 or gap.p95:
            return f"{name} lasts as long as {first.name}, within the uncertainty"
        return f"{name} lasts as long as {first.name}"
    if gap.typical < 0:
        lead, gap = f"{first.name} outlasts {name}", gap.reversed()
    else:
        lead = f"{name} outlasts {first.name}"
    unsure = gap.p05 is not None and gap.p05 < 0
    return f"{lead} by {difference_text(gap)}" + (
        ", which is within the uncertainty" if unsure else ""
    )
