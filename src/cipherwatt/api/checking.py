"""The functions that check a run against its budgets, or run firmware in the loop."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cipherwatt.api.scenarios import Scenario, load
from cipherwatt.budgets.baseline import read_baseline
from cipherwatt.budgets.judging import judge, require_something_to_check
from cipherwatt.budgets.outcome import CheckResult
from cipherwatt.cosimulation.result import Cosimulation
from cipherwatt.prediction.advice import with_advice
from cipherwatt.prediction.running import predict, with_headroom
from cipherwatt.reports import files
from cipherwatt.reports.check_files import CheckFiles
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.support import progress
from cipherwatt.support.documents.fields import whole
from cipherwatt.support.errors import BadValueError, Place, input_error


def check(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    baseline: str | os.PathLike[str] | None = None,
    junit: str | os.PathLike[str] | None = None,
    markdown: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    cosim: bool = False,
    accept_budgets: bool = False,
) -> CheckResult:
    """Runs a scenario, and checks the result against the scenario's `budgets`.

    `baseline` is a saved result to compare with: a result.json, or the folder that holds it. The
    check also fails if the scenario loosens or removes a budget of the baseline, unless
    `accept_budgets` is true. With `cosim=True`, the scenario is run by the function `cosim` in
    place of `run`.

    `junit` and `markdown` are files for a CI system, and `out` is a folder for the result. A failed
    budget raises no error: `passed` is false, and the files are still written.

    Raises `InputError` or `EngineError`.
    """
    resolved = load(scenario, set=set)._resolved
    saved = None if baseline is None else read_baseline(baseline)
    require_something_to_check(resolved, saved)
    if saved:
        saved.refuse_other_command(cosim=cosim)
    outputs = CheckFiles(junit, markdown, out, cosim)
    outputs.prepare(resolved, saved)
    # A co-simulation looks after its own folder.
    with files.replacing(None if cosim else out, files.OF_A_RUN):
        prediction = None if cosim else with_headroom(predict(resolved, exact=False))
        if prediction and out is not None:
            prediction = with_advice(prediction)
        result = prediction.result if prediction else _cosimulated(resolved, out)
        outcome = judge(resolved, result, saved, accept_budgets=accept_budgets)
        outputs.save(outcome, prediction)
    return outcome


def cosim(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    out: str | os.PathLike[str] | None = None,
    server_port: int | str | None = None,
) -> Cosimulation:
    """Runs firmware in Renode against a link in ns-3 and a real server, all on one clock.

    `out` is a folder for the result, the timeline, the firmware's log, and a packet capture with
    its decryption keys. `server_port` is the port of your own UDP server on 127.0.0.1, which then
    replaces the built-in server. If the firmware halts, the result's `halted` says so.

    Raises `InputError` or `EngineError`. Firmware that hangs or crashes raises `EngineError`.
    """
    try:
        port = None if server_port is None else whole(1, 65535).read(server_port)
    except BadValueError as error:
        raise input_error(Place("--server-port"), "", error.problem, error.fix) from None
    return _cosimulated(load(scenario, set=set)._resolved, out, port)


def _cosimulated(
    scenario: LoadedScenario, out: str | os.PathLike[str] | None, port: int | None = None
) -> Cosimulation:
    # Imported here, because capstone and pyarrow are slow to load.
    from cipherwatt.cosimulation.running import Cosimulator
    from cipherwatt.reports.cosim_files import save_run

    if out is not None:
        files.prepare(Path(out))
        files.refuse_other_run_in(Path(out), cosim=True)
    with files.replacing(out, files.OF_A_COSIM):
        with Cosimulator() as bench, progress.working_on("Renode and ns-3") as report:
            done = bench.run(scenario, capture=out is not None, port=port, report=report)
        if out is not None:
            save_run(done, Path(out))
        return done.result
