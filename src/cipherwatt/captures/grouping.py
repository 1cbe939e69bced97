"""Regroups bursts that were sorted by size into the events of the firmware, by when they come.

Size alone parts a report from its reply, takes two timers that fall together for a third event, and
takes two similar events for one. These rules of thumb undo that. None of them loses or adds charge,
so a wrong guess spoils a period but not the mean current.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from cipherwatt.captures.periods import Window, beat_of, is_steady, on_the_beat, period_of
from cipherwatt.captures.source import Array
from cipherwatt.captures.spans import Spans
from cipherwatt.captures.wakes import Wakes

# A pause lies within an event if the next longer one is so many times as long. LoRaWAN's receive
# windows and a cellular modem's paging come within the longest.
_PAUSE_RATIO, LONGEST_PAUSE_S = 3, 15.0
_MOST = 0.75
# So few wakes of so many times the usual charge are an event of their own, and not its scatter.
_FEW, _OUTSIZE = 2, 3
_LEAST_TO_PART = 3
_NOTHING_LEFT = 0.05

Join = Callable[[Wakes, Wakes, Window], Wakes | None]


def regrouped(kinds: list[Wakes], window: Window) -> list[Wakes]:
    kinds = [part for kind in kinds for part in _by_timer(kind, window)]
    kinds = _joined_in_pairs(_without_overlaps(kinds, window), window, _in_its_place)
    kinds = [
        kind
        if _is_hidden_by_others(kind, kinds, window)
        else kind.joined(_inner_pause_s(kind, window))
        for kind in kinds
    ]
    kinds = _joined_in_pairs(kinds, window, _as_its_part)
    kinds = _joined_in_pairs(kinds, window, _in_its_place)
    return [part for kind in kinds for part in _by_outsize(_whole(kind, window)) if len(part)]


def _by_timer(kind: Wakes, window: Window) -> list[Wakes]:
    """Parts an irregular kind in two: into two timers by size, or into a timer and its strays."""
    if len(kind) < 2 * _LEAST_TO_PART or kind.name or is_steady(kind, window):
        return [kind]
    for size in (kind.charge_c, kind.peak_a, kind.duration_s):
        ordered = np.sort(size)[_LEAST_TO_PART - 1 : len(kind) - _LEAST_TO_PART + 1]
        is_small = size <= ordered[np.argmax(np.diff(ordered))]
        parts = [kind[is_small], kind[~is_small]]
        if all(_keeps_time(part, window) for part in parts):
            return parts
    on_beat = on_the_beat(kind)
    if _MOST**2 <= on_beat.mean() < 1 and _keeps_time(kind[on_beat], window):
        return [kind[on_beat], kind[~on_beat]]
    return [kind]


def _keeps_time(kind: Wakes, window: Window) -> bool:
    beat = beat_of(kind, window)
    return beat is not None and len(beat.missed_s) <= (1 - _MOST) * len(kind)


def _joined_in_pairs(kinds: list[Wakes], window: Window, join: Join) -> list[Wakes]:
    """Joins one kind to another for as long as any two go together."""
    kinds = sorted(kinds, key=len, reverse=True)
    for first, second in permutations(range(len(kinds)), 2):
        if kinds[first].name and kinds[second].name:
            continue
        if (both := join(kinds[first], kinds[second], window)) is not None:
            others = [kind for number, kind in enumerate(kinds) if number not in (first, second)]
            return _joined_in_pairs([both, *others], window, join)
    return kinds


def _fills_in_for(kind: Wakes, other: Wakes, window: Window) -> bool:
    """Tells whether each of the other wakes comes when one of this kind was due."""
    if (beat := beat_of(kind, window)) is None:
        return False
    return len(set(other.around(beat.missed_s, beat.slack_s)) - {-1}) == len(other)


def _is_hidden_by_others(kind: Wakes, kinds: list[Wakes], window: Window) -> bool:
    """Tells whether its long pauses are only those in which another event hides its timer."""
    beat = beat_of(kind, window)
    if beat is None or not len(beat.missed_s):
        return False
    hosts = (each.around(beat.missed_s, beat.slack_s) >= 0 for each in kinds if each is not kind)
    return bool(np.any([*hosts, np.zeros(len(beat.missed_s))], axis=0).mean() >= _MOST)


def _without_overlaps(kinds: list[Wakes], window: Window) -> list[Wakes]:
    """Gives the wakes in which two timers fell together to the rarer of the two."""
    for overlap in sorted((kind for kind in kinds if not kind.name), key=len):
        others = [kind for kind in kinds if kind is not overlap]
        timers = sorted((each for each in others if _fills_in_for(each, overlap, window)), key=len)
        if len(timers) > 1:
            kinds = [kind | overlap if kind is timers[0] else kind for kind in others]
            return _without_overlaps(kinds, window)
    return kinds


def _in_its_place(kind: Wakes, other: Wakes, window: Window) -> Wakes | None:
    """Joins wakes that have no timer of their own, and come when the first kind's was due."""
    if is_steady(other, window) or _is_outsize(other.charge_c, kind).any():
        return None
    both = kind | other
    makes_steady = len(both) > _LEAST_TO_PART and is_steady(both, window)
    if _fills_in_for(kind, other, window) or (makes_steady and not is_steady(kind, window)):
        return both
    return None


def _as_its_part(kind: Wakes, other: Wakes, window: Window) -> Wakes | None:
    """Joins wakes that come just before or after those of the first kind, as a reply does."""
    both = kind | other
    whole = both.joined(_inner_pause_s(both, window))
    with_kind, with_other = (set(whole.around(each.start_s, 0.0)) for each in (kind, other))
    # The file may cut the first and the last short.
    alone = with_other - with_kind - {0, len(whole) - 1}
    if not with_kind & with_other or len(alone) > (1 - _MOST) * len(with_other):
        return None
    # A timer must not take the name of an event that falls beside only a few of its wakes.
    if other.name and len(with_other) < _MOST * len(whole):
        return None
    beat, own = beat_of(kind, window), beat_of(other, window)
    if own is None or not (is_steady(other, window) or len(other) >= 2 * _LEAST_TO_PART):
        return whole
    # They keep to a timer, which must then be the same one.
    return whole if beat and _MOST < own.period_s / beat.period_s < 1 / _MOST else None


def _inner_pause_s(wakes: Wakes, window: Window) -> float:
    """Gives the longest pause that lies within an event, or zero."""
    pauses_s = np.sort(wakes.pauses_s)
    # The rest at either end is cut short, so it counts only by being long.
    outer_s = max(wakes.start_s[0] - window.start_s, window.end_s - wakes.end_s[-1])
    next_s = np.append(pauses_s[1:], outer_s)[: len(pauses_s)]
    apart = (pauses_s <= LONGEST_PAUSE_S) & (next_s >= _PAUSE_RATIO * pauses_s) & (next_s > 0)
    for at in np.flatnonzero(apart)[::-1]:
        # A timer that stops for a while makes no event, since it runs for longer than it stops.
        if wakes.joined(pauses_s[at]).duration_s.max() <= next_s[at]:
            return max(float(pauses_s[at]), 0.0)
    return 0.0


def _whole(kind: Wakes, window: Window) -> Wakes:
    """Leaves out a first or a last wake of which the file may lack some bursts."""
    reach_s = kind.duration_s.max()
    near = (kind.end_s - reach_s < window.start_s) | (kind.start_s + reach_s > window.end_s)
    usual = np.median(kind.bursts[~near]) if (~near).any() else kind.bursts.max()
    return kind[~(near & (kind.bursts < usual))]


def _is_outsize(charges_c: Array, kind: Wakes) -> np.ndarray:
    is_large = charges_c > _OUTSIZE * np.median(kind.charge_c)
    return np.asarray(is_large & (is_large.sum() <= _FEW))


def _by_outsize(kind: Wakes) -> Iterator[Wakes]:
    is_outsize = _is_outsize(kind.charge_c, kind)
    yield kind[~is_outsize]
    yield replace(kind[is_outsize], name=None)


def with_unseen(kinds: list[Wakes], window: Window, gaps: Spans) -> list[tuple[Wakes, Array]]:
    """Gives each kind with the times of its wakes that fell into a larger one, or into a gap.

    The larger one gives up the charge of the wake that it hides.
    """
    kinds = sorted((replace(each, charge_c=each.charge_c.copy()) for each in kinds), key=len)[::-1]
    whole_c = [kind.charge_c.sum() for kind in kinds]
    unseen_s = [_unseen_s(kind, kinds, window, gaps) for kind in kinds]
    # Nothing is left of a kind that was only other kinds falling together.
    return [
        (kind, times_s)
        for kind, times_s, before_c in zip(kinds, unseen_s, whole_c, strict=True)
        if abs(kind.charge_c.sum()) >= _NOTHING_LEFT * before_c
    ]


def _unseen_s(kind: Wakes, kinds: list[Wakes], window: Window, gaps: Spans) -> Array:
    if (beat := beat_of(kind, window)) is None:
        return np.empty(0)
    missed_s, usual_c = beat.missed_s, float(kind.charge_c.mean())
    is_unseen = Spans(missed_s, missed_s + beat.slack_s).shared_s(gaps) > 0
    left_c = [host.charge_c.copy() for host in kinds]
    for host, charges_c in zip(kinds, left_c, strict=True):
        for number, at in enumerate(() if host is kind else host.around(missed_s, beat.slack_s)):
            if at >= 0 and not is_unseen[number] and charges_c[at] > (1 - _NOTHING_LEFT) * usual_c:
                charges_c[at] -= usual_c
                is_unseen[number] = True
    period = period_of(kind, window, missed_s[is_unseen])
    if period is None or not period.is_regular:
        # They do not complete a timer, so they met the others by chance.
        return np.empty(0)
    for host, charges_c in zip(kinds, left_c, strict=True):
        host.charge_c[:] = charges_c
    return np.asarray(missed_s[is_unseen])
