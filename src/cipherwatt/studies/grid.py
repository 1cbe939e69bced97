"""The columns of a study's table that its summary and its plots need, arranged by its axes."""

import math
import re
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cipherwatt.budgets.readings import is_number
from cipherwatt.model.samples import Array
from cipherwatt.studies.key_names import capitalised, distinct_words
from cipherwatt.studies.wording import distinct_texts, life_text, phrase
from cipherwatt.support import units
from cipherwatt.support.errors import printable

LIFE = "lifetime_s.median"

_NUMBERS = re.compile(
    r"(lifetime_s|exposure_s|energy_j)\..+|horizon_fraction|mean_current_a|on_front|meets_budgets"
    r"|operations\..+\.(count|energy_j|charge_c|duration_s|failure_rate|latency_s\.p95)"
    r"|ota\.completion_probability"
)
_TEXTS = ("warnings", "error", "engines.link", "engines.firmware")
_MOST_TOLD_APART = 1000
_IDLE_BELOW = 1e-6
"""A key with less than this share of the largest variance moves nothing that a plot shows."""
_SHARES_ABOVE = {"p05": 0.95, "median": 0.5, "p95": 0.05}


class Columns:
    """NaN where a point has no number. An unbounded exposure is infinite."""

    def __init__(self, rows: Iterable[Mapping[str, Any]], keys: Sequence[str]) -> None:
        self.settings: dict[str, list[Any]] = {key: [] for key in keys}
        self.engines: set[str] = set()
        self.warnings: list[str] = []
        self.errors: list[str] = []
        numbers: dict[str, array[float]] = defaultdict(lambda: array("d"))
        names: list[str] = []
        for row in rows:
            names = names or [name for name in row if name not in keys and _NUMBERS.fullmatch(name)]
            for key, cells in self.settings.items():
                cells.append(row[key])
            for name in names:
                unbounded = name.startswith("exposure_s.") and not row["error"]
                missing = math.inf if unbounded else math.nan
                numbers[name].append(missing if row[name] is None else row[name])
            self.warnings.append(sys.intern(row["warnings"] or ""))
            self.errors.append(sys.intern(row["error"] or ""))
            self.engines |= {row["engines.link"], row["engines.firmware"]} - {None}
        self.numbers: dict[str, Array] = {name: np.array(each) for name, each in numbers.items()}


def is_wanted(column: str) -> bool:
    """Tells whether `Columns` reads this column of a result."""
    return column in _TEXTS or bool(_NUMBERS.fullmatch(column))


@dataclass(frozen=True)
class Key:
    """One that is varied."""

    name: str
    words: str
    unit: str | None
    cells: Sequence[Any]
    """Along its own dimension of the grid."""
    along: int
    sampled: bool
    log: bool

    @property
    def dimension(self) -> units.Dimension | None:
        return units.BY_SI_UNIT.get(self.unit or "")

    @property
    def title(self) -> str:
        return capitalised(self.words)

    @cached_property
    def numbers(self) -> Array | None:
        """None unless the values have an order. `never` is infinite, and a wrong value NaN."""
        is_label = self.name.strip().casefold() == "seed"
        if is_label or not all(is_number(each) or each is None for each in self.cells):
            return None
        return np.array(self.cells, float)

    @cached_property
    def order(self) -> list[int]:
        """The places of its values from the least, or as they were listed."""
        if self.numbers is None:
            return list(range(len(self.cells)))
        return [int(each) for each in np.argsort(self.numbers, kind="stable")]

    def text(self, index: int) -> str:
        if self.sampled or len(self.cells) > _MOST_TOLD_APART:
            return distinct_texts([self.cells[index]], self.unit)[0]
        return self._texts[index]

    def phrase(self, index: int) -> str:
        """Gives the key with that value, such as "reseed hourly"."""
        if self.cells[index] == "null":
            # The key then has its default, so "no sleep current" would be false.
            return printable(f"{self.words} left out")
        return phrase(self.name, self.cells[index], self.text(index), self.words)

    @cached_property
    def _texts(self) -> list[str]:
        return distinct_texts(self.cells, self.unit)


def _length(axis: Mapping[str, Any]) -> int:
    return int(axis.get("steps") or len(axis["values"]))


class Grid:
    """A point is known by the number of its row."""

    def __init__(
        self, rows: Iterable[Mapping[str, Any]], axes: Sequence[Mapping[str, Any]]
    ) -> None:
        names = [axis["key"] for axis in axes]
        self.columns = Columns(rows, names)
        alone = [axis for axis in axes if axis["kind"] != "sample" and _length(axis) > 1]
        samples = [_length(axis) for axis in axes if axis["kind"] == "sample"][:1]
        # NumPy allows few dimensions, so all keys with a single value share the last one.
        singles = [1 for axis in axes if _length(axis) == 1][:1]
        self.shape = (*map(_length, alone), *samples, *singles)
        self.size = math.prod(self.shape)
        if len(self[LIFE]) != self.size:
            raise ValueError("it does not have a row for each point")
        self.keys: list[Key] = []
        for axis, words in zip(axes, distinct_words(names), strict=True):
            along = alone.index(axis) if axis in alone else len(alone)
            along = len(self.shape) - 1 if _length(axis) == 1 else along
            stride = math.prod(self.shape[along + 1 :])
            cells = self.columns.settings[axis["key"]][: stride * self.shape[along] : stride]
            kind = (axis["kind"] == "sample", axis.get("scale") == "log")
            self.keys.append(Key(axis["key"], words, axis["unit"], cells, along, *kind))

    def __getitem__(self, column: str) -> Array:
        return self.columns.numbers[column]

    @cached_property
    def ranked(self) -> list[int]:
        """The points that ran, from the longest life."""
        order = np.lexsort((self["mean_current_a"], -self[LIFE]))
        return [int(each) for each in order if not np.isnan(self[LIFE][each])]

    @property
    def moving(self) -> list[Key]:
        """The keys that have more than one value."""
        return [key for key in self.keys if len(key.cells) > 1]

    def index(self, point: int, key: Key) -> int:
        """Gives the place of the point's value among those of the key."""
        return int(np.unravel_index(point, self.shape)[key.along])

    def values_that_ran(self, key: Key) -> list[int]:
        """Gives the key's `order`, without the values at which every point failed."""
        ran = set(np.unravel_index(self.ranked, self.shape)[key.along].tolist())
        return [each for each in key.order if each in ran]

    def words(self, point: int, keys: Iterable[Key] | None = None) -> str:
        told = (self.moving or self.keys) if keys is None else keys
        return ", ".join(key.phrase(self.index(point, key)) for key in told)

    def is_cut_short(self, point: int, quantile: str = "median") -> bool:
        return bool(self["horizon_fraction"][point] > _SHARES_ABOVE[quantile])

    def life_text(self, point: int, quantile: str = "median") -> str:
        return life_text(self[f"lifetime_s.{quantile}"][point], self.is_cut_short(point, quantile))

    @cached_property
    def causes_j(self) -> dict[str, Array]:
        """The energy of each cause at every point, which is zero where a point lacks it."""
        columns = (each for each in self.columns.numbers if each.startswith("energy_j."))
        return {each.split(".", 1)[1]: np.nan_to_num(self[each]) for each in columns}

    def line(self, *keys: Key, through: int | None = None) -> np.ndarray:
        """The points along these keys. The others are as at that point, or at the longest life."""
        at = np.unravel_index(self.ranked[0] if through is None else through, self.shape)
        ranges = np.ix_(*(np.arange(self.shape[key.along]) for key in keys))
        free = {key.along: each for key, each in zip(keys, ranges, strict=True)}
        return np.asarray(
            np.ravel_multi_index([free.get(*each) for each in enumerate(at)], self.shape)
        )

    def by_effect(self, column: str, *, idle_too: bool = True) -> list[Key]:
        """The keys that have more than one value, from that which moves the column most."""
        values = self[column]
        known = np.isfinite(values)

        def effect(key: Key) -> float:
            groups = np.unravel_index(np.flatnonzero(known), self.shape)[key.along]
            if key.sampled and key.numbers is not None:
                groups = (np.argsort(np.argsort(key.numbers)) * 8 // len(key.cells))[groups]
            means = np.bincount(groups, values[known]) / np.maximum(np.bincount(groups), 1)
            return float(means[groups].var())

        effects = {key.name: effect(key) for key in self.moving}
        least = 0.0 if idle_too else _IDLE_BELOW * max(effects.values(), default=0.0)
        keys = (key for key in self.moving if not effects[key.name] < least)
        return sorted(keys, key=lambda key: effects[key.name], reverse=True)
