"""The `sweep:` section, whose keys and values must be ones that a scenario could have."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from cipherwatt.support.documents.fields import choice, key, whole
from cipherwatt.support.documents.section import Section, validated
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError, input_error

CASES, SAMPLES = "cases", "samples"

COUNT = whole(2, 1_000_000)


class Range(Section):
    start: Any = Field(alias="from", description="The range starts at this value.")
    to: Any = key(..., "The range ends at this value, which it includes.")
    steps: Annotated[int, COUNT] | None = key(
        None,
        "The range has this many values. For a count or a size, the values are rounded and "
        "repeats are dropped. A range without `steps` is sampled, and needs `sweep.samples`.",
    )
    scale: Annotated[str, choice("linear", "log")] = key(
        "linear", "The values are evenly spaced on this scale."
    )


def swept_values(sweep: Node) -> Iterator[dict[str, Node]]:
    """Each case, and each dotted key with each value that is written for it."""
    samples = samples_of(sweep)
    for name, axis in axes_of(sweep).items():
        if name.casefold() == CASES:
            yield from _cases(axis)
        elif isinstance(axis.value, list) and axis.value:
            yield from ({name: value} for value in axis.value)
        elif isinstance(axis.value, dict):
            if validated(axis, Range).steps is None and samples is None:
                fix = "Add `steps`, or `samples: 100` beside the keys for a Latin hypercube."
                raise input_error(axis.place, "steps", "missing", fix)
            ends = (axis.child("from"), axis.child("to"))
            yield from ({name: end} for end in ends if end)
        else:
            fix = "Write a list such as [1 s, 2 s], or {from: 1 s, to: 1 h, steps: 8}."
            raise input_error(axis.place, f"sweep.{name}", "no values to vary it over", fix)


def axes_of(sweep: Node) -> dict[str, Node]:
    return sweep.without(SAMPLES).entries()


def samples_of(sweep: Node) -> int | None:
    if (samples := sweep.child(SAMPLES)) is None:
        return None
    try:
        return int(COUNT.read(samples.plain()))
    except BadValueError as error:
        raise input_error(samples.place, "sweep.samples", error.problem, error.fix) from None


def _cases(cases: Node) -> Iterator[dict[str, Node]]:
    for node in (cases, *cases.entries().values()):
        if not isinstance(node.value, dict):
            fix = "Write `cases: {name: {link.idle: power-save}}`."
            raise input_error(node.place, "sweep.cases", "not a map of settings", fix)
    yield from (case.entries() for case in cases.entries().values())
