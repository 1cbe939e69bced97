"""Holds each point against the budgets, by the rules of `check`."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cipherwatt.budgets.judging import reading_at
from cipherwatt.budgets.limits import verdict
from cipherwatt.budgets.readings import Parts, Reading, readings_of
from cipherwatt.scenario.budgets import Limit, parts_of
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.studies.wording import WINDOWS
from cipherwatt.support.documents.section import error_at
from cipherwatt.support.errors import BadValueError

# As the logarithm of a ratio: beyond what any number misses its limit by.
_HOPELESS = 1000.0


@dataclass(frozen=True, slots=True)
class Score:
    costs: tuple[float, ...]
    """Less is better: minus the life at the 5th percentile, and then the exposure windows."""
    shortfall: float
    """How far it is from meeting the budgets. Zero if it does."""
    mean_current_a: float
    within_standards: bool
    undecided: bool = False
    """It misses only limits on a life that the horizon cut short."""

    @property
    def rank(self) -> tuple[float, ...]:
        """The best has the least."""
        return self.shortfall, *self.costs, not self.within_standards, self.mean_current_a


class Miss(NamedTuple):
    words: str
    distance: float
    undecided: bool = False


class Judge:
    def __init__(self, scenario: LoadedScenario) -> None:
        self._scenario, self._budgets = scenario, scenario.settings.budgets
        self._known: dict[Parts, Reading] = {}
        self._sometimes_absent: set[str] = set()

    def score(self, result: Mapping[str, Any]) -> Score:
        windows = (result["exposure_s"][name] for name in WINDOWS)
        misses = list(self.broken(result))
        return Score(
            (-result["lifetime_s"]["p05"], *map(_window_cost, windows)),
            sum(each.distance for each in misses),
            result["mean_current_a"],
            not result["outside_standard"],
            bool(misses) and all(each.undecided for each in misses),
        )

    def broken(self, result: Mapping[str, Any]) -> Iterator[Miss]:
        readings = readings_of(result) if self._budgets else {}
        self._known |= readings
        for path, budget in self._budgets.items():
            if (now := readings.get(parts_of(path))) is None:
                self._sometimes_absent.add(path)
                if budget.min is not None:
                    yield Miss(f"{path} has a min of {budget.min}, and is absent", _HOPELESS)
                continue
            for limit in self._limits(path, now):
                status, message = verdict(limit, now, "there is no baseline")
                if status == "failed":
                    words = f"{path} has a {limit.kind} of {limit.text}, and is {message}"
                    undecided = now.cut_short and limit.kind == "min"
                    yield Miss(words, _distance(now.number, limit.amount), undecided)

    def require_known_paths(self) -> None:
        """A budget that no point has a number for is a mistake."""
        for path in self._budgets:
            try:
                reading_at(path, self._known)
            except BadValueError as error:
                raise self._error(path, error) from None

    def warnings(self) -> Iterator[str]:
        if not self._budgets:
            yield "There are no `budgets`, so the best policy is merely the longest life."
        for path, budget in self._budgets.items():
            if budget.max_increase or budget.max_decrease:
                yield f"The limit on the change of {path} needs a baseline, and was not checked."
            if path in self._sometimes_absent:
                yield f"Some points have no {path}. There, a max is met and a min is not."

    def _limits(self, path: str, now: Reading) -> list[Limit]:
        try:
            return self._budgets[path].limits(now.dimension)
        except BadValueError as error:
            raise self._error(path, error) from None

    def _error(self, path: str, error: BadValueError) -> Exception:
        place = ("budgets", path, *error.below)
        return error_at(self._scenario.document, place, error.problem, error.fix)


def _window_cost(window_s: float | None) -> float:
    """Keeps three digits, since a window of 180 d is no tighter for being a second shorter."""
    return math.inf if window_s is None else float(f"{window_s:.3g}")


def _distance(number: float | None, bound: float) -> float:
    if number is None or math.isinf(number):
        return _HOPELESS
    # What the horizon left undecided may be at its bound, and still fails.
    return abs(math.log(max(number, 1e-30) / max(bound, 1e-30))) + 1e-9
