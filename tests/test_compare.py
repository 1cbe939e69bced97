"""`compare` and `sensitivity`, against devices whose lives have a closed form."""

import json
import re
import sys

import numpy as np
import pytest
from support import BARE, DAY, HOUR, IDEAL, LOCAL, NO_ENGINES, SOIL, soil

import cipherwatt

CHARGE_C = 0.1 * HOUR
AS_SOIL = {**NO_ENGINES, **LOCAL, **BARE, "security.connection_id": None}
"""The settings with which `soil` runs."""


def sleeper(microamperes=2, capacity_spread="10 %", sleep_spread="0 %", **more):
    return {
        "device": {
            "board": "nrf52840",
            **({"cpu_wake_time": "0 s"} if more.keys() & {"loads", "rng"} else {}),
            "sleep_current": {"value": f"{microamperes} uA", "spread": sleep_spread},
        },
        "battery": {
            "model": "ideal",
            "voltage": "3 V",
            "capacity": {"value": "100 mAh", "spread": capacity_spread},
        },
        **more,
    }


def test_a_shared_uncertainty_cancels_in_the_difference():
    """The lives overlap widely, and yet one is longer in every pair."""
    comparison = cipherwatt.compare(sleeper(2.1, name="a"), sleeper(2, name="b"))
    gap, expected_s = comparison.entries[1].difference_s, CHARGE_C * (1 / 2e-6 - 1 / 2.1e-6)
    expected = expected_s * np.array([1 - 0.1645, 1, 1 + 0.1645])
    assert [gap.p05, gap.median, gap.p95] == pytest.approx(expected, rel=0.002)
    assert (gap.longer_fraction, comparison.warnings) == (1, [])
    assert comparison.summary == "b outlasts a by 99 d (83 d to 115 d)"
    assert list(comparison.to_pandas()["difference_s.median"])[1] == gap.median


def test_the_errors_of_two_different_figures_do_not_cancel():
    both = [sleeper(each, "0 %", "5 %") for each in (2, 2.01)]
    comparison = cipherwatt.compare(*both)
    gap, deviation_s = comparison.entries[1].difference_s, 0.05 * 2**0.5 * CHARGE_C / 2e-6
    assert gap.p95 - gap.p05 == pytest.approx(2 * 1.645 * deviation_s, rel=0.08)
    assert comparison.summary.endswith("within the uncertainty")


def test_the_price_of_a_policy_is_the_life_that_its_removal_gives_back():
    """On an ideal cell. Brown-outs part the median of the gaps from the gap of the medians."""
    cell = {"battery": {**IDEAL, "capacity": "230 mAh"}, "model_error": False}
    [entry] = cipherwatt.compare(SOIL, set=AS_SOIL | cell).entries
    removals = {
        "reseeding": {"rng.reseed": None},
        "renewing sessions": {"security.handshake.every": "never"},
        "secure channel": {"security": None},
        "updates": {"ota": None},
        "all security": {"rng": None, "security": None, "ota": None},
    }
    assert [each.policy for each in entry.price_of_security] == list(removals)
    for price, removal in zip(entry.price_of_security, removals.values(), strict=True):
        lost, bare = price.life_lost_s, soil(cell, removal)
        gained_s = bare.lifetime_s.median - entry.result.lifetime_s.median
        # Neighbouring replications near the median lie most of a day apart.
        assert lost.median == pytest.approx(gained_s, rel=0.05, abs=2 * DAY)
        assert lost.p05 > 0
        assert 0 < lost.p95 - lost.p05 < 0.2 * (bare.lifetime_s.p95 - bare.lifetime_s.p05)


def test_a_price_that_comes_in_steps_is_given_on_average():
    valve = {"loads.valve": {"every": "30 d", "duration": "1 s", "current": "25 mA"}}
    comparison = cipherwatt.compare(SOIL, set={**AS_SOIL, **valve, "rng.reseed.every": "1 h"})
    [entry] = comparison.entries
    price, result = entry.price_of_security[0], entry.result
    expected_s = result.lifetime_s.median * price.mean_current_a / result.mean_current_a
    assert price.life_lost_s.median < DAY
    assert price.life_lost_s.mean == pytest.approx(expected_s, rel=0.2)
    assert "average over many is given for: price of reseeding" in " ".join(comparison.warnings)


@pytest.mark.parametrize("order", [1, -1])
def test_lives_that_end_in_steps_differ_by_their_average(order):
    """A yearly pulse ends both lives, so their medians are equal. Over many cells, the steps
    even out to the share of the current that is saved."""
    pulse = {"valve": {"every": "1 y", "duration": "1 s", "current": "25 mA"}}
    both = [
        sleeper(microamperes, name=name, battery={"model": "cr2032"}, loads=pulse)
        for name, microamperes in (("a", 3.06), ("b", 3))
    ]
    comparison = cipherwatt.compare(*both[::order])
    a, b = (each.result for each in comparison.entries[::order])
    assert a.lifetime_s.median == pytest.approx(b.lifetime_s.median)
    words = re.fullmatch(r"b outlasts a by (\d+) d on average", comparison.summary)
    expected_s = a.lifetime_s.median * 0.06e-6 / a.mean_current_a
    assert int(words[1]) * DAY == pytest.approx(expected_s, rel=0.25)
    assert f"{words[1]} d on average" in comparison._repr_html_().partition("<table")[2]


def test_the_horizon_is_not_taken_for_a_small_difference():
    comparison = cipherwatt.compare(sleeper(2, horizon="1 y"), sleeper(1, horizon="1 y"))
    assert comparison.summary.startswith("The horizon hides the difference")
    one_cut = cipherwatt.compare(sleeper(1, "0 %", name="a", horizon="8 y"), sleeper(2, "0 %"))
    assert one_cut.summary == f"a outlasts scenario by {8 * 365.25 - 50_000 / 24:.0f} d or more"


def test_a_price_below_zero_is_explained():
    behind_nat = {"link.nat_timeout": "2 min", "security.handshake.every": "10 min", "ota": None}
    found = cipherwatt.compare(SOIL, set={**AS_SOIL, **behind_nat, "rng": None})
    [warning] = (each for each in found.warnings if "below zero" in each)
    assert "without renewing sessions" in warning


def test_a_sweep_is_not_a_result(tmp_path):
    (tmp_path / "sweep.json").write_text("{}")
    with pytest.raises(cipherwatt.InputError, match="holds a sweep"):
        cipherwatt.compare(tmp_path)


def test_unlike_bases_warn():
    measured = sleeper()
    measured["device"]["sleep_current"]["basis"] = "measured"
    [warning] = cipherwatt.compare(sleeper(), measured).warnings
    assert "unlike bases" in warning
    assert "device.sleep_current: measured against user" in warning
    on_ns3 = soil({"link.engine": "ns3", "security": None, "ota": None, "rng": None})
    analytic = soil({"security": None, "ota": None, "rng": None})
    comparison = cipherwatt.compare(analytic, on_ns3)
    assert "the link: ns-3 against analytic" in comparison.warnings[0]
    # Their samples of the link differ, and that is all that the interval has to carry.
    assert comparison.entries[1].difference_s.p05 is not None


def test_a_saved_result_keeps_its_numbers_when_its_files_have_changed(tmp_path):
    cell = tmp_path / "cell.yaml"
    cell.write_text("capacity: {value: 100 mAh, spread: 10 %}\nvoltage: 3 V\n")
    before, after = (sleeper(each) | {"battery": {"model": str(cell)}} for each in (2.1, 2))
    fresh = cipherwatt.compare(before, after).entries[1].difference_s
    saved = cipherwatt.run(before, out=tmp_path / "before")
    (tmp_path / "after.json").write_text(cipherwatt.run(after).to_json())
    items = (tmp_path / "before", tmp_path / "after.json")
    assert vars(cipherwatt.compare(*items).entries[1].difference_s) == pytest.approx(vars(fresh))

    now = cipherwatt.load(after)
    cell.write_text("capacity: 1 mAh\nvoltage: 3 V\n")
    changed = cipherwatt.compare(items[0], now)
    assert changed.entries[0].result == saved
    assert vars(changed.entries[1].difference_s) == pytest.approx(vars(fresh))
    assert "does not give its saved numbers" in changed.warnings[0]
    unpaired = cipherwatt.compare(*items).entries[1].difference_s
    assert (unpaired.median, unpaired.p05) == (pytest.approx(fresh.median), None)


@pytest.mark.parametrize("name", ["result.json", "compare.csv"])
def test_a_comparison_leaves_the_folder_of_another_command_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(cipherwatt.InputError, match="another command"):
        cipherwatt.compare(sleeper(), out=tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_sobol_indices_match_those_of_a_quotient():
    """The life is capacity over current, so their shares are about as their squared spreads."""
    load = {"every": "1 d", "duration": "1 ms", "current": {"value": "1 mA", "spread": "50 %"}}
    found = cipherwatt.sensitivity(sleeper(2, "2 %", "4 %", loads={"rare": load}))
    shares = {"device.sleep_current": 0.8, "battery.capacity": 0.2, "loads.rare.current": 0.0}
    assert [each.figure for each in found.inputs[:3]] == list(shares)
    for each in found.inputs:
        share = shares.get(each.figure, 0.0)
        assert each.total == pytest.approx(share, abs=each.total_margin + 1e-6)
        assert each.first_order == pytest.approx(share, abs=each.first_order_margin + 1e-6)
        assert each.total_margin < 0.08
    life_s = CHARGE_C / 2e-6
    changes_s = [each.life_change_s for each in found.inputs[:2]]
    assert changes_s == pytest.approx([(1 / 1.04 - 1) * life_s, 0.02 * life_s], rel=0.01)
    assert found.summary.startswith("Measure device.sleep_current next")
    assert json.loads(found.to_json())["inputs"][0]["total"] == found.to_pandas()["total"][0]


def test_the_change_in_life_holds_for_a_wide_spread():
    [current] = cipherwatt.sensitivity(sleeper(2, "0 %", "30 %", horizon="100 y")).inputs
    assert current.life_change_s == pytest.approx((1 / 1.3 - 1) * CHARGE_C / 2e-6, rel=0.01)


def test_sensitivity_says_why_it_has_nothing_to_rank(monkeypatch):
    assert "No figure with a spread" in cipherwatt.sensitivity(sleeper(2, "0 %")).summary
    assert "Raise `horizon`" in cipherwatt.sensitivity(sleeper(horizon="1 y")).summary
    surge = {"surge": {"every": "1 h", "duration": "1 s", "current": "500 mA"}}
    dead = sleeper(battery={"model": "cr2032"}, loads=surge)
    assert "what ends it" in cipherwatt.sensitivity(dead).summary
    assert "understates" in cipherwatt.sensitivity(sleeper(horizon="5.5 y")).summary
    monkeypatch.setitem(sys.modules, "SALib.analyze.sobol", None)
    with pytest.raises(cipherwatt.EngineError, match="`sensitivity` extra"):
        cipherwatt.sensitivity(sleeper())
