"""Measures the bursts of a capture's steady part, and sorts them by their markers and sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cipherwatt.captures import floor
from cipherwatt.captures.analysis import Analysis
from cipherwatt.captures.occurrences import kinds_by_size
from cipherwatt.captures.periods import Window
from cipherwatt.captures.spans import Spans, drawn_in
from cipherwatt.captures.trace import CurrentSamples, Stretch
from cipherwatt.captures.wakes import Wakes

PEAK_S = 200e-6
"""A peak is the highest mean over this time. A board's 10 uF bridge a shorter one."""
# A burst that the file cuts off is a new event if it is this much larger than all the others.
_LARGER, _HIGHER = 1.1, 1.5


@dataclass(frozen=True)
class Bursts:
    floor_a: float
    kinds: list[Wakes]
    cut: list[Wakes]
    """The bursts of no known kind that the start or the end cuts off, so their size is unknown."""
    window: Window


def bursts_of(analysis: Analysis, steady: Window, given_floor_a: float | None) -> Bursts:
    capture, trace = analysis.capture, analysis.trace
    spans = Spans.union([analysis.activity.spans, *analysis.marked.values()])
    spans = spans[(spans.ends_s > steady.start_s) & (spans.starts_s < steady.end_s)]
    spans = Spans(*np.clip([spans.starts_s, spans.ends_s], *steady))
    unsteady = Spans(*np.reshape(steady, (2, 1))).complement(capture.duration_s)
    asleep = floor.sleep_spans(Spans.union([spans, unsteady, analysis.gaps]), capture.duration_s)
    floor_a = capture.floor_current_a
    if given_floor_a is None and len(asleep):
        floor_a = floor.mean_current_a(trace, asleep)
    if not len(spans):
        return Bursts(floor_a, [], [], steady)

    rests = Spans(spans.ends_s, np.append(spans.starts_s[1:], steady.end_s))
    is_short = (rests.shared_s(Spans.union([asleep, analysis.gaps])) == 0) & (rests.lengths_s > 0)
    is_short &= given_floor_a is None
    drawn, in_rests = drawn_in(trace, [spans, rests[is_short]])
    [smoothed] = drawn_in(_Smoothed(trace, capture.interval_s), [spans])
    own_c = drawn.charge_c - floor_a * spans.lengths_s
    # What a short rest draws beyond the floor, such as a lighter sleep, is the doing of its burst.
    charge_c = own_c.copy()
    charge_c[is_short] += in_rests.charge_c - floor_a * rests.lengths_s[is_short]
    bursts = Wakes(spans.starts_s, spans.ends_s, own_c, smoothed.peak_a, np.ones(len(spans)))

    slack_s = 1e-3 * capture.interval_s
    # By listing a span that reaches an end of the file, the user says that nothing is cut there.
    listed = [analysis.marked[n] for n, e in capture.events.items() if e.found_by == "times"]
    starts_whole = any(
        (abs(e.starts_s - steady.start_s) < capture.interval_s).any() for e in listed
    )
    ends_whole = any((abs(e.ends_s - steady.end_s) < capture.interval_s).any() for e in listed)
    is_first = (bursts.start_s < steady.start_s + slack_s) & (not starts_whole)
    is_last = (bursts.end_s > steady.end_s - slack_s) & (not ends_whole)
    whole = bursts[~(is_first | is_last)]
    is_known = own_c <= _LARGER * whole.charge_c.max(initial=0.0)
    is_known &= bursts.peak_a <= _HIGHER * whole.peak_a.max(initial=0.0)
    window = Window(
        float(bursts.end_s[is_first & is_known].max(initial=steady.start_s)),
        float(bursts.start_s[is_last & is_known].min(initial=steady.end_s)),
    )
    is_left, priced = ~(is_first | is_last), replace(bursts, charge_c=charge_c)
    kinds = []
    cut = [priced[is_cut & ~is_known] for is_cut in (is_first, is_last & ~is_first)]
    for name, marked in analysis.marked.items():
        is_marked = is_left & (spans.shared_s(marked) > 0)
        kinds.append(replace(priced[is_marked], name=name))
        is_left &= ~is_marked
    left = bursts[is_left]
    by_size = kinds_by_size(left.charge_c, left.duration_s, left.peak_a, capture.interval_s)
    kinds += [priced[is_left][members] for members in by_size]
    return Bursts(floor_a, [kind for kind in kinds if len(kind)], list(filter(len, cut)), window)


class _Smoothed(CurrentSamples):
    """The same trace, with each sample the mean of those within `PEAK_S`."""

    def __init__(self, trace: CurrentSamples, step_s: float) -> None:
        self._trace, self._count = trace, max(round(PEAK_S / step_s), 1)

    def stretches(self, start_s: float = 0.0, end_s: float = np.inf) -> Iterator[Stretch]:
        # Imported here, because SciPy is slow to load.
        from scipy.ndimage import uniform_filter1d

        for each in self._trace.stretches(start_s, end_s):
            yield Stretch(each.edges_s, uniform_filter1d(each.current_a, self._count), None)
