"""Loading a scenario, and the function that predicts its life."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cipherwatt.model.result import Result
from cipherwatt.prediction.advice import with_advice
from cipherwatt.prediction.running import Prediction, predict, with_headroom
from cipherwatt.scenario import loading
from cipherwatt.scenario.budgets import with_path_kept_whole
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.support.errors import InputError


class Scenario:
    """A scenario that has been checked, and cannot be changed. `load` makes one."""

    def __init__(self, resolved: LoadedScenario) -> None:
        self._resolved = resolved

    @property
    def name(self) -> str:
        """The scenario's `name`. By default, that is the name of its file."""
        return self._resolved.settings.name or "scenario"

    def to_dict(self) -> dict[str, Any]:
        """Returns the scenario with every default filled in. `load` and `run` accept it as
        it is."""
        return self._resolved.as_written()

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


def load(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
) -> Scenario:
    """Reads and checks a scenario, without running it.

    `scenario` is the path of a scenario file, a mapping with the same content, or a `Scenario`.
    `set` overrides keys, as in `{"link.loss.down": "20 %"}`.

    Raises `InputError`.
    """
    if isinstance(scenario, Scenario):
        if not set:
            return scenario
        document = scenario._resolved.document
    else:
        document = loading.document_of(
            scenario if isinstance(scenario, Mapping) else Path(scenario)
        )
    return Scenario(loading.resolve(document, key_value_pairs(set or {})))


def run(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    exact: bool = False,
    out: str | os.PathLike[str] | None = None,
    pcap: str | os.PathLike[str] | None = None,
    advice: bool = True,
) -> Result:
    """Predicts the battery life of a scenario.

    `out` is a folder for result.json, details.json and report.html. `pcap` is a file for a packet
    capture of sample exchanges, which needs ns-3. `exact` simulates every operation of the life one
    by one, which is slow. `advice` looks for settings that would win back a large share of the
    life, which takes a further run for each setting.

    Firmware that does not fit the chip raises no error. It shows in the result's `shortages`.

    Raises `InputError` or `EngineError`.
    """
    resolved = load(scenario, set=set)._resolved
    if out is None and pcap is None:
        return _predicted(resolved, exact=exact, advice=advice).result
    # Imported here, because a run that saves nothing needs none of it.
    from cipherwatt.reports import files
    from cipherwatt.reports.capture_file import prepare_capture, save_capture
    from cipherwatt.studies.outputs import discard

    if out is not None:
        files.prepare(Path(out))
        files.refuse_other_run_in(Path(out), cosim=False)
    if pcap is not None:
        prepare_capture(resolved, Path(pcap))
        discard(Path(pcap))
    with files.replacing(out, files.OF_A_RUN):
        prediction = _predicted(resolved, exact=exact, advice=advice)
        if out is not None:
            files.save_run(prediction, Path(out))
    if pcap is not None:
        save_capture(prediction.capture(resolved.settings.seed), Path(pcap))
    return prediction.result


def _predicted(scenario: LoadedScenario, *, exact: bool, advice: bool) -> Prediction:
    prediction = with_headroom(predict(scenario, exact=exact, must_fit=False))
    return with_advice(prediction) if advice and not prediction.result.shortages else prediction


def key_value_pairs(
    overrides: Mapping[str, Any] | Sequence[tuple[str, Any]], name: str = "set"
) -> list[tuple[str, Any]]:
    pairs = list(overrides.items() if isinstance(overrides, Mapping) else overrides)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError(
            f"{name}: not keys with values", f'Write {name}={{"link.loss.down": "20 %"}}.'
        )
    return [with_path_kept_whole(str(key), value) for key, value in pairs]
