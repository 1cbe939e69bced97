"""`validate`: the shipped cases, the verdicts on groups of our own, and the kept results."""

import json
import re
import statistics
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from support import IDEAL, ROOT, cli

import cipherwatt
from cipherwatt.api.validating import PUBLIC_FUNCTIONS
from cipherwatt.catalogue.costs import measurement_named
from cipherwatt.cli import main
from cipherwatt.validation import published
from cipherwatt.validation.benchmark import sources
from cipherwatt.validation.judging import judge
from cipherwatt.validation.methods import line

KEPT = ROOT / "results/validation"
# 2 mA for 1 s at 3 V is 6 mJ.
LAMP = {
    "device": {"board": "nrf52840", "sleep_current": "0 A"},
    "battery": IDEAL,
    "loads": {"lamp": {"every": "1 min", "duration": "1 s", "current": "2 mA"}},
}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The command as after `pip install` alone: its process, its JSON and its files.

    It leaves out the group `devices`, which test_validate_devices.py runs.
    """
    folder = tmp_path_factory.mktemp("bare")
    options = ("--json", "--out", folder / "out")
    done = cli("validate", *published.group_names(), *options, CIPHERWATT_HOME=folder / "home")
    return done, json.loads(done.stdout), folder / "out"


@pytest.fixture(scope="module")
def kept():
    return json.loads((KEPT / "validation.json").read_text(encoding="utf-8"))


@pytest.fixture
def own_group(tmp_path, monkeypatch):
    """Puts one group, about the lamp, in place of the shipped ones."""
    monkeypatch.setattr(published, "FOLDER", tmp_path)
    monkeypatch.setattr(sources, "FOLDER", tmp_path / "no devices")
    (tmp_path / "lamp.json").write_text(json.dumps(LAMP))
    shared = {"kind": "predicted", "source": "Ohm", "unit": "mJ", "tolerance": "10 %", "by": "run"}
    shared |= {"with": {"scenario": "./lamp.json"}, "read": ["operations.lamp.energy_j"]}

    def write(**cases):
        group = {"title": "A lamp", "method": "Run.", "tolerance_reason": "Round."}
        (tmp_path / "own.yaml").write_text(json.dumps({**group, "shared": shared, "cases": cases}))

    return write


def by_name(validation):
    return {case["name"]: case for case in validation["cases"]}


def errors_of(validation, group):
    return [abs(case["error"]) for case in validation["cases"] if case["group"] == group]


def test_no_shipped_case_fails_and_four_papers_are_among_their_sources(bare):
    done, validation, _ = bare
    assert [case for case in validation["cases"] if case["status"] == "failed"] == []
    assert (done.returncode, validation["passed"]) == (0, True)
    run = [case for case in validation["cases"] if case["status"] != "not_run"]
    assert sum(case["kind"] != "fitted" for case in run) >= 50
    for authors in ("Kietzmann", "McGinthy", "Zimmerli", "Sönnerup"):
        assert any(authors in case["source"] for case in run), authors
    for case in run:
        assert case["error"] == pytest.approx(case["predicted"] / case["published"] - 1, abs=1e-6)
        assert case["passed"] == (abs(case["error"]) <= case["tolerance"])
        assert case["passed"] == (case["explanation"] is None)


def test_the_handshakes_are_within_5_percent_and_the_256_bytes_within_1_5(bare):
    handshakes, sizes = (errors_of(bare[1], group) for group in ("handshakes", "reseed-sizes"))
    assert len(handshakes) == 20
    assert statistics.fmean(handshakes) < 0.05
    assert max(sizes) < 0.015
    # By hand, from Tab. 1's 63.2 and 97.3 uJ.
    between = 63.2e-6 + (256 - 32) / (1024 - 32) * (97.3e-6 - 63.2e-6)
    assert by_name(bare[1])["reseed-sizes/mbed-tls/energy"]["predicted"] == pytest.approx(between)


def test_a_held_out_figure_has_no_part_in_its_prediction(monkeypatch):
    case = published.read_group("handshakes").cases["handshakes/psk"]
    before, figure_of = line.predict(case, "duration"), line.figure_of

    def with_double_energy_of(operation):
        row = measurement_named(f"nikbakht-bideh/esp32/handshake/{operation}")

        def changed(each, name):
            return figure_of(each, name) * (2 if each is row and name == "energy" else 1)

        monkeypatch.setattr(line, "figure_of", changed)
        return line.predict(case, "duration")

    assert with_double_energy_of("psk") == before
    assert with_double_energy_of("dhe-psk/2048") != before


def test_a_case_without_its_engine_is_named_and_never_passed(bare):
    done, validation, _ = bare
    mqtt = by_name(validation)["coap-mqtt/burst/mqtt/time"]
    assert (mqtt["status"], mqtt["passed"], mqtt["predicted"]) == ("not_run", False, None)
    assert "ns-3" in mqtt["explanation"]
    assert validation["engines"] == {"analytic": None, "table": None}
    assert validation["missing_engines"] == ["ns3", "renode"]
    assert validation["summary"].endswith(f"{validation['counts']['not_run']} not run")
    assert "cipherwatt setup ns3" in done.stderr


def test_a_missing_engine_is_an_error_if_required_or_if_no_case_is_left(
    own_group, monkeypatch, tmp_path
):
    monkeypatch.setenv("CIPHERWATT_HOME", str(tmp_path / "home"))
    own_group(a={"published": 6}, b={"published": 6, "needs": ["renode"]})
    assert CliRunner().invoke(main, ["validate"]).exit_code == 0
    assert CliRunner().invoke(main, ["validate", "--require-engines"]).exit_code == 3
    own_group(b={"published": 6, "needs": ["renode"]})
    with pytest.raises(cipherwatt.EngineError, match="Renode is not set up"):
        cipherwatt.validate()


def test_a_case_that_needs_ns3_runs_on_it(kept):
    """One, because those with 500 messages or 870 KiB take a minute."""
    group, name = published.read_group("coap-mqtt"), "coap-mqtt/message/mqtt"
    validation = judge([replace(group, cases={name: group.cases[name]})], PUBLIC_FUNCTIONS)
    [case] = validation.cases
    assert (validation.engines, validation.missing_engines) == ({"ns3": "3.44"}, [])
    assert (case.status, case.engines) == ("passed", ["ns3"])
    assert case.predicted == pytest.approx(by_name(kept)[name]["predicted"], rel=0.01)


@pytest.mark.parametrize(
    ("figure", "explained", "status", "exit_status"),
    [
        (5.5, None, "passed", 0),
        (5.5, "+50 %", "passed", 0),
        (4, None, "failed", 1),
        (4, "+50 %", "known_miss", 0),
        (4, "+45 %", "known_miss", 0),
        (4, "+90 %", "known_miss", 0),
        (4, "+40 %", "failed", 1),
        (4, "-60 %", "failed", 1),
        (12, "-48 %", "known_miss", 0),
        (12, "-45 %", "failed", 1),
        (12, "+60 %", "failed", 1),
    ],
)
def test_only_a_new_or_a_grown_miss_fails(own_group, figure, explained, status, exit_status):
    miss = {"miss": {"error": explained, "why": "A dim bulb."}} if explained else {}
    own_group(lamp={"published": figure, **miss})
    done = CliRunner().invoke(main, ["validate", "--json"])
    validation = json.loads(done.stdout)
    [case] = validation["cases"]
    assert (case["published"], case["predicted"]) == pytest.approx((figure / 1000, 0.006))
    assert (case["status"], case["passed"]) == (status, status == "passed")
    assert (case["explanation"] == "A dim bulb.") == (status == "known_miss")
    assert (done.exit_code, validation["passed"]) == (exit_status, not exit_status)


def test_a_failure_is_shown_and_saved_and_a_ratio_divides_two_runs(own_group, tmp_path):
    dim = {"set": {"loads.lamp.current": "0.5 mA"}}
    own_group(bright={"published": 4}, ratio={"published": 4, "unit": None, "over": dim})
    done = CliRunner().invoke(main, ["validate", "OWN", "own", "--out", f"{tmp_path}/out"])
    assert re.search(r"bright +predicted +4 mJ +6 mJ +\+50.0 % +10 % +FAILED", done.stdout)
    assert re.search(r"ratio +predicted +4 +4 +\+0.0 % +10 % +passed", done.stdout)
    assert done.stdout.endswith("0 known misses, 1 failed\nFAILED: own/bright\n")
    page = (tmp_path / "out/validation.md").read_text(encoding="utf-8")
    assert "| FAILED |" in page
    assert re.findall(r"\((\w+\.svg)\)", page) == ["errors.svg"]


def test_the_kinds_are_counted_apart(own_group, tmp_path):
    miss = {"published": 4, "miss": {"error": "+50 %", "why": "A dim bulb."}}
    held_out = {"published": 6, "kind": "held_out"}
    own_group(a={"published": 6}, b=miss, c=miss, d=held_out, e=held_out)
    validation = cipherwatt.validate(out=tmp_path / "out")
    assert validation.summary.startswith("Within tolerance: 1 of 3 predicted, 2 of 2 held out. 5 ")
    saved = json.loads((tmp_path / "out/validation.json").read_text(encoding="utf-8"))
    none = {"passed": 0, "known_miss": 0, "failed": 0, "not_run": 0}
    assert saved["kinds"] == saved["groups"]["own"]["kinds"]
    assert saved["kinds"] == {
        "predicted": none | {"passed": 1, "known_miss": 2},
        "held_out": none | {"passed": 2},
        "fitted": none,
    }
    assert (saved["version"], saved["counts"]) == (1, none | {"passed": 3, "known_miss": 2})
    page = (tmp_path / "out/validation.md").read_text(encoding="utf-8")
    assert "| `predicted` | 1 | 2 | 0 | 0 |" in page


def test_a_predicted_case_takes_no_measurement_from_its_own_source():
    groups = map(published.read_group, published.group_names())
    cases = {name: case for group in groups for name, case in group.cases.items()}
    predicted = {name: case for name, case in cases.items() if case.kind == "predicted"}
    assert predicted
    for name, case in predicted.items():
        # These methods are handed a time, a log or other rows of the source.
        assert case.by not in ("computing", "cycle_energy", "line", "cooja"), name
        assert not case.against, name
        [author] = re.findall(
            "Sönnerup|Kietzmann|McGinthy|Zimmerli|Tektronix|geonnave", case.citation
        )
        # A time does not depend on a board's currents.
        if case.by in ("run", "discharge") or case.quantity == "energy":
            for model in re.findall(r"'(?:board|model|accelerator)': '(\w+)'", str(case.arguments)):
                for path in ROOT.glob(f"models/*/{model}.yaml"):
                    assert author not in path.read_text(encoding="utf-8"), name


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({}, "Give `row`, or `published` and `source`"),
        ({"published": 6, "unit": "furlong"}, "unknown unit 'furlong'"),
        ({"row": "mcginthy/msp432/hkdf/256", "unit": "us", "source": None}, "has no duration"),
        ({"published": 6, "kind": "proven"}, "unknown name 'proven'"),
    ],
)
def test_a_fault_in_a_group_is_named(own_group, case, expected):
    own_group(lamp=case)
    with pytest.raises(cipherwatt.InputError, match=expected) as raised:
        cipherwatt.validate()
    assert "own.yaml:1" in raised.value.message


def test_bad_arguments_are_refused_with_their_fix(tmp_path):
    with pytest.raises(cipherwatt.InputError, match="Did you mean 'handshakes'"):
        cipherwatt.validate("handshake")
    (tmp_path / "file").write_text("mine")
    with pytest.raises(cipherwatt.InputError, match="--out: cannot write"):
        cipherwatt.validate("handshakes", out=tmp_path / "file")
    assert (tmp_path / "file").read_text() == "mine"


def test_out_holds_the_json_and_a_page_with_every_case_and_miss(bare):
    done, validation, out = bare
    assert (out / "validation.json").read_text(encoding="utf-8") == done.stdout
    page = (out / "validation.md").read_text(encoding="utf-8")
    for case in validation["cases"]:
        assert f"| {case['name'].partition('/')[2]} | {case['kind']} |" in page
        assert case["source"] in page
        assert (case["explanation"] or "") in page
    for plot in ("errors.svg", "agreement.svg"):
        assert f"({plot})" in page
        assert "known miss" in "".join(ElementTree.parse(out / plot).getroot().itertext())


def test_the_kept_results_are_todays(bare, kept):
    """If not: cipherwatt validate --require-engines --out results/validation"""
    live, before = by_name(bare[1]), by_name(kept)
    assert list(live) == [name for name, case in before.items() if case["group"] != "devices"]
    assert (kept["counts"]["failed"], kept["counts"]["not_run"]) == (0, 0)
    for name, case in live.items():
        if case["status"] != "not_run":
            # The kept ones are from ns-3, and these from the analytic engine.
            assert case["predicted"] == pytest.approx(before[name]["predicted"], rel=0.03), name
            for key in ("published", "kind", "tolerance"):
                assert case[key] == before[name][key], name
            # At the edge of its tolerance, a case may need its explanation on one engine only.
            if abs(abs(case["error"]) - case["tolerance"]) > 0.01:
                assert case["explanation"] == before[name]["explanation"], name


def test_no_explanation_outlives_its_miss(kept):
    groups = map(published.read_group, published.group_names())
    explained = [name for group in groups for name, case in group.cases.items() if case.miss]
    missed = (case for case in kept["cases"] if not case["passed"])
    assert explained == [case["name"] for case in missed if case["group"] != "devices"]


def test_the_docs_sum_up_the_kept_results(kept):
    page = (ROOT / "docs/explanation/accuracy.md").read_text(encoding="utf-8")
    assert kept["summary"] in page
    means = dict(re.findall(r"(?m)^\| `([\w-]+)` \|[^|]+\| ([\d.]+) % \|", page))
    assert means == {name: f"{100 * it['mean_error']:.1f}" for name, it in kept["groups"].items()}
    our_own_runs = ("cooja-dtls", "cosim", "cosim-loss")
    cases = [case for case in kept["cases"] if case["group"] not in our_own_runs]
    page = " ".join(page.split())
    assert f" {len(cases)} published figures" in page
    passed = [case["passed"] for case in cases if case["kind"] == "held_out"]
    assert f"{sum(passed)} of {len(passed)} held out are" in page


@pytest.mark.parametrize("name", ["README.md", "docs/explanation/accuracy.md"])
def test_the_docs_give_the_kept_scores_of_whole_devices(kept, name):
    page = " ".join((ROOT / name).read_text(encoding="utf-8").split())
    for row, key in (("Devices and cells", "score"), ("Devices alone", "devices_score")):
        score = kept["devices"][key]
        error, covered = 100 * score["median_error"], 100 * score["covered_share"]
        cells = f"{error:.1f} % | {covered:.0f} % | A factor of {score['median_ratio']:.2f}"
        assert f"| {row} | {cells} |" in page
    score = kept["devices"]["score"]
    assert f" {score['rows']} " in page and f" {score['sources']} sources" in page
    outside = [case for case in kept["cases"] if case["scored"] and not case["covered"]]
    assert f"All {len(outside)} measurements outside their interval are worse" in page
