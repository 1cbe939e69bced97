"""`optimize`, against brute force through `run`."""

import csv
import itertools
import json
import math
import random

import pytest
from support import BARE, DAY, HOUR, NO_ENGINES, SOIL, YEAR, cli
from sweeps import BLINKER

import cipherwatt
from cipherwatt.reports.study_tables import front_table
from cipherwatt.scenario.settings import Settings
from cipherwatt.studies.optimizing.scoring import Score
from cipherwatt.studies.optimizing.search import front_of, search
from cipherwatt.studies.optimizing.standards import outside_standard

SPACE = {
    "rng.reseed.every": ["1 min", "4 h", "never"],
    "security.connection_id": [False, True],
    "security.handshake.every": ["1 h", "7 d"],
    "protocol.ack_timeout": ["1 s", "2 s"],
}
FIXED = {**NO_ENGINES, **BARE, "model_error": False, "ota": None}
FIXED |= {"link.loss.layer": "ip", "link.nat_timeout": "2 min"}
BUDGETS = {"exposure_s.rng_state": {"max": "4 h"}, "lifetime_s.p05": {"min": "1 y"}}


def unbeaten(costs):
    def beats(one, other):
        return one != other and all(a <= b for a, b in zip(one, other, strict=True))

    rivals = sorted(costs.values())
    return {key for key, own in costs.items() if not any(beats(each, own) for each in rivals)}


def optimized(out, budgets=BUDGETS, **options):
    settings = {**FIXED, "budgets": budgets}
    return cipherwatt.optimize(SOIL, vary=SPACE, set=settings, out=out, jobs=1, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("optimize")


@pytest.fixture(scope="module")
def found(folder):
    return optimized(folder)


def test_it_finds_the_front_and_the_best_that_brute_force_finds(found, folder):
    costs = {}
    for values in itertools.product(*SPACE.values()):
        result = cipherwatt.run(
            SOIL, set=FIXED | dict(zip(SPACE, values, strict=True)), advice=False
        )
        windows = [math.inf if each is None else each for each in vars(result.exposure_s).values()]
        costs[tuple(map(str, values))] = (-result.lifetime_s.p05, *windows)

    def key(policy):
        return tuple(policy.set[name] for name in SPACE)

    assert set(map(key, found.front)) == unbeaten(costs)
    assert 3 < len(found.front) <= len(costs) / 2
    feasible = [k for k, cost in costs.items() if cost[1] <= 4 * HOUR and -cost[0] >= YEAR]
    assert (key(found.best), found.feasible) == (min(feasible, key=costs.get), len(feasible))
    assert found.tightest["rng_state"].exposure_s.rng_state == min(costs[k][1] for k in feasible)
    with open(folder / "optimize.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["on_front"] == "true" for row in rows] == [k in unbeaten(costs) for k in costs]
    again = cipherwatt.run(SOIL, set=FIXED | found.best.set)
    saved = json.loads((folder / "result.json").read_text())
    assert vars(again.lifetime_s) == vars(found.best.lifetime_s) == saved["lifetime_s"]


def test_it_answers_in_words_and_flags_what_is_outside_a_standard(found):
    years = f"{found.best.lifetime_s.p05 / YEAR:.3g} years at the 5th percentile"
    policy = "reseed every 4 h, Connection ID, handshake weekly, protocol.ack_timeout"
    assert found.summary == f"{policy} 1 s: {years}"
    assert "RFC 7252" in found.best.outside_standard[0]
    assert found.best_within_standards.words == f"{policy} 2 s"
    assert list(found.to_pandas()["exposure_s.session_key"].unique()[:2]) == [7 * DAY, HOUR]


def test_other_budgets_reuse_the_points_and_say_when_nothing_meets_them(
    found, folder, no_page, monkeypatch
):
    monkeypatch.setattr("cipherwatt.studies.points.predict", None)
    none = optimized(folder, BUDGETS | {"lifetime_s.p05": {"min": "20 y"}})
    assert (none.best, none.feasible, none.failed) == (None, 0, 0)
    assert none.summary.startswith("None of the 24 points meets the budgets. The nearest is reseed")
    assert none.nearest.set == found.best.set
    assert "lifetime_s.p05 has a min of 20 y" in none.nearest.broken_budgets[0]
    with pytest.raises(cipherwatt.InputError, match=r"nearest path is 'lifetime_s\.median'"):
        optimized(folder, {"lifetime_s.medain": {"min": "1 y"}})


def test_a_search_of_part_of_the_space_says_so(found, folder, no_page):
    part = optimized(folder, points=16)
    assert (part.points, part.space, part.best) == (16, 24, found.best)
    assert any("tried 16 of 24" in each for each in part.warnings)


def test_a_locked_optimisation_gives_the_same_answer(found, folder, tmp_path, no_page):
    locked = optimized(tmp_path, points=4, locked=folder / "manifest.json")
    assert locked.best == optimized(folder, points=4).best
    assert json.loads((tmp_path / "result.json").read_text())["lifetime_s"]["p05"] > YEAR


def test_a_locked_search_asks_for_its_number_of_points(tmp_path, no_page):
    options = {"vary": {"loads.led.every": ["1 s", "2 s", "3 s", "4 s"]}, "jobs": 1}
    cipherwatt.optimize(BLINKER, points=2, out=tmp_path / "a", **options)
    with pytest.raises(cipherwatt.InputError) as refusal:
        cipherwatt.optimize(
            BLINKER, out=tmp_path / "b", locked=tmp_path / "a/manifest.json", **options
        )
    assert "--points 2" in refusal.value.fix


def test_a_policy_that_saves_energy_by_losing_messages_is_marked(tmp_path, no_page):
    def best(budgets):
        settings = {**FIXED, "link.nat_timeout": None, "security": None, "budgets": budgets}
        vary = {"protocol.confirmable": [True, False]}
        return cipherwatt.optimize(SOIL, vary=vary, set=settings, out=tmp_path, jobs=1)

    careless = best({})
    assert careless.best.failing == {"reading": pytest.approx(0.1, rel=0.01)}
    assert careless.summary.endswith("but reading fails 10 % of the time")
    assert front_table(careless, 9).rows[0][-1] == "loses messages"
    careful = best({"operations.reading.failure_rate": {"max": "1 %"}})
    assert careful.best.words == "protocol.confirmable true"
    assert "but" not in careful.summary


def test_what_the_horizon_hides_is_not_said_to_miss_the_budgets(tmp_path, no_page):
    def summary(**more):
        scenario = BLINKER | {
            "horizon": "2 y",
            "budgets": {"lifetime_s.p05": {"min": "3 y"}, **more},
        }
        vary = {"loads.led.every": ["0.1 s", "10 s", "20 s"]}
        return cipherwatt.optimize(scenario, vary=vary, out=tmp_path, jobs=1).summary

    assert summary().startswith("The horizon hides whether 2 points would meet the budgets")
    assert summary(mean_current_a={"max": "1 uA"}).startswith("None of the 3 points meets")
    with pytest.raises(cipherwatt.InputError, match=r"nearest path is 'lifetime_s\.p05'"):
        summary(**{"lifetime_s.p5": {"min": "1 y"}})


def test_the_command_exits_with_1_if_nothing_meets_the_budgets(tmp_path):
    sweep = {"loads.led.every": ["1 s", "10 s", "5 ms"]}
    scenario = BLINKER | {"sweep": sweep, "budgets": {"mean_current_a": {"max": "1 uA"}}}
    (tmp_path / "s.yaml").write_text(json.dumps(scenario))
    done = cli("optimize", "s.yaml", "--out", "o", "--jobs", 1, cwd=tmp_path, COLUMNS=200)
    assert done.returncode == 1, done.stderr
    assert (
        "None of the 2 points that ran meets the budgets. The nearest is loads.led.every 10 s"
        in done.stdout
    )
    assert "1 point failed" in done.stderr
    with pytest.raises(cipherwatt.InputError, match="different study"):
        cipherwatt.sweep(tmp_path / "s.yaml", out=tmp_path / "o", jobs=1)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_whole_front_in_a_third_of_a_space(seed):
    """Two periods trade life for exposure. Three more settings only cost, each by the others."""
    shape, generator = (6, 5, 4, 3, 5), random.Random(seed)
    prices = [[generator.random() for _ in range(length)] for length in shape]
    scores = {}
    for number, (a, b, c, d, e) in enumerate(itertools.product(*map(range, shape))):
        drain = (1 + prices[2][c]) / 2**a + (1 + prices[3][d]) * (1 + prices[4][e]) / 3**b
        score = Score((drain + prices[2][c], a, b), max(0, a - 3), 0.0, True)
        scores[number] = None if (c, d) == (0, 0) else score
    tried = search(shape, len(scores) // 3, seed, lambda batch: {n: scores[n] for n in batch})
    assert len(tried) == len(scores) // 3
    assert set(front_of(tried)) == unbeaten({n: each.costs for n, each in scores.items() if each})


def resuming(protocol, **handshake):
    return {"type": protocol, "resumption": "true", "handshake": handshake}


@pytest.mark.parametrize(
    ("security", "cited"),
    [
        ({"type": "dtls1.2"}, None),
        ({"type": "dtls1.2", "handshake": {"timeout": "0.5 s"}}, "RFC 6347"),
        (resuming("dtls1.2"), None),
        (resuming("dtls1.2", full_every="25 h"), "RFC 5246"),
        (resuming("dtls1.3", every="7 d", full_every="never"), None),
        (resuming("dtls1.3", every="8 d", full_every="never"), "RFC 8446"),
    ],
)
def test_the_limits_of_the_standards(security, cited):
    sender = {"security": security, "traffic": {"a": {"every": "1 h", "payload": "1 B"}}}
    flags = outside_standard(
        Settings.model_validate(BLINKER | sender), {"warnings": [], "warning_codes": []}
    )
    assert [cited in each for each in flags] == [True] * bool(cited)


def test_a_research_design_is_flagged_and_a_few_seconds_make_no_tighter_patch(tmp_path):
    vary = {"security.rekey.method": ["hkdf", "pkdf-lfsr63"]}
    settings = {**NO_ENGINES, "security.rekey.every": "1 h"}
    found = cipherwatt.optimize(SOIL, vary=vary, set=settings, out=tmp_path, jobs=1)
    assert found.best.set == {"security.rekey.method": "pkdf-lfsr63"}
    assert "research design" in found.best.outside_standard[0]
    assert found.best_within_standards.set == {"security.rekey.method": "hkdf"}
    assert (found.tightest, len(found.front)) == ({}, 1)
