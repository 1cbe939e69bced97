"""A warning of a run: a code for programs, and a message for people."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple


class Code(Enum):
    """The values are those of a result's `warning_codes`."""

    UNUSED_SETTING = "unused-setting"
    CONFLICTING_SETTINGS = "conflicting-settings"
    OUTSIDE_STANDARD = "outside-standard"
    NONSTANDARD_SUITE = "nonstandard-suite"
    ASSUMED = "assumed"
    LEFT_OUT = "left-out"
    SPREAD_LEFT_OUT = "spread-left-out"
    ESTIMATED_FIGURE = "estimated-figure"
    OUTSIDE_DATA = "outside-data"
    ACCELERATOR = "accelerator"
    OPERATION_FAILS = "operation-fails"
    RADIO_SATURATED = "radio-saturated"
    UPDATES_STOP = "updates-stop"
    FRESH_CELL = "fresh-cell"
    HORIZON = "horizon"
    SAMPLING_ERROR = "sampling-error"
    STALE_ENGINE = "stale-engine"
    DOES_NOT_FIT = "does-not-fit"
    FIRMWARE = "firmware"
    CAPTURE = "capture"
    COOJA_LOG = "cooja-log"


class RunWarning(NamedTuple):
    code: Code
    message: str


def coded(code: Code, messages: Iterable[str]) -> Iterator[RunWarning]:
    """Gives one code to the warnings of a part that has no codes of its own."""
    return (RunWarning(code, message) for message in messages)


def messages_of(warnings: Iterable[RunWarning]) -> list[str]:
    return [warning.message for warning in warnings]
