"""What happens with a period, or at random times."""

import math
from typing import Annotated

from pydantic import model_validator

from cipherwatt.support import units
from cipherwatt.support.documents.fields import key, period, quantity
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

Period = Annotated[float, period("1 ms")]
Wait = Annotated[float, quantity(units.TIME, "0 s", "100 y")]
Rate = Annotated[float, quantity(units.RATE, "0 /s", "1000 /s")]
Share = Annotated[float, quantity(units.RATIO, "0 %", "100 %")]

_BEYOND_ANY_HORIZON_S = 101 * units.YEAR_S


class Recurring(Section):
    every: Period | None = key(
        None,
        "The operation repeats with this period, such as 10 min. Give either `every` or `rate`.",
    )
    rate: Rate | None = key(
        None,
        "The operation happens at random times (a Poisson process) with this mean rate, such as "
        "40 /d. Give `rate` in place of `every`.",
    )

    def _is_scheduled_otherwise(self) -> bool:
        return False

    @model_validator(mode="after")
    def _has_one_schedule(self) -> "Recurring":
        if not self._is_scheduled_otherwise() and self.every is None and self.rate is None:
            raise BadValueError("missing", "Add `every: 10 min`, or `rate: 40 /d`.", "every")
        if self.every is not None and self.rate is not None:
            fix = "Keep one. To drop one that is inherited, set it to null."
            raise BadValueError("both `every` and `rate` are given", fix, "rate")
        return self

    @property
    def period_s(self) -> float:
        """The mean gap, if it is random."""
        if self.every is not None:
            return self.every
        return 1 / self.rate if self.rate else math.inf

    @property
    def happens(self) -> bool:
        return math.isfinite(self.period_s)


class Disturbance(Recurring):
    every: Period | None = key(
        None,
        "The event repeats with this period, which must be at least 1 s. Give `every` or `rate`, "
        "or give `first` alone for a single event.",
    )
    rate: Rate | None = key(
        None,
        "The event happens at random times (a Poisson process) with this mean rate, which must be "
        "at most 1 /s. Give `rate` in place of `every`.",
    )
    first: Wait | None = key(
        None,
        "The first event comes this long after power-up. Without `every`, it is the only event. "
        "`first` cannot be combined with `rate`. By default, the first event comes after 0.382 of "
        "the period, which keeps the events out of step with the device's own timers.",
    )

    def _is_scheduled_otherwise(self) -> bool:
        return self.first is not None

    @property
    def period_s(self) -> float:
        is_once = self.every is None and self.rate is None
        return _BEYOND_ANY_HORIZON_S if is_once else super().period_s

    @model_validator(mode="after")
    def _is_possible(self) -> "Disturbance":
        if self.first is not None and self.rate is not None:
            raise BadValueError(
                "a random time cannot be set", "Remove it, or use `every`.", "first"
            )
        if self.period_s < 1:
            name = "rate" if self.every is None else "every"
            raise BadValueError("more often than once a second", "Make it less frequent.", name)
        return self
