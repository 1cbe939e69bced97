"""A warning of a run: a code for programs, and a message for people."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple


class Code(Enum):
    """The values are those of a result's `warning_codes`.

    Each docstring becomes a section of the manual: what the warning means, and then what to do.
    """

    UNUSED_SETTING = "unused-setting"
    """A key that you set has no effect on this scenario. An example is `link.dtim`, a WiFi setting,
    on a 6LoWPAN link.

    If you expected the key to matter, change the setting that the message gives as the reason.
    Otherwise remove the key.
    """
    CONFLICTING_SETTINGS = "conflicting-settings"
    """One setting defeats another. For example, the keep-alive period is longer than the NAT's
    timeout, or a retransmission timer runs out before the answer can arrive.

    Change one of the settings that the message names. If your firmware really has these settings,
    it probably has the same problem.
    """
    OUTSIDE_STANDARD = "outside-standard"
    """A setting is outside what an RFC or the Matter specification allows, such as a CoAP
    `protocol.ack_timeout` below RFC 7252's default.

    The life is still predicted with your setting. Return to an allowed value, unless you mean to
    depart from the standard.
    """
    NONSTANDARD_SUITE = "nonstandard-suite"
    """The cipher or the rekeying method belongs to no standard cipher suite, so no standard server
    could talk to this device.

    Use the result to compare designs. For a product, choose a standard `security.cipher` and
    `security.rekey.method`.
    """
    ASSUMED = "assumed"
    """The scenario leaves something open, and the message says what cipherwatt assumed in its
    place. For example, a large capacitor with no `leakage` is assumed not to leak.

    Check that the assumption holds for your device. If it does not, give the key that the message
    names.
    """
    LEFT_OUT = "left-out"
    """The prediction leaves out a cost that your device has, so the real life is shorter. An
    example is the cost of updates that a reboot interrupts.

    Judge from the message whether the cost could matter. If it could, measure it and add it under
    `loads`.
    """
    SPREAD_LEFT_OUT = "spread-left-out"
    """The 5-95 % interval lacks one source of uncertainty, so it is too narrow. Either a measured
    cost came with no spread, or a random event is so rare and costly that luck moves the life.

    Allow more margin than the interval suggests. For a cost of your own, give `calibrate` repeated
    measurements or `--spread`.
    """
    ESTIMATED_FIGURE = "estimated-figure"
    """A figure that matters here is an estimate, with no datasheet or measurement behind it. An
    example is how a cell behaves in the cold.

    Measure the figure or look it up for your own part, and give it in the scenario or in a hardware
    file.
    """
    OUTSIDE_DATA = "outside-data"
    """A battery, a capacitor, a board or a calibrated cost is used beyond the range of its data.
    The cause may be the temperature, the current, the voltage, the cell's age or the size of an
    operation. Some cells also carry a caveat that every run repeats.

    The real life may lie outside the interval. Choose a part that is rated for these conditions, or
    measure yours under them and give cipherwatt those figures.
    """
    ACCELERATOR = "accelerator"
    """The crypto accelerator is not used for some operation, or is not used at all. An operation
    for which it has no figures is costed as software. Some accelerators also carry a caveat that
    every run repeats.

    Choose a curve and a cipher for which the accelerator has figures, or add the figures in an
    accelerator file of your own.
    """
    OPERATION_FAILS = "operation-fails"
    """In at least 1 % of an operation's wake-ups, a message is lost despite all retransmissions. A
    lost message can save energy, so a long life may hide a device that does not do its job.

    Look at the operation's `failure_rate`. Reduce the loss, send smaller messages or allow more
    retransmissions. In CI, set a budget on the failure rate.
    """
    RADIO_SATURATED = "radio-saturated"
    """Retransmissions keep the radio so busy that it cannot send everything that is due. The life
    is that of a device whose radio never rests and which falls behind.

    Send less often, or reduce the loss.
    """
    UPDATES_STOP = "updates-stop"
    """In at least 1 % of the lives, the charge falls below `ota.min_charge` and the device stops
    installing updates. A flaw that is found after that is never patched.

    Lower `ota.min_charge` or use a larger battery, unless you can accept that.
    """
    FRESH_CELL = "fresh-cell"
    """In some of the lives, even a fresh cell browns out at the peak current of the operation that
    the message names.

    Lower that peak, add a `battery.capacitor`, or choose a cell with a lower internal resistance.
    """
    HORIZON = "horizon"
    """At least 5 % of the lives were still going at the scenario's `horizon`, where the simulation
    stops. A life that is reported at the horizon is really longer.

    Raise `horizon` to see how those lives end.
    """
    SAMPLING_ERROR = "sampling-error"
    """A mean that cipherwatt finds by random sampling is less precise than usual. The message says
    how precise it is.

    If the message is about the link, raise `link.effort`. If it is about the policies, check the
    result with `run --exact`.
    """
    STALE_ENGINE = "stale-engine"
    """Renode or ns-3 is installed, but was not built for this release of cipherwatt. The run did
    without that engine.

    Run `cipherwatt setup` again.
    """
    DOES_NOT_FIT = "does-not-fit"
    """The chip has too little RAM or flash for an operation. The life is that of the same chip with
    enough memory, and `run` exits with status 1.

    The result's `shortages` say how much is missing. Choose a larger chip, or an algorithm that
    needs less memory.
    """
    FIRMWARE = "firmware"
    """Something needs your attention in the emulation of your own ELF file, from `device.firmware`
    or `device.image`. For example, the firmware used hardware that is not modelled, or the trace
    was too short to give a steady mean.

    Run `cipherwatt emulate` on the same file to look closer. A short trace needs a longer
    `time_limit`.
    """
    CAPTURE = "capture"
    """The power analyser's file that a load names has a flaw, such as a gap, or only one occurrence
    of the event.

    Run `cipherwatt capture` on the file with `--plot`, and check that the events are the ones that
    you meant.
    """
    COOJA_LOG = "cooja-log"
    """The Cooja log lacks something or is in doubt. For example, a node has no complete reporting
    period, or the log shows no sleep of the CPU.

    Run `cipherwatt cooja energy` on the log to see what was read from it. You may need a longer
    simulation.
    """


class RunWarning(NamedTuple):
    code: Code
    message: str


def coded(code: Code, messages: Iterable[str]) -> Iterator[RunWarning]:
    """Gives one code to the warnings of a part that has no codes of its own."""
    return (RunWarning(code, message) for message in messages)


def messages_of(warnings: Iterable[RunWarning]) -> list[str]:
    return [warning.message for warning in warnings]
