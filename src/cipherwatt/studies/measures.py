"""The quantities that a sweep's tables and plots show, and which of them it is about."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from cipherwatt.model.samples import Array
from cipherwatt.studies.grid import LIFE, Grid
from cipherwatt.studies.wording import WINDOWS
from cipherwatt.support import units

_MOST_SUBJECTS = 3
_NOTABLE_CHANGE = 0.05
_OPERATION_WORDS = {"ota": "update", "ota_check": "update check", "cpu_wake": "CPU wake"}


@dataclass(frozen=True)
class Measure:
    file: str
    """The start of the names of its plots."""
    column: str
    name: str
    dimension: units.Dimension

    def text(self, value: float) -> str:
        if math.isfinite(value):
            return units.rounded_text(round(value, 4) if self.is_share else value, self.dimension)
        return "-" if math.isnan(value) else "unbounded"

    @property
    def is_share(self) -> bool:
        return self.dimension is units.RATIO


LIFETIME = Measure("life", LIFE, "Median life", units.TIME)
CURRENT = Measure("current", "mean_current_a", "Mean current", units.CURRENT)
EXPOSURES = [
    Measure("exposure", f"exposure_s.{name}", f"Exposure of the {words}", units.TIME)
    for name, words in WINDOWS.items()
]
_COMPLETION = Measure("updates", "ota.completion_probability", "Updates installed", units.RATIO)
_OF_AN_OPERATION = {
    "energy_j": ("operation", "Energy of one {}", units.ENERGY),
    "duration_s": ("duration", "Time of one {}", units.TIME),
    "failure_rate": ("failures", "Failure rate of the {}", units.RATIO),
    "latency_s.p95": ("latency", "Latency of the {}", units.TIME),
}


def measure_of(column: str) -> Measure | None:
    operation, _, quantity = column.removeprefix("operations.").partition(".")
    if column.startswith("operations.") and quantity in _OF_AN_OPERATION:
        file, name, dimension = _OF_AN_OPERATION[quantity]
        words = _OPERATION_WORDS.get(operation, operation)
        return Measure(file, column, name.format(words), dimension)
    return next((each for each in (CURRENT, _COMPLETION) if each.column == column), None)


def subjects_of(grid: Grid, published: Iterable[str], commands: Iterable[str]) -> list[Measure]:
    """Returns what the study is about beside the life: what was measured, then what it changes.

    `commands` names the traffic that the server starts.
    """
    columns = [*published, *_changed_latency(grid, commands), *_changed_operation(grid)]
    found = [measure_of(each) for each in columns if each in grid.columns.numbers]
    found += [each for each in EXPOSURES if change_in(grid[each.column]) >= _NOTABLE_CHANGE]
    found += _changed_share(grid)
    # Two operations' plots would have one name.
    by_file = {each.file: each for each in reversed(found) if each and each not in EXPOSURES}
    kept = (each for each in found if each and by_file.get(each.file, each) == each)
    return list(dict.fromkeys(kept))[:_MOST_SUBJECTS]


def change_in(values: Array) -> float:
    """Returns by what share of the largest value the smallest lies below it."""
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return 0.0
    return float(1 - known.min() / known.max())


def _operations(grid: Grid, quantity: str) -> list[str]:
    columns = (each for each in grid.columns.numbers if each.startswith("operations."))
    return [each.removesuffix(quantity) for each in columns if each.endswith(quantity)]


def _changed_operation(grid: Grid) -> Iterator[str]:
    """Gives the operation whose change of cost stands for the most energy in a life."""
    weights = {}
    for operation in _operations(grid, ".energy_j"):
        joules = grid[f"{operation}.energy_j"]
        # Another cell's voltage changes one of these two, though the operation is the same.
        coulombs = grid.columns.numbers.get(f"{operation}.charge_c", joules)
        if (change := min(change_in(joules), change_in(coulombs))) >= _NOTABLE_CHANGE:
            weights[operation] = change * np.nanmax(joules * grid[f"{operation}.count"])
    if weights:
        yield max(weights, key=weights.__getitem__) + ".energy_j"


def _changed_share(grid: Grid) -> list[Measure | None]:
    """Gives the share of updates that are installed, or else the failure rate that moves most."""

    def span(column: str) -> float:
        values = grid.columns.numbers.get(column, np.array([]))
        known = values[~np.isnan(values)]
        return float(np.ptp(known)) if len(known) else 0.0

    rates = (f"{each}.failure_rate" for each in _operations(grid, ".failure_rate"))
    columns = [_COMPLETION.column, *sorted(rates, key=span, reverse=True)]
    return [measure_of(each) for each in columns if span(each) >= _NOTABLE_CHANGE][:1]


def _changed_latency(grid: Grid, commands: Iterable[str]) -> Iterator[str]:
    """Gives the latency of each command for which it at least doubles."""
    for name in commands:
        column = f"operations.{name}.latency_s.p95"
        if column in grid.columns.numbers and change_in(grid[column]) >= 0.5:
            yield column
