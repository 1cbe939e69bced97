"""What a sweep found, for its headline, its tables and its plots."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from cipherwatt.model.samples import Array
from cipherwatt.studies.crossings import target_of
from cipherwatt.studies.grid import LIFE, Grid, is_wanted
from cipherwatt.studies.measures import Measure, change_in, subjects_of
from cipherwatt.studies.result import PublishedPoint, Sweep, SweepRecord, Target, rows_in
from cipherwatt.studies.wording import counted, life_words
from cipherwatt.support import units

# A study is about an operation if that changes this many times as much as the life.
_LEADS_FROM_RATIO = 5


class Findings:
    def __init__(self, record: SweepRecord, parquet: Path | bytes) -> None:
        self.record = record
        keys = {axis["key"] for axis in record.inputs.axes}
        rows = rows_in(parquet, lambda column: column in keys or is_wanted(column))
        self.grid = Grid(rows, record.inputs.axes)

    @classmethod
    def of(cls, sweep: Sweep) -> "Findings":
        return cls(sweep._record, sweep._table)

    @cached_property
    def target_varies(self) -> bool:
        return any(key.strip().casefold() == "target" for key in self._keys_set())

    @cached_property
    def target(self) -> Target | None:
        text = self.record.inputs.scenario.get("target")
        if text is None or self.target_varies:
            return None
        return target_of(self.grid, units.parse(text, units.TIME))

    @cached_property
    def subjects(self) -> list[Measure]:
        traffic = self.record.inputs.scenario.get("traffic", {})
        commands = [name for name, each in traffic.items() if each.get("direction") == "down"]
        return subjects_of(self.grid, (each.column for each in self.record.published), commands)

    @cached_property
    def leading(self) -> Measure | None:
        """The operation's energy, if that and not the life is the study's first answer."""
        energy = next((each for each in self.subjects if each.dimension is units.ENERGY), None)
        if energy is None or self.target or np.nanmax(self.grid["horizon_fraction"]) > 0.5:
            return None
        change = change_in(self.grid[energy.column])
        return energy if change > _LEADS_FROM_RATIO * change_in(self.grid[LIFE]) else None

    @cached_property
    def summary(self) -> str:
        if self.target:
            return self.target.median_summary
        if not (measure := self.leading):
            return self.longest
        values = self.grid[measure.column]
        least, most = (
            f"{measure.text(values[point])} ({self.grid.words(int(point))})"
            for point in (np.nanargmin(values), np.nanargmax(values))
        )
        return f"The e{measure.name[1:]} goes from {least} to {most}"

    @cached_property
    def longest(self) -> str:
        grid, point = self.grid, self.grid.ranked[0]
        life = life_words(grid[LIFE][point], grid.is_cut_short(point))
        alike = (grid["horizon_fraction"] > 0.5) & np.isclose(grid[LIFE], grid[LIFE][point])
        if alike[point] and (tied := int(alike.sum())) > 1:
            return f"{counted(tied)} last {life}. Of those, {grid.words(point)} draws least"
        return f"The longest life is {life}, with {grid.words(point)}"

    def published(self, measure: Measure) -> list[PublishedPoint]:
        return [each for each in self.record.published if each.column == measure.column]

    def anchor(self, measure: Measure) -> int:
        """Gives the point whose settings a plot keeps for the keys that it does not show.

        That is a published experiment, or else the longest life that has the measure.
        """
        points = [*(each.point for each in self.published(measure)), *self.grid.ranked]
        known = ~np.isnan(self.grid[measure.column])
        return next(each for each in points if known[each])

    def measured(self, measure: Measure) -> Array:
        """Gives the published figure of each point, or NaN."""
        values = np.full(self.grid.size, np.nan)
        for each in self.published(measure):
            values[each.point] = each.value
        return values

    def _keys_set(self) -> Iterator[str]:
        for axis in self.record.inputs.axes:
            yield axis["key"]
            if axis["kind"] == "cases":
                yield from (key for case in axis["values"] for key in case["set"])
