"""What a sweep says of its target and its subject, and a sweep that is not saved."""

import json
import pickle
import re
import tempfile

import pytest
from click.testing import CliRunner
from support import ACK_TIMEOUT, COMMAND_DOWN, NO_ENGINES, SLEEPER, YEAR
from sweeps import BLINKER

import cipherwatt
from cipherwatt.cli.studying import sweep as sweep_command
from cipherwatt.reports.html.sweep_plots import plots_of
from cipherwatt.reports.sweep_tables import points_table, target_facts
from cipherwatt.studies.findings import Findings
from cipherwatt.studies.key_names import distinct_words, key_words

EVERY = "loads.led.every"


def life_s(every_s, sleep_a=2e-6):
    """That of the blinker: 1 s gives 2.19 y, 2 s 4.23 y, 4 s 7.87 y, 8 s 13.8 y and never 57 y."""
    return 3600 / (sleep_a + 5e-3 * 10e-3 / every_s)


def swept(vary, target="5 y", scenario=BLINKER, **settings):
    return cipherwatt.sweep(scenario, vary=vary, set={"target": target, **settings}, jobs=1)


def test_the_crossing_lies_between_two_points_that_were_run():
    study = swept({EVERY: "8s,1s,4s,2s"})
    assert study.summary == (
        "The median life reaches 5 y with the led interval at 4 s or more "
        "(7.87 y at 4 s, 4.23 y at 2 s)"
    )
    target = json.loads(study.to_json())["target"]
    assert (target["life_s"], target["median_points"], target["key"]) == (5 * YEAR, 2, EVERY)
    assert target["lines"][0]["median"]["crossings"] == [
        {
            "reaches_at": 4,
            "reaches_life_s": pytest.approx(life_s(4), rel=1e-4),
            "falls_short_at": 2,
            "falls_short_life_s": pytest.approx(life_s(2), rel=1e-4),
        }
    ]


@pytest.mark.parametrize(
    ("vary", "target", "words"),
    [
        ({EVERY: "1s,2s"}, "5 y", "No point reaches 5 y at the median. The longest life is 4.23 y"),
        ({EVERY: "1s,2s"}, "2 y", "Every point reaches 2 y at the median. The shortest life is"),
        ({EVERY: "1ms,1s"}, "2 y", "Every point that ran reaches 2 y"),
        ({EVERY: "never,1s,8s"}, "5 y", "at 8 s or more (13.8 y at 8 s, 2.19 y at 1 s)"),
        ({EVERY: "never,1s,8s"}, "50 y", "at never (57 y at never, 13.8 y at 8 s)"),
        ({EVERY: "1ms,1s,4s,8s"}, "5 y", "2.19 y at 1 s); 1 ms failed to run"),
        ({EVERY: "2s,4s"}, "4.226 y", "(7.87 y at 4 s, just under 4.23 y at 2 s)"),
        ({EVERY: "2.001s,2.002s"}, "4.228 y", "at 2.002 s (4.23 y at 2.002 s, just under"),
        ({"loads.led.current": "1mA,9mA,90mA"}, "5 y", "led current at 9 mA or less (10.4 y"),
        ({"horizon": "5y,9y", EVERY: "8s"}, "5 y", "Every point reaches 5 y"),
        (
            {"cases": {"a": {EVERY: "4 s"}, "b": {EVERY: "1 s"}, "c": {"loads": None}}},
            "5 y",
            "The median life reaches 5 y only with a or c",
        ),
    ],
)
def test_each_kind_of_answer(vary, target, words):
    assert words in swept(vary, target).summary


def test_a_life_that_rises_and_falls_again_has_two_crossings():
    """A coin cell browns out in the cold, and the board leaks in the heat."""
    vary = {"battery.temperature": "-30 degC,10 degC,20 degC,60 degC"}
    cell = {"battery": {"model": "cr2032"}, "device": {"board": "nrf52840"}}
    study = swept(vary, "2.3 y", BLINKER | cell)
    lives = [row["lifetime_s.median"] / YEAR for row in study.rows()]
    assert max(lives[0], lives[3]) < 2.3 < min(lives[1:3])
    assert "temperature at 10 degC to 20 degC" in study.summary
    crossings = study.target.lines[0].median.crossings
    assert [(each.reaches_at, each.falls_short_at) for each in crossings] == [(10, -30), (20, 60)]


def test_the_5th_percentile_has_its_own_crossing():
    """With a spread of 25 %, it is 59 % of the median."""
    capacity = {"battery.capacity": {"value": "1000 mAh", "spread": "25 %"}}
    study = swept({EVERY: "2s,4s,8s,16s"}, "6 y", **capacity)
    [line] = study.target.lines
    assert (line.median.text, line.p05.text) == ("4 s or more, not 2 s", "8 s or more, not 4 s")
    assert "5th percentile reaches 6 y" in dict(target_facts(Findings.of(study)))["19 in 20"]


def test_with_two_keys_each_line_has_its_crossing():
    study = swept({"device.sleep_current": "1uA,15uA,30uA", EVERY: "1s,2s,4s,8s,16s"})
    enough = sum(life_s(s, a) >= 5 * YEAR for a in (1e-6, 15e-6, 30e-6) for s in (1, 2, 4, 8, 16))
    assert study.summary.startswith(f"The median life reaches 5 y at {enough} of 15 points. With")
    assert study.target.key == "device.sleep_current"
    assert {line.held[EVERY]: line.median.text for line in study.target.lines} == {
        "1 s": "none",
        "2 s": "none",
        "4 s": "1 uA, not 15 uA",
        "8 s": "15 uA or less, not 30 uA",
        "16 s": "15 uA or less, not 30 uA",
    }


def test_samples_of_two_keys_give_counts_and_no_crossing():
    ranges = {
        EVERY: {"from": "0.1 s", "to": "100 s", "scale": "log"},
        "device.sleep_current": {"from": "1 uA", "to": "9 uA"},
    }
    study = swept({**ranges, "samples": 40})
    rows = sorted(study.rows(), key=lambda row: row[EVERY])
    enough = [life_s(row[EVERY], row["device.sleep_current"]) >= 5 * YEAR for row in rows]
    assert f"at {sum(enough)} of 40 points" in study.summary
    assert f"All of the {enough[::-1].index(False)} samples with the led" in study.summary
    assert f"none of the {enough.index(True)} samples" in study.summary
    assert study.target.lines == []


@pytest.mark.parametrize("vary", [{"target": "1y,50y"}, {"cases": {"a": {"target": "50 y"}}}])
def test_a_target_that_varies_is_not_taken_for_the_scenarios(vary):
    study = swept(vary)
    assert study.target is None and study.summary.startswith("The longest life is")


def ack_timeout(vary=None, **settings):
    return cipherwatt.sweep(ACK_TIMEOUT, vary=vary, set=NO_ENGINES | settings, jobs=1)


def test_the_study_of_ack_timeout_is_about_the_burst_and_has_the_papers_table():
    study = ack_timeout({"link.loss.down": "5%,20%", "protocol.ack_timeout": "1000ms,2s,4s"})
    assert study.summary.startswith("The energy of one burst goes from")
    table = points_table(Findings.of(study), 30, 5)
    assert table.headings[4:6] == ["Energy of one burst", "Measured"]
    assert [row[4] for row in table.rows] == [
        f"{row['operations.burst.energy_j']:.3g} J" for row in study.rows()
    ]
    # Table 2 has 1.39, 1.88, 6.48 and 12.2 mWh, and nothing at 4 s.
    assert [row[5] for row in table.rows] == ["5 J", "6.77 J", "-", "23.3 J", "43.9 J", "-"]


@pytest.mark.parametrize(
    "change", [{"traffic.burst.messages": 50}, {"link.server": "cloud"}, {"link.loss.up": "1 %"}]
)
def test_another_experiment_gets_no_published_points(change):
    study = ack_timeout({"protocol.ack_timeout": "1s,2s"}, **change)
    assert "Measured" not in points_table(Findings.of(study), 30, 5).headings


@pytest.mark.parametrize(
    ("vary", "subjects"),
    [
        ({"loads.led.duration": "1ms,9ms"}, ["Energy of one led"]),
        ({"rng.reseed.every": "1min,1h"}, ["Exposure of the RNG state"]),
        ({"battery.voltage": "3V,3.6V"}, []),
        ({EVERY: "1s,9s"}, []),
    ],
)
def test_the_subject_is_what_the_keys_change(vary, subjects):
    findings = Findings.of(swept(vary, None, **{"device.engine": "table"}))
    assert [each.name for each in findings.subjects] == subjects


def test_an_operation_that_the_longest_life_lacks_is_drawn_from_a_point_that_has_it():
    study = swept(
        {"cases": {"dark": {"loads.led": None}, "lit": {}}, "loads.led.current": "1mA,9mA"}
    )
    findings = Findings.of(study)
    [plot] = plots_of(findings, findings.subjects[0])
    assert plot.caption.endswith("With lit.")


def test_keys_in_words():
    keys = ("link.poll.every", "Link.Loss.Down", "loads.GPS.current", "device.cpu_wake_time")
    words = ["poll interval", "Downlink loss", "GPS current", "CPU wake time"]
    assert [key_words(key).casefold() for key in keys] == [each.casefold() for each in words]
    alike = distinct_words(["link.poll.every", "loads.poll.every"])
    assert alike == ["link poll interval", "loads poll interval"]


def test_without_a_folder_the_result_is_whole_and_no_file_is_left(tmp_path, monkeypatch, no_page):
    saved = cipherwatt.sweep(BLINKER, vary={EVERY: "1s,2s"}, out=tmp_path / "out", jobs=1)
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(empty))
    monkeypatch.chdir(empty)
    study = pickle.loads(pickle.dumps(cipherwatt.sweep(BLINKER, vary={EVERY: "1s,2s"}, jobs=1)))
    with pytest.raises(cipherwatt.InputError, match="no point ran") as refusal:
        cipherwatt.sweep(BLINKER, vary={EVERY: "1ms"}, jobs=1)
    assert str(empty) not in refusal.value.fix
    assert list(empty.iterdir()) == []
    assert study.to_dict() == saved.to_dict() | {"folder": None}
    assert list(study.rows()) == list(saved.rows())
    assert study.to_pandas().equals(saved.to_pandas())
    assert "<svg" in study._repr_html_()
    assert repr(study).startswith("<Sweep points=2, summary='The longest life is 4.23 years")


def test_a_scenario_of_loads_alone_is_swept_too():
    alone = {name: BLINKER[name] for name in ("battery", "loads", "horizon")}
    assert (
        "at 4 s (9.13 y at 4 s, 4.56 y at 2 s)" in swept({EVERY: "2s,4s"}, scenario=alone).summary
    )


def test_the_command_answers_without_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vary = "--vary=device.sleep_current=1uA,1mA"
    done = CliRunner().invoke(sweep_command, [str(SLEEPER), vary, "--set=target=1y", "--jobs=1"])
    assert done.stdout.splitlines()[1].startswith("The median life reaches 1 y with the sleep")
    assert "Add --out DIR" in done.stdout and list(tmp_path.iterdir()) == []


def test_a_sweep_of_the_poll_period_shows_how_long_a_command_waits(tmp_path, no_page):
    device = {**BLINKER, "link": {"type": "6lowpan", "server": "local"}, "traffic": {}}
    settings = {**NO_ENGINES, **COMMAND_DOWN}
    vary = ["--vary", "link.poll.every=2s,20s", "--jobs", "1"]
    (tmp_path / "s.json").write_text(json.dumps(cipherwatt.load(device, set=settings).to_dict()))
    shown = (
        CliRunner()
        .invoke(sweep_command, [str(tmp_path / "s.json"), *vary], env={"COLUMNS": "120"})
        .stdout
    )
    assert "Latency of the command" in shown
    # Of commands that come at random, 95 % wait for at most 0.95 of a period.
    assert re.search(r"(?m)^ *20 s .* 19(\.\d)? s", shown)
