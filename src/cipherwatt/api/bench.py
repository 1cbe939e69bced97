"""The functions that measure firmware, captures and generators."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from cipherwatt.calibration.result import Calibration
from cipherwatt.captures.result import Capture
from cipherwatt.profiling.result import Emulation
from cipherwatt.rngtests.result import GeneratorTable, Randomness


def emulate(
    board: str | os.PathLike[str],
    *,
    op: str | Sequence[str] = (),
    size: str | None = None,
    elf: str | os.PathLike[str] | None = None,
    function: str | Sequence[str] = (),
    until: str | None = None,
    time_limit: str | None = None,
    platform: str | os.PathLike[str] | None = None,
    script: str | os.PathLike[str] | None = None,
    clock: str | None = None,
    wait_states: int | None = None,
    voltage: str | None = None,
    rng: str | None = None,
    seed: int | None = None,
    peer: str | os.PathLike[str] | None = None,
    peer_script: str | os.PathLike[str] | None = None,
    loss: str | None = None,
    battery: str | os.PathLike[str] | None = None,
    capacity: str | float | None = None,
    series: int | str | None = None,
    cutoff: str | float | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Emulation:
    """Runs firmware in Renode on `board`, and measures its time, current and energy.

    With `elf` alone, it traces the current of your whole image, and with `battery` it also predicts
    the life. With `elf` and `function`, it measures those functions. With `op`, it measures
    built-in operations.

    The arguments are the command's options. Write quantities as text with a unit, such as
    `clock="16 MHz"`. Firmware that is too large for the board raises no error: the result's `fits`
    is false.

    Raises `InputError` or `EngineError`.
    """
    arguments = {name: value for name, value in locals().items() if name != "out"}
    cells = {name: arguments.pop(name) for name in ("battery", "capacity", "series", "cutoff")}
    # Imported here, because capstone is slow to load.
    from cipherwatt.captures.options import read_life_options
    from cipherwatt.profiling.measure import measure, target_of_an_image
    from cipherwatt.profiling.options import only_for_an_image, read_options

    options, life = read_options(**arguments), read_life_options(**cells)
    if options.is_whole_image:
        from cipherwatt.reports.image_files import trace_and_save

        return trace_and_save(target_of_an_image(options), life, out)
    if life or out is not None:
        raise only_for_an_image("battery" if life else "out")
    return measure(options)


def capture(
    file: str | os.PathLike[str],
    *,
    voltage: str | float | None = None,
    marker: str | Sequence[str] = (),
    at: str | Sequence[str] = (),
    times: str | os.PathLike[str] | None = None,
    threshold: str | None = None,
    merge: str | None = None,
    min_charge: str | None = None,
    floor: str | None = None,
    column: str | int | None = None,
    unit: str | None = None,
    time_column: str | int | None = None,
    time_unit: str | None = None,
    interval: str | None = None,
    decimal: str | None = None,
    battery: str | os.PathLike[str] | None = None,
    capacity: str | float | None = None,
    series: int | str | None = None,
    cutoff: str | float | None = None,
    every: str | Sequence[str] | Mapping[str, str | float] = (),
    steady_from: str | float | None = None,
    report: str | None = None,
    write_scenario: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Capture:
    """Finds the sleep current and the events in a capture from a power analyser.

    With `battery`, it also finds each event's period and predicts the life. If the capture is too
    short for that, no error is raised and the result's `lifetime_s` is `None`.

    The keyword arguments are the command's options, written in the same way, such as `voltage="3
    V"` and `marker=["D0=tx"]`.

    Raises `InputError`.
    """
    arguments = {name: value for name, value in locals().items() if name not in ("plot", "out")}
    # Imported here, because pyarrow is slow to load.
    from cipherwatt.captures.life_settings import LifeSettings
    from cipherwatt.captures.options import read_life_options, read_options
    from cipherwatt.reports.capture_outputs import read_and_save

    life = read_life_options(**{name: arguments.pop(name) for name in LifeSettings.model_fields})
    return read_and_save(read_options(**arguments), life, plot, out)


def randomness(
    file: str | os.PathLike[str] | None = None,
    *,
    generator: str | None = None,
    board: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    key_ones: int | None = None,
    test: str | Sequence[str] = (),
    sequences: int | None = None,
    length: int | None = None,
    format: str | None = None,
    word_bits: int | None = None,
    sample_bits: int | None = None,
    entropy: float | None = None,
    raw: str | os.PathLike[str] | None = None,
    size: str | None = None,
) -> Randomness:
    """Runs statistical tests on the bits in `file`, or on a built-in `generator`.

    The generator runs on your computer, or as firmware if you name a `board`. The result's `passed`
    is true or false, or `None` if there are too few bits for a verdict. With `raw`, the bytes are
    written to that file and are not tested. The keyword arguments are the command's options.

    Raises `InputError` or `EngineError`.
    """
    arguments = dict(locals())
    # Imported here, because SciPy is slow to load.
    from cipherwatt.rngtests.options import read_options
    from cipherwatt.rngtests.testing import examine

    return examine(read_options(**arguments))


def generators(
    *names: str,
    board: str | os.PathLike[str],
    size: str | None = None,
    sequences: int | None = None,
) -> GeneratorTable:
    """Compares random number generators on `board` by cost, memory and statistical quality.

    `names` chooses among the built-in generators, and the default is all of them. The cost is that
    of one request for `size`, such as `"32 B"`. `sequences` is the number of 1 Mbit sequences to
    test.

    Raises `InputError` or `EngineError`.
    """
    from cipherwatt.rngtests.comparison import compare_generators

    return compare_generators(os.fspath(board), names, size, sequences)


def calibrate(
    *files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    board: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    spread: str | None = None,
    voltage: str | None = None,
    marker: str | Sequence[str] = (),
    at: str | Sequence[str] = (),
    times: str | os.PathLike[str] | None = None,
    threshold: str | None = None,
    merge: str | None = None,
    min_charge: str | None = None,
    floor: str | None = None,
    column: str | int | None = None,
    unit: str | None = None,
    time_column: str | int | None = None,
    time_unit: str | None = None,
    interval: str | None = None,
    decimal: str | None = None,
) -> Calibration:
    """Fits the currents and costs of `board` to your captures and tables of energies.

    Give the `files` as separate arguments or as one list. `out` is the file for the fitted board.
    The keyword arguments are the command's options, written in the same way, such as `spread="5
    %"`.

    Raises `InputError`.
    """
    arguments = dict(locals())
    # Imported here, because SciPy is slow to load.
    from cipherwatt.calibration.calibrating import calibrated
    from cipherwatt.calibration.options import read_options

    return calibrated(read_options(**arguments))
