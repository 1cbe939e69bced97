"""Budgets, baselines and the reports of `check`."""

import dataclasses
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import jsonschema
import pytest
from click.testing import CliRunner
from manual.pages import Command, Page, SaveFile
from markdown_it import MarkdownIt
from ruamel.yaml import YAML
from support import DAY, ROOT, SLEEPER, SOIL, YEAR, cli, soil

import cipherwatt
from cipherwatt.cli.scenarios import check as check_command
from cipherwatt.support.folders import home

MINUS = "\N{MINUS SIGN}"
LIFE, CYCLES, KEY_AGE = "lifetime_s.median", "operations.handshake.cycles", "exposure_s.session_key"
LIFE_BUDGET = {f"budgets.{LIFE}.min": "1 y"}
GONE = object()
IN_CHECKOUT = {"PYTHONPATH": str(ROOT / "src")}


@pytest.fixture(scope="module")
def result():
    return soil()


def edited(result, values):
    tree = result.to_dict()
    for path, value in values.items():
        *parents, last = path.split(".")
        section = tree
        for name in parents:
            section = section.setdefault(name, {})
        section[last] = value
        if value is GONE:
            del section[last]
    return tree


@pytest.fixture
def checked(result, tmp_path, monkeypatch):
    """Checks the soil sensor's one result, with chosen numbers in it and in its baseline."""

    def check(budgets, now=None, before=None):
        run = cipherwatt.Result(**edited(result, now or {}))
        run = dataclasses.replace(run, engines=result.engines, sources=result.sources)
        monkeypatch.setattr(
            "cipherwatt.api.checking.predict", lambda *_, **__: SimpleNamespace(result=run)
        )
        monkeypatch.setattr("cipherwatt.api.checking.with_headroom", lambda same: same)
        baseline = None if before is None else tmp_path / "baseline.json"
        if baseline:
            baseline.write_text(json.dumps(edited(result, before)))
        return cipherwatt.check(result.scenario | {"budgets": budgets}, baseline=baseline)

    return check


@pytest.fixture
def no_run(monkeypatch):
    monkeypatch.setattr("cipherwatt.api.checking.predict", lambda *_, **__: pytest.fail("it ran"))


@pytest.mark.parametrize(
    ("path", "limit", "value", "status"),
    [
        (LIFE, {"min": "5 y"}, 5 * YEAR, "passed"),
        (LIFE, {"min": "5 y"}, 5 * YEAR - 1, "failed"),
        ("operations.sensor.duration_s", {"max": "20 ms"}, 0.020000000000000004, "passed"),
        ("operations.reading.latency_s.p95", {"max": "20 ms"}, 0.021, "failed"),
        ("operations.reading.latency_s.p95", {"min": "0 s"}, None, "failed"),
        ("operations.reading.failure_rate", {"max": "1 %"}, 0.011, "failed"),
        ("operations.reading.failure_rate", {"max": 0.02}, 0.011, "passed"),
        ("operations.channel_a.count", {"max": 100}, 101, "failed"),
        ("energy_j.sleep", {"max": "1 Wh"}, 3599, "passed"),
        ("mean_current_a", {"max": "4 µA"}, 4.1e-6, "failed"),
        ("voltage_v.min", {"min": "1800 mV"}, 1.9, "passed"),
        ("operations.handshake.stack_bytes", {"max": "1 KiB"}, 1025, "failed"),
        ("operations.handshake.cycles_max", {"max": "1e8"}, 1e8, "passed"),
        (CYCLES, {"max": "1e9"}, None, "failed"),
        (CYCLES, {"max_increase": "1 %"}, None, "failed"),
        ("target_probability", {"min": "0 %"}, None, "failed"),
        (KEY_AGE, {"max": "100 y"}, None, "failed"),
        (KEY_AGE, {"min": "1 h"}, None, "passed"),
    ],
)
def test_a_bound_is_in_the_units_of_its_path(checked, path, limit, value, status):
    outcome = checked({path.upper(): limit}, {path: value})
    [finding] = outcome.findings
    assert (finding.path, finding.value, finding.status) == (path, value, status)
    assert outcome.passed == (status == "passed")


@pytest.mark.parametrize(
    ("path", "limit", "old", "new", "status", "phrase"),
    [
        (CYCLES, {"max_increase": "10 %"}, 100, 110, "passed", "+10 %, from 100 to 110"),
        (CYCLES, {"max_increase": "10 %"}, 100, 111, "failed", "+11 %"),
        (CYCLES, {"max_increase": "0 %"}, 100, 50, "passed", f"{MINUS}50 %"),
        (CYCLES, {"max_increase": 10}, 1000, 1011, "failed", "+11, from"),
        (LIFE, {"max_decrease": "2 %"}, 100, 98, "passed", f"{MINUS}2 %"),
        (LIFE, {"max_decrease": "30 d"}, YEAR, YEAR - 31 * DAY, "failed", f"{MINUS}31 d"),
        ("energy_j.ota", {"max_increase": "900 %"}, 0, 1e-3, "failed", "allow an amount"),
        ("energy_j.ota", {"max_increase": "5 %"}, 0, 0, "passed", "unchanged"),
        ("energy_j.ota", {"max_increase": "2 mJ"}, 0, 1e-3, "passed", "+1 mJ"),
        ("target_probability", {"max_decrease": "10 %"}, 0.5, 0.42, "failed", f"{MINUS}16 %"),
        ("target_probability", {"max_decrease": 0.1}, 0.5, 0.42, "passed", "50 % to 42 %"),
        (KEY_AGE, {"max_increase": "900 %"}, DAY, None, "failed", "1 d to unbounded"),
        (KEY_AGE, {"max_increase": "0 %"}, None, DAY, "passed", "unbounded to 1 d"),
        (KEY_AGE, {"max_increase": "0 %"}, None, None, "passed", "unchanged"),
        (KEY_AGE, {"max_decrease": "50 %"}, None, DAY, "failed", "unbounded to 1 d"),
        (CYCLES, {"max_increase": "1 %"}, None, 100, "skipped", "unknown in the baseline"),
        (CYCLES, {"max_increase": "1 %"}, GONE, 100, "skipped", "no such number"),
    ],
)
def test_a_change_is_held_against_the_baseline(checked, path, limit, old, new, status, phrase):
    outcome = checked({path: limit}, {path: new}, {path: old})
    [finding] = outcome.findings
    assert finding.status == status
    assert phrase in finding.message
    assert any("not checked" in each for each in outcome.warnings) == (status == "skipped")
    assert json.loads(outcome.to_json()) == outcome.to_dict()


def life(years):
    """30 years is the horizon."""
    return {LIFE: years * YEAR, "horizon_fraction": 0.6 if years == 30 else 0.0}


@pytest.mark.parametrize(
    ("limit", "old", "new", "status"),
    [
        ({"min": "20 y"}, 30, 30, "passed"),
        ({"min": "40 y"}, 30, 30, "failed"),
        ({"max": "40 y"}, 30, 30, "failed"),
        ({"max_decrease": "2 %"}, 30, 30, "skipped"),
        ({"max_increase": "2 %"}, 30, 30, "skipped"),
        ({"max_decrease": "2 %"}, 30, 29.9, "skipped"),
        ({"max_decrease": "2 %"}, 30, 20, "failed"),
        ({"max_increase": "2 %"}, 30, 20, "passed"),
        ({"max_decrease": "2 %"}, 20, 30, "passed"),
        ({"max_decrease": "2 %"}, 40, 30, "failed"),
        ({"max_increase": "2 %"}, 29.9, 30, "failed"),
    ],
)
def test_a_life_at_the_horizon_is_a_lower_bound(checked, limit, old, new, status):
    outcome = checked({LIFE: limit, "lifetime_s.p05": {"max": "40 y"}}, life(new), life(old))
    assert [each.status for each in outcome.findings] == [status, "passed"]
    assert "more than 30 y" in outcome.findings[0].message
    assert re.search("more than 30 y|hidden by the horizon", outcome.summary)


def test_a_total_up_to_the_horizon_comes_with_a_warning():
    outcome = cipherwatt.check(SLEEPER, set={"horizon": "1 y", "budgets.energy_j.sleep.max": "1Wh"})
    assert outcome.passed
    assert "energy_j.sleep" in outcome.warnings[-1]


def test_the_summary_tells_of_changes_that_have_no_budget(checked):
    energy = "operations.handshake.energy_j"
    before = {CYCLES: 100, energy: 1, LIFE: YEAR, "operations.ota.failure_rate": 1e-30}
    now = {CYCLES: 112, energy: 1.13, LIFE: YEAR - 41 * DAY}
    outcome = checked({}, now, before)
    assert outcome.summary == f"handshake +12 % cycles, battery {MINUS}41 days"
    assert {each.path for each in outcome.changes} == {CYCLES, energy, LIFE}
    assert checked({}, {energy: 1.003}, {energy: 1}).summary == "battery unchanged"
    grown = checked({}, {energy: 1.5, CYCLES: 101}, {energy: 1, CYCLES: 100})
    assert grown.summary == "handshake +50 % energy, handshake +1 % cycles, battery unchanged"


def test_operations_come_and_go(checked):
    now, before = {"operations.ota": GONE}, {"operations.sensor": GONE}
    outcome = checked({}, now, before)
    assert (outcome.new_operations, outcome.gone_operations) == (("sensor",), ("ota",))
    assert outcome.summary == "sensor is new, ota is gone, battery unchanged"
    with pytest.raises(cipherwatt.InputError, match="The baseline has it"):
        checked({"operations.ota.energy_j": {"max": "1 J"}}, now, before)


def test_keys_that_only_one_release_has_are_no_change(checked):
    outcome = checked({}, {f"{CYCLES}_max": 5}, {"radio.flash_bytes": 5, "later": [{"a": None}]})
    assert (outcome.summary, outcome.changes, outcome.warnings) == ("battery unchanged", (), ())


def test_a_baseline_of_the_first_release_opens():
    baseline = Path(__file__).parent / "released/results/earliest.json"
    budget = {"budgets.operations.sensor.energy_j": {"max_increase": "1 %", "max_decrease": "1 %"}}
    outcome = cipherwatt.check(SLEEPER, set=budget, baseline=baseline)
    assert [each.status for each in outcome.findings] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("budget", "phrase"),
    [
        ("lifetime.p05: {min: 5 y}", "nearest path is 'lifetime_s.p05'"),
        ("operations.sensr.energy_j: {max: 1 J}", "nearest path is 'operations.sensor.energy_j'"),
        ("lifetime_s: {min: 5 y}", "such as 'lifetime_s.p05'"),
        ("end_of_life: {max: 1}", "no number"),
        ("end_of_life_operation: {max: 1}", "no number"),
        ("scenario.seed: {max: 1}", "no number"),
    ],
)
def test_a_path_without_a_number_is_an_error_of_check_alone(tmp_path, budget, phrase):
    path = tmp_path / "s.yaml"
    path.write_text(f"extends: {SLEEPER}\nbudgets:\n  {budget}")
    assert cipherwatt.run(path).lifetime_s.median > 0
    with pytest.raises(cipherwatt.InputError, match=r"s\.yaml:3:3: budgets\.") as caught:
        cipherwatt.check(path)
    assert phrase in str(caught.value)


def test_set_reaches_into_a_dotted_path_and_the_scenario_loads_again():
    budgets = {"lifetime_s.p05": {"min": "5 y", "max": "9 y"}, "energy_j.sleep": {"max": "1 J"}}
    overrides = [
        ("budgets", budgets),
        ("Budgets.LIFETIME_S.p05.min", "4y"),
        ("budgets.lifetime_s.p05.max", "null"),
        ("budgets.energy_j.sleep", None),
        ("budgets.voltage_v.min", "{min: 2 V}"),
        ("budgets.voltage_v.min.max", "3 V"),
        ("budgets.operations.My Sensor.count.max", 10),
    ]
    written = cipherwatt.load(SLEEPER, set=overrides).to_dict()
    assert written["budgets"] == {
        "lifetime_s.p05": {"min": "4y"},
        "voltage_v.min": {"min": "2 V", "max": "3 V"},
        "operations.My Sensor.count": {"max": "10"},
    }
    assert cipherwatt.load(written).to_dict() == written
    validator = jsonschema.Draft202012Validator(cipherwatt.schema())
    assert validator.is_valid(written)
    assert validator.is_valid({"extends": "a", "budgets": {"a.b": None, "c": {"max": 0.5}}})
    assert not validator.is_valid({"extends": "a", "budgets": {"a.b": {"mni": "1 y"}}})


def test_other_engines_are_refused_and_other_versions_warn(checked):
    for role, engine in (("link", "ns3"), ("firmware", "renode")):
        with pytest.raises(cipherwatt.InputError, match=f"engines.{role}: .*'{engine}'"):
            checked({}, {}, {f"engines.{role}": engine})
    before = {"engines.firmware": None, "engines.versions.mbedtls": "2.28", "scenario.seed": 7}
    version, seed = checked({}, {}, before).warnings
    assert "mbedtls 2.28" in version
    assert "seed is 7" in seed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_opens_however_it_was_saved(tmp_path, encoding):
    first = cipherwatt.check(SLEEPER, set=LIFE_BUDGET, out=tmp_path / "out")
    for name, saved in (("run.json", first.result), ("check.json", first)):
        (tmp_path / name).write_text(saved.to_json(), encoding=encoding, newline="\r\n")
    for name in ("run.json", "check.json", "out"):
        outcome = cipherwatt.check(SLEEPER, baseline=tmp_path / name)
        assert (outcome.summary, outcome.changes) == ("battery unchanged", ())


DAMAGE = {
    "the file is empty": lambda text: "",
    "cut off": lambda text: text[:900],
    "text follows the result": lambda text: text + "warning: The horizon",
    "one JSON object": lambda text: f"[{text}]",
    "`lifetime_s` is missing": lambda text: '{"version": 1, "name": "a package"}',
    "`engines` is missing": lambda text: text.replace('"engines"', '"motors"'),
    "format 2 is newer": lambda text: text.replace('"version": 1', '"version": 2', 1),
    "format 3 is newer": lambda text: f'{{"version": 3, "passed": true, "result": {text}}}',
    "duplicate key": lambda text: text.replace('"p95"', '"p05"', 1),
    "limit of 32 levels": lambda text: '{"a":' * 40 + "1" + "}" * 40,
    "nested deeper": lambda text: "[" * 200_000,
    "a: not a number": lambda text: '{"a": NaN}',
    "b: not a number": lambda text: '{"b": ' + "9" * 5000 + "}",
    "not a text file": lambda text: "PK\x03\x04",
}


@pytest.mark.parametrize("phrase", DAMAGE)
def test_a_damaged_baseline_is_refused_before_the_run(tmp_path, result, no_run, phrase):
    path = tmp_path / "baseline.json"
    path.write_text(DAMAGE[phrase](result.to_json()))
    with pytest.raises(cipherwatt.InputError) as caught:
        cipherwatt.check(SOIL, baseline=path)
    assert str(caught.value).startswith(f"{path}:")
    assert phrase in str(caught.value)


@pytest.mark.parametrize(
    ("outputs", "phrase"),
    [
        ({"junit": "s.yaml"}, "overwrite a file of the scenario"),
        ({"junit": "base.yaml"}, "overwrite a file of the scenario"),
        ({"markdown": "link"}, "overwrite the baseline"),
        ({"out": "saved"}, "overwrite the baseline"),
        ({"junit": "a", "markdown": "./a"}, "overwrite what --junit writes"),
        ({"junit": "new", "out": "new"}, "--junit: cannot write new"),
        ({"junit": "s.yaml/a.xml"}, "s.yaml is not a folder"),
        ({"markdown": "saved"}, "Is a directory"),
        ({"markdown": "new/"}, "not the name of a file"),
    ],
)
def test_a_bad_output_path_is_found_before_the_run(
    tmp_path, monkeypatch, result, no_run, outputs, phrase
):
    monkeypatch.chdir(tmp_path)
    inputs = {
        Path("s.yaml"): "extends: base.yaml",
        Path("base.yaml"): SLEEPER.read_text(),
        Path("saved/result.json"): result.to_json(),
    }
    Path("saved").mkdir()
    Path("link").symlink_to("saved/result.json")
    for path, text in inputs.items():
        path.write_text(text)
    with pytest.raises(cipherwatt.InputError, match=phrase):
        cipherwatt.check("s.yaml", baseline="saved", **outputs)
    assert {path: path.read_text() for path in inputs} == inputs


def test_names_stay_text_in_every_report(tmp_path):
    name, title = "<b>a|b\\|c</b> `x` @team #1 [y](z) *w*", "\x1b[2J\x00]]><i>\n# :tada:"
    cipherwatt.run(SLEEPER, set={"name": json.dumps(title + "!")}, out=tmp_path)
    scenario = cipherwatt.load(SLEEPER).to_dict() | {"name": title}
    scenario["loads"] = {name: scenario["loads"]["sensor"]}
    scenario["budgets"] = {f"operations.{name}.count": {"max": 1, "max_increase": "1 %"}}
    (tmp_path / "s.yaml").write_text(json.dumps(scenario))
    options = ("--baseline", ".", "--junit", "a/j.xml", "--markdown", "a/m.md")
    done = cli("check", "s.yaml", *options, cwd=tmp_path, PYTHONIOENCODING="ascii", **IN_CHECKOUT)
    assert done.returncode == 1, done.stderr
    assert f"operations.{name}.count max 1:" in done.stdout
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()

    [suite] = ElementTree.parse(tmp_path / "a/j.xml").getroot()
    assert [suite.get(each) for each in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert [(case.get("name"), case[0].tag) for case in suite.iter("testcase")] == [
        (f"operations.{name}.count max", "failure"),
        (f"operations.{name}.count max_increase", "skipped"),
    ]

    page = MarkdownIt("commonmark").enable("table").render((tmp_path / "a/m.md").read_text())
    shown = name.replace("<", "&lt;").replace(">", "&gt;")
    assert page.count(f"<td><code>operations.{shown}.count</code></td>") == 2
    outside_code = re.sub("<code>.*?</code>", "", page)
    assert not re.search("@|#|:tada:|<b>|<i>|<a |<em>", outside_code)


def test_limits_that_need_a_baseline_are_visibly_not_checked_without_one():
    arguments = [str(SLEEPER), "--json", "--set", f"budgets.{LIFE}.max_decrease=2%"]
    done = CliRunner().invoke(check_command, arguments)
    outcome = json.loads(done.stdout)
    assert (done.exit_code, outcome["version"]) == (0, 1)
    assert [each["status"] for each in outcome["findings"]] == ["skipped"]
    assert done.stderr.startswith(f"warning: max_decrease of {LIFE} was not checked")


@pytest.mark.long
def test_the_job_in_the_docs_builds_both_sides_fails_a_costly_change_and_shows_why(tmp_path):
    steps = list(Page(ROOT / "docs/tutorial/firmware-in-ci.md").steps())
    files = {step.name: step.text for step in steps if isinstance(step, SaveFile)}
    job = YAML(typ="safe").load(files.pop(".github/workflows/battery.yml"))["jobs"]["check"]
    for checkout in ("base", "head"):
        (tmp_path / checkout).mkdir()
        for name, text in files.items():
            (tmp_path / checkout / name).write_text(text, encoding="utf-8")
    commands = (step.script for step in steps if isinstance(step, Command))
    costly_edit = next(each for each in commands if each.startswith("sed "))
    subprocess.run(["bash", "-ec", costly_edit], cwd=tmp_path / "head", check=True)

    environment = {
        **os.environ,
        "SCENARIO": job["env"]["SCENARIO"],
        "CIPHERWATT_HOME": str(home()),
        "GITHUB_STEP_SUMMARY": "shown.md",
        **IN_CHECKOUT,
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    scripts = {step.get("name"): step.get("run") for step in job["steps"]}

    def statuses():
        names = ("Build the firmware", "Make the baseline", "Check the budgets", "Show the summary")
        return [
            subprocess.run(["bash", "-ec", scripts[name]], cwd=tmp_path, env=environment).returncode
            for name in names
        ]

    assert statuses() == [0, 0, 1, 0]
    shown = (tmp_path / "shown.md").read_text(encoding="utf-8")
    assert re.match(rf"### .*filter \+[\d,.]+ % cycles, .*battery {MINUS}\d+ days\n", shown)
    assert "**2 failed, 1 passed**" in shown

    # A renamed scenario must not slip through for lack of a baseline.
    (tmp_path / "base/battery.yaml").rename(tmp_path / "base/old-name.yaml")
    (tmp_path / "base/.github/workflows").mkdir(parents=True)
    (tmp_path / "base/.github/workflows/battery.yml").touch()
    assert statuses()[1] == 1

    # A push has no base, so only the fixed limit is checked.
    shutil.rmtree(tmp_path / "base")
    shutil.rmtree(tmp_path / "baseline")
    assert statuses() == [0, 0, 0, 0]


@pytest.mark.parametrize("limit", ["36 uC", "0.01 uAh", "3.6e-5"])
def test_a_charge_has_its_units(checked, limit):
    path = "operations.reading.charge_c"
    [finding] = checked({path: {"max": limit}}, now={path: 40e-6}).findings
    assert finding.message == "40 uC, which is 4 uC too much"


def test_a_ratio_misses_its_limit_by_percentage_points(checked):
    path = "operations.reading.failure_rate"
    [finding] = checked({path: {"max": "1 %"}}, now={path: 0.03}).findings
    assert finding.message == "3 %, which is 2 percentage points too much"
