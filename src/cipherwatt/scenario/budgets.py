"""The `budgets:` section: limits on a result, by its paths."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, model_validator

from cipherwatt.support import units
from cipherwatt.support.documents.fields import Text, key, read_quantity
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.yaml_reader import parse_yaml
from cipherwatt.support.errors import BadValueError, input_error, place_of_argument, quoted
from cipherwatt.support.units import Dimension

MAX_BUDGETS = 200
MAX_PATH = 200

COUNT = Dimension("a plain number", "1e8", "", {"": 1}, {})
# A bare number is in coulombs, as the result gives it.
_CHARGE = Dimension(
    "a charge", "40 uC", "C", units.CHARGE.other_spellings, {**units.CHARGE.usual, "": 1}
)
_BY_SUFFIX = {
    "_c": _CHARGE,
    "_s": units.TIME,
    "_j": units.ENERGY,
    "_a": units.CURRENT,
    "_v": units.VOLTAGE,
    "_bytes": units.SIZE,
    "_rate": units.RATIO,
    "_fraction": units.RATIO,
    "_probability": units.RATIO,
}
_CHANGE_LIMITS = ("max_increase", "max_decrease")


@dataclass(frozen=True)
class Limit:
    kind: str
    text: str
    amount: float
    """In SI units, or a share of the baseline's value."""
    is_share: bool

    @property
    def needs_baseline(self) -> bool:
        return self.kind in _CHANGE_LIMITS


class Budget(Section):
    """Limits on one number of the result, in that number's units."""

    min: Text | None = key(
        None,
        "The number must be at least this amount, in its own kind of unit, such as `5 y` for a "
        "life.",
    )
    max: Text | None = key(
        None,
        "The number must be at most this amount, in its own kind of unit, such as `40 mJ` for an "
        "energy.",
    )
    max_increase: Text | None = key(
        None,
        "The number may rise from the baseline's value by at most this much. Give an amount, or a "
        "percentage of the baseline's value.",
    )
    max_decrease: Text | None = key(
        None,
        "The number may fall from the baseline's value by at most this much. Give an amount, or a "
        "percentage of the baseline's value.",
    )

    @model_validator(mode="before")
    @classmethod
    def _is_flat(cls, value: Any) -> Any:
        for name, entry in value.items() if isinstance(value, dict) else ():
            if isinstance(entry, dict):
                fix = "Write the whole path as one key, such as `lifetime_s.p05: {min: 5 y}`."
                raise BadValueError("found a map where a limit belongs", fix, name)
        # A path with nothing after it gets the same answer as one with empty braces.
        return {} if value == "" else value

    def written(self) -> dict[str, str]:
        return {kind: text for kind, text in self if text is not None}

    def limits(self, dimension: Dimension) -> list[Limit]:
        """Raises BadValueError, which leads to the limit at fault."""
        limits = {kind: _limit(kind, text, dimension) for kind, text in self.written().items()}
        if not limits:
            fix = f"Add one of {', '.join(Budget.model_fields)}, or remove the budget."
            raise BadValueError("this budget has no limit", fix)
        least, most = limits.get("min"), limits.get("max")
        if least and most and least.amount > most.amount:
            problem = f"{quoted(least.text)} is above the max of {quoted(most.text)}"
            raise BadValueError(problem, "Swap them, or correct one.", "min")
        return list(limits.values())


def parts_of(path: str) -> tuple[str, ...]:
    """What paths are matched by."""
    return tuple(part.strip().casefold() for part in path.split("."))


def own_keys(parts: tuple[str, ...]) -> tuple[str, ...]:
    """The path without users' names, because an operation called `channel_a` is no current."""
    if parts[:1] in (("operations",), ("nodes",), ("parts",)):
        return own_keys(parts[2:])
    return parts


def dimension_of(parts: tuple[str, ...]) -> Dimension | None:
    """None if the path's keys do not say."""
    for part in reversed(own_keys(parts)):
        for suffix, dimension in _BY_SUFFIX.items():
            if part.endswith(suffix):
                return dimension
        if part.endswith("count") or part.startswith("cycles"):
            return COUNT
    return None


def _limit(kind: str, text: str, dimension: Dimension) -> Limit:
    is_share = kind in _CHANGE_LIMITS and "%" in unicodedata.normalize("NFKC", text)
    try:
        amount = _amount(text, units.RATIO if is_share else dimension)
        if (is_share and kind == "max_decrease") or (dimension is units.RATIO and not is_share):
            read_quantity(text, units.RATIO, "0 %", "100 %")
    except BadValueError as error:
        hint = " A percentage of the baseline, such as '2 %', is right too."
        fix = error.fix + hint if kind in _CHANGE_LIMITS and not is_share else error.fix
        raise BadValueError(error.problem, fix, kind) from None
    return Limit(kind, text, amount, is_share)


def _amount(text: str, dimension: Dimension) -> float:
    try:
        amount = units.parse(text, dimension)
    except BadValueError:
        if dimension is not COUNT:
            raise
        fix = "Write it with no unit and no separators, such as 1200 or 1.2e8."
        raise BadValueError(f"{quoted(text)} is not a plain number", fix) from None
    if amount < 0:
        raise BadValueError(f"{quoted(text)} is negative", "Write it without the sign.")
    return amount


def _apparent_dimension(budget: Budget) -> Dimension:
    """A misspelt path has no dimension. Its limits are taken at their word, so that `check`
    gets to blame the path and name the nearest one."""
    amounts = [
        text
        for kind, text in budget.written().items()
        if kind not in _CHANGE_LIMITS or "%" not in text
    ]
    for text in amounts:
        for dimension in (COUNT, *_BY_SUFFIX.values()):
            with suppress(BadValueError):
                units.parse(text, dimension)
                return dimension
    return COUNT


def _checked(budgets: dict[str, Budget]) -> dict[str, Budget]:
    if len(budgets) > MAX_BUDGETS:
        raise BadValueError(f"more than the limit of {MAX_BUDGETS} budgets", "Remove some.")
    for path, budget in budgets.items():
        parts = parts_of(path)
        if not all(parts) or len(path) > MAX_PATH:
            fix = f"Write keys joined by dots, such as lifetime_s.p05, in {MAX_PATH} characters."
            raise BadValueError(f"{quoted(path)} is not a path", fix, path)
        try:
            budget.limits(dimension_of(parts) or _apparent_dimension(budget))
        except BadValueError as error:
            raise BadValueError(error.problem, error.fix, path, *error.below) from None
    return budgets


Budgets = Annotated[dict[str, Budget], AfterValidator(_checked)]


def with_path_kept_whole(name: str, value: object) -> tuple[str, object]:
    """Restates an override of `budgets.PATH` or `budgets.PATH.LIMIT` as one of `budgets`,
    because the dots of PATH do not lead into sections."""
    section, *parts = (part.strip() for part in name.split("."))
    if section.casefold() != "budgets" or not parts:
        return name, value
    place = place_of_argument("set", name, value)
    if isinstance(value, str):
        if not value.strip():
            return name, value
        node = parse_yaml(value, place, numbered=False)
        value = node.plain() if node else None
    folded = parts_of(name)[1:]
    # The one path of a result that ends like a limit.
    if len(parts) > 1 and folded[-1] in Budget.model_fields and folded[-2:] != ("voltage_v", "min"):
        value = {parts.pop(): value}
    elif not isinstance(value, Mapping | None):
        fix = f"After the path, add a dot and one of {', '.join(Budget.model_fields)}."
        raise input_error(place, "", "the key names no limit", fix)
    return section, {".".join(parts): value}
