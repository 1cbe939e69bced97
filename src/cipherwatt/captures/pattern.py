"""What a captured device does in the long run: its sleep floor, and events with their periods."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cipherwatt.captures.analysis import Analysis
from cipherwatt.captures.bursts import bursts_of
from cipherwatt.captures.events import names_of_kinds
from cipherwatt.captures.grouping import LONGEST_PAUSE_S, regrouped, with_unseen
from cipherwatt.captures.occurrences import Occurrences
from cipherwatt.captures.periods import Period, Window, period_of
from cipherwatt.captures.result import Event, rounded
from cipherwatt.captures.wakes import Wakes
from cipherwatt.model.parameter import MAX_SPREAD
from cipherwatt.support import units
from cipherwatt.support.documents.fields import nearest
from cipherwatt.support.errors import InputError, printable, quoted

# Events that came once are taken to come once in each such file, up to this share of the current.
_MOST_GUESSED = 0.1
# Intervals that scatter this much more than random ones do are those of a phase, and then a lull.
_BUNCHED = 2
_FEW_BURSTS = 3
# A mean current or a period with a larger standard error than these is worth a warning.
_NOTABLE_ERROR, _NOTABLE_PERIOD_ERROR = 0.01, 0.007
_IF_CUT = (
    "Record all of it. If the file does hold all of it, give its span with --at NAME=FROM..TO."
)
_NEVER = Period(math.inf, 0.0, 0.0)


@dataclass(frozen=True)
class Recurrence:
    wakes: Wakes
    period: Period | None
    """None for an event that came once. It is infinite for one that is taken never to return."""
    is_given: bool = False
    is_cut: bool = False
    """The file starts or ends within its only occurrence, so its charge is unknown."""

    @property
    def charge_c(self) -> float:
        return max(float(self.wakes.charge_c.mean()), 0.0)

    @property
    def is_regular(self) -> bool:
        return self.period is None or self.period.is_regular

    @property
    def is_guessed(self) -> bool:
        """Tells whether the file shows it too seldom to say how often it comes."""
        period = self.period
        return period is None or (period.scatter > _BUNCHED and period.error > _MOST_GUESSED / 2)

    def period_s(self, window: Window) -> float:
        return self.period.seconds if self.period else window.length_s

    def current_a(self, window: Window) -> float:
        return self.charge_c / self.period_s(window)

    @property
    def error(self) -> float:
        """Gives the standard error of its mean current, as a share."""
        if self.period is None:
            return MAX_SPREAD
        count = len(self.wakes)
        of_charge = self.wakes.charge_c.std(ddof=1) / math.sqrt(count) if count > 1 else 0.0
        return min(math.hypot(of_charge / (self.charge_c or 1), self.period.error), MAX_SPREAD)


@dataclass(frozen=True)
class Pattern:
    floor_a: float
    floor_error_a: float
    events: dict[str, Recurrence]
    window: Window

    @property
    def mean_current_a(self) -> float:
        return self.floor_a + sum(each.current_a(self.window) for each in self.events.values())

    def share_of(self, name: str) -> float:
        return self.events[name].current_a(self.window) / (self.mean_current_a or 1.0)

    def may_be_one_wake(self, name: str) -> bool:
        """Tells whether most of the current is a few bursts that could be the parts of one wake."""
        event = self.events[name]
        if event.is_given or event.period is None or event.period.seconds > LONGEST_PAUSE_S:
            return False
        others = (len(each.wakes) for each in self.events.values())
        return max(others) <= _FEW_BURSTS and self.share_of(name) > 1 / 2

    @property
    def floor_is_unknown(self) -> bool:
        """Tells whether the floor's error matters, and is too large for a spread to carry."""
        return self.floor_error_a - MAX_SPREAD * self.floor_a > _MOST_GUESSED * self.mean_current_a

    @property
    def is_too_short(self) -> bool:
        if self.floor_is_unknown or any(map(self.may_be_one_wake, self.events)):
            return True
        guessed = (name for name, each in self.events.items() if each.is_guessed)
        return sum(map(self.share_of, guessed)) > _MOST_GUESSED

    def occurrences(self, name: str, voltage_v: float | None) -> Occurrences:
        wakes = self.events[name].wakes
        charges_c = (wakes.charge_c + self.floor_a * wakes.duration_s, wakes.charge_c)
        whole_j, above_j = (None if voltage_v is None else each * voltage_v for each in charges_c)
        return Occurrences(
            wakes.start_s, wakes.duration_s, wakes.peak_a, *charges_c, whole_j, above_j
        )

    def summary(self, name: str, known: Event | None, voltage_v: float | None) -> Event:
        event, period = self.events[name], self.events[name].period
        found_by = known.found_by if known and event.wakes.name else "threshold"
        summary = self.occurrences(name, voltage_v).summary(found_by, 0)
        summary = replace(summary, mean_current_a=rounded(event.current_a(self.window)))
        if period is None or math.isinf(period.seconds):
            return summary
        return replace(summary, period_s=rounded(period.seconds), regular=period.is_regular)

    def warnings(self) -> Iterator[str]:
        length = _time(self.window.length_s)
        if not self.events:
            yield (
                f"The file's {length} hold no event. If the device ever wakes, the file is too "
                "short, and the life is that of its sleep alone."
            )
        if self.floor_is_unknown:
            yield (
                f"A regulator draws the sleep current in short pulses, and {length} hold too few "
                "of them to tell a life. Record for longer, or give the sleep current with --floor."
            )
        for name, event in self.events.items():
            if self.may_be_one_wake(name):
                yield (
                    f"{quoted(name)} comes only {len(event.wakes)} times in {length}, which may be "
                    "the parts of one wake, so the file is too short to tell a life. Record for "
                    f"longer, or confirm its period with --every {name}=PERIOD."
                )
            elif event.is_guessed and self.share_of(name) > _NOTABLE_ERROR:
                yield self._in_phases(name) if event.period else self._once(name)
            elif event.period and event.is_regular and not event.is_given:
                yield from _period_warnings(name, len(event.wakes), event.period)
        events = self.events.items()
        if irregular := [n for n, e in events if not e.is_guessed and not e.is_regular]:
            yield (
                f"No timer shows in {', '.join(irregular)}, so the period is a mean. It may be "
                "random, or several events that look alike, which --marker would tell apart."
            )
        errors_a = {n: e.error * e.current_a(self.window) for n, e in self.events.items()}
        error = math.hypot(self.floor_error_a, *errors_a.values()) / (self.mean_current_a or 1.0)
        if error > _NOTABLE_ERROR and not self.is_too_short:
            worst = max(errors_a, key=errors_a.__getitem__, default="")
            is_an_event = errors_a.get(worst, 0.0) > self.floor_error_a
            cause = quoted(worst) if is_an_event else "a regulator's pulses during sleep"
            yield (
                f"The file is too short to give the mean current better than ±{2 * error:.0%}, "
                f"mostly because of {cause}. The interval holds that. Record for longer."
            )

    def _in_phases(self, name: str) -> str:
        fate = ", so it is too short to tell a life" if self.is_too_short else ""
        return (
            f"{quoted(name)} comes in a busy phase, and the file does not show how often such a "
            f"phase returns{fate}. If it is a start-up or a connection, give --steady-from TIME. "
            "--plot shows when it ends."
        )

    def _once(self, name: str) -> str:
        start = _time(float(self.events[name].wakes.start_s[0]))
        fate = "so the file is too short to tell a life"
        if not self.is_too_short:
            fate = f"and is taken to come every {_time(self.window.length_s)}"
        if self.events[name].is_cut:
            return (
                f"{quoted(name)} is cut off by the file's start or end, {fate}. {_IF_CUT} If it is "
                f"a start-up, give --every {name}=never, or --steady-from TIME."
            )
        return (
            f"{quoted(name)} comes only once, at {start}, {fate}. Record it three times or more, "
            f"or give --every {name}=PERIOD. If it is a start-up, give --every {name}=never, or "
            "--steady-from TIME."
        )


def _period_warnings(name: str, count: int, period: Period) -> Iterator[str]:
    if math.isinf(period.seconds):
        yield f"{quoted(name)} follows the power-up and never comes again, so it is left out."
    elif count == 2:
        yield f"{quoted(name)} comes only twice, so its period rests on one interval."
    elif period.error > _NOTABLE_PERIOD_ERROR:
        yield (
            f"The intervals of {quoted(name)} scatter, so {count:,} occurrences give its period "
            f"only to ±{2 * period.error:.0%}."
        )


def pattern_of(
    analysis: Analysis, steady_from_s: float, floor_a: float | None, periods_s: Mapping[str, float]
) -> Pattern:
    """`floor_a` and `periods_s` are those that the user gives. Raises InputError."""
    steady, powers_up = _steady_part(analysis, steady_from_s)
    bursts = bursts_of(analysis, steady, floor_a)
    kinds, window, start_up = regrouped(bursts.kinds, bursts.window) + bursts.cut, bursts.window, []
    if powers_up:
        # What happens once, before anything that recurs, is the start-up.
        first_s = min((kind.start_s[0] for kind in kinds if len(kind) > 1), default=window.start_s)
        start_up = [Recurrence(kind, _NEVER) for kind in kinds if kind.start_s[0] < first_s]
        kinds = [kind for kind in kinds if kind.start_s[0] >= first_s]
        window = window._replace(start_s=float(first_s))
    seen = with_unseen(kinds, window, analysis.gaps)
    events = [*start_up, *(Recurrence(kind, period_of(kind, window, more)) for kind, more in seen)]
    cut_s = {each.start_s[0] for each in bursts.cut}
    events = [replace(e, is_cut=len(e.wakes) == 1 and e.wakes.start_s[0] in cut_s) for e in events]
    named = _named(sorted(events, key=lambda each: -each.wakes.charge_c.sum()))
    for wanted, period_s in periods_s.items():
        name = event_named(wanted, named, "--every")
        if named[name].is_cut and math.isfinite(period_s):
            problem = (
                f"--every: the file holds only a part of {quoted(name)}, so its charge is unknown"
            )
            raise InputError(printable(problem), _IF_CUT)
        if (lasts_s := float(named[name].wakes.duration_s.mean())) > period_s:
            problem = f"--every: {quoted(name)} takes {_time(lasts_s)}, longer than this period"
            raise InputError(printable(problem), "Give a longer one.")
        named[name] = Recurrence(named[name].wakes, Period(period_s, 0.0, 0.0), is_given=True)
    # The file holds a whole number of top-ups, which may be half of one too many or too few.
    floor_error_a = analysis.activity.top_up_c / 2 / steady.length_s if floor_a is None else 0.0
    return Pattern(max(bursts.floor_a, 0.0), floor_error_a, named, steady)


def event_named(wanted: str, events: Mapping[str, object], flag: str) -> str:
    """Gives the event's own spelling of a name. Raises InputError."""
    for name in events:
        if name.casefold() == wanted.casefold():
            return name
    fix = f"{nearest(wanted, events)}It has: {', '.join(events) or 'none'}."
    raise InputError(printable(f"{flag}: the file has no event {quoted(wanted)}"), printable(fix))


def _steady_part(analysis: Analysis, steady_from_s: float) -> tuple[Window, bool]:
    """Gives the time in which the device is on and steady, and whether it starts at a power-up."""
    duration_s = analysis.capture.duration_s
    powered = analysis.activity.unpowered.complement(duration_s)
    on_s, off_s = float(powered.starts_s[0]), float(powered.ends_s[-1])
    if steady_from_s >= off_s:
        problem = f"--steady-from: the device runs only until {_time(off_s)}"
        raise InputError(problem, "Give an earlier time, counted from the first sample.")
    return Window(max(on_s, steady_from_s), off_s), on_s > steady_from_s


def _named(events: list[Recurrence]) -> dict[str, Recurrence]:
    marked = [each.wakes.name for each in events if each.wakes.name]
    names = iter(names_of_kinds(len(events) - len(marked), marked))
    return {each.wakes.name or next(names): each for each in events}


def _time(seconds: float) -> str:
    return units.rounded_text(seconds, units.TIME)
