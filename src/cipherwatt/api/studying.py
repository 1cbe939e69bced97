"""The functions that run a scenario many times, and their reports."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cipherwatt.api.scenarios import (
    Scenario,
    key_value_pairs,
    load,
)
from cipherwatt.model.result import Result
from cipherwatt.reports import files
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.studies.comparing.result import COMPARE_CSV, COMPARE_JSON, Comparison
from cipherwatt.studies.influences import SENSITIVITY_JSON, Sensitivity
from cipherwatt.studies.optimizing.result import Optimization
from cipherwatt.studies.outputs import REPORT, delete_earlier
from cipherwatt.studies.result import Sweep
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.plot_style import PlotStyle


def sweep(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    out: str | os.PathLike[str] | None = None,
    vary: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    locked: str | os.PathLike[str] | None = None,
) -> Sweep:
    """Runs a scenario with each combination of settings in its `sweep` section.

    Each combination is called a point. `vary` replaces that section and has the same form, as in
    `{"link.poll.every": ["5 s", "30 s"]}`. The result's `rows()` and `to_pandas()` give a row for
    each point. A point that cannot run is a row with an `error`.

    `out` is a folder for sweep.csv, sweep.parquet, report.html and manifest.json. If it holds an
    earlier run of the sweep, only the missing points are run. Without `out`, the rows are kept in
    memory and no file is left.

    `jobs` is the number of processes, and `scheduler` is the address of a Dask scheduler. `locked`
    is the manifest.json of a study whose numbers must be reproduced.

    Raises `InputError` or `EngineError`.
    """
    # Imported here, because `run` needs none of it.
    from cipherwatt.studies.evaluator import StudyOptions
    from cipherwatt.studies.space import space_of
    from cipherwatt.studies.sweeping import run_sweep

    resolved, section, fixed = _study(scenario, vary, set)
    space, lock = space_of(resolved, section), None if locked is None else Path(locked)
    with TemporaryDirectory(prefix="cipherwatt-") if out is None else nullcontext(out) as folder:
        options = StudyOptions(Path(folder), jobs, scheduler, lock)
        swept = run_sweep(resolved, space, options, fixed, kept=out is not None)
    if out is not None:
        files.draw(options.out)
    return swept


def optimize(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    out: str | os.PathLike[str],
    vary: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    points: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    locked: str | os.PathLike[str] | None = None,
) -> Optimization:
    """Searches a scenario's sweep for the best policy that meets its `budgets`.

    The result's `best` is that policy, or `None` if no policy meets the budgets. Its `front` is the
    Pareto front of battery life against exposure, and `to_pandas()` gives a row for each policy on
    the front.

    The search tries at most `points` combinations of settings, by default 2,000. The other
    arguments are those of `sweep`, except that `out` is required.

    Raises `InputError` or `EngineError`.
    """
    from cipherwatt.studies.evaluator import StudyOptions
    from cipherwatt.studies.optimizing.running import MAX_SPACE, most_points, run_optimize
    from cipherwatt.studies.space import space_of

    resolved, section, fixed = _study(scenario, vary, set)
    options = StudyOptions(Path(out), jobs, scheduler, None if locked is None else Path(locked))
    space = space_of(resolved, section, MAX_SPACE)
    found = run_optimize(resolved, space, options, fixed, most_points(points))
    files.draw(options.out)
    delete_earlier(options.out)
    return found


def compare(
    *items: str | os.PathLike[str] | Mapping[str, Any] | Scenario | Result,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    out: str | os.PathLike[str] | None = None,
    post_quantum: bool = False,
) -> Comparison:
    """Compares scenarios or results with the first one, and finds what their security costs.

    Each item is a scenario, a `Result`, or a folder or .json file that `run` saved. `set` changes
    every scenario, but no result. `post_quantum` compares three versions of one scenario:
    classical, hybrid and fully post-quantum. `out` is a folder for compare.json, compare.csv and
    report.html. The result's `rows()` and `to_pandas()` give a row for each item.

    Raises `InputError` or `EngineError`.
    """
    from cipherwatt.studies.comparing.ladder import ladder_of
    from cipherwatt.studies.comparing.running import compared
    from cipherwatt.studies.comparing.sides import read_items

    given = read_items(items, lambda item: load(item, set=set)._resolved)
    if post_quantum:
        given = ladder_of(given)
    if out is not None:
        files.prepare(Path(out), COMPARE_JSON)
    with files.replacing(out, (COMPARE_JSON, COMPARE_CSV, REPORT)):
        comparison = compared(given, overridden=bool(set))
        if out is not None:
            files.save_comparison(comparison, Path(out))
    return comparison


def sensitivity(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | Sequence[tuple[str, Any]] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Sensitivity:
    """Ranks the uncertain inputs of a scenario by how much they move the life.

    `out` is a folder for sensitivity.json and report.html. The result's `to_pandas()` gives a row
    for each input. This function needs the package SALib.

    Raises `InputError` or `EngineError`.
    """
    from cipherwatt.studies.sobol import sensitivity_of

    resolved = load(scenario, set=set)._resolved
    if out is not None:
        files.prepare(Path(out), SENSITIVITY_JSON)
    with files.replacing(out, (SENSITIVITY_JSON, REPORT)):
        found = sensitivity_of(resolved)
        if out is not None:
            files.save({SENSITIVITY_JSON: found.to_json()}, Path(out))
    return found


def report(
    folder: str | os.PathLike[str], *, format: str = "svg", size: str | None = None
) -> tuple[Path, ...]:
    """Redraws report.html from the results saved in `folder`, and saves each plot as a file.

    The plots go to the subfolder `plots`. `format` is `"svg"`, `"pdf"` or `"png"`, and `size` is
    the size of each plot, such as `"85x60mm"`. Nothing is simulated again. Returns the paths of the
    files, with the report's first.

    Raises `InputError`.
    """
    return tuple(files.draw(Path(folder), PlotStyle(format, size)))


def _study(scenario: Any, vary: Any, set: Any) -> tuple[LoadedScenario, Node | None, list[str]]:
    """The scenario, the `sweep` section that `vary` stands for, and the keys that are `set`."""
    from cipherwatt.studies.vary import section_of

    fixed = key_value_pairs(set or {})
    section = section_of(key_value_pairs(vary, "vary")) if vary else None
    resolved = load(scenario, set=[*fixed, ("sweep", None)] if section else fixed)._resolved
    return resolved, section, [key for key, _ in fixed]
