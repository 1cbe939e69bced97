"""`capture --battery`: periods, the life, and the scenario that it writes."""

import json

import numpy as np
import pytest
from devices_on_a_meter import STEP_S, Device, Timer, random_device, saved
from support import cli

import cipherwatt
from cipherwatt.captures.pattern import Pattern
from cipherwatt.captures.periods import Window

IDEAL = {"battery": "ideal", "capacity": "200 mAh"}
ADVERT = Timer(1.0, ((0, 0.004, 0.006),))
SENSING = Timer(2.0, ((0, 0.04, 5e-4),))
REPORT = Timer(10.0, ((0, 0.02, 0.01), (0.3, 0.01, 0.005)))
BEACON = Device(3e-6, (ADVERT, SENSING))


def samples(device, seconds, seed=1):
    return device.currents_a(seconds, np.random.default_rng(seed))


def life(folder, currents_a, **options):
    return cipherwatt.capture(**(saved(folder, currents_a) | IDEAL | options))


def periods(capture):
    return sorted(event.period_s for event in capture.events.values())


def with_pulse(currents_a, start_s, duration_s, current_a):
    changed = currents_a.copy()
    changed[round(start_s / STEP_S) : round((start_s + duration_s) / STEP_S)] += current_a
    return changed


def test_a_beacon_lives_as_its_mean_current_says_and_so_does_its_scenario(tmp_path):
    """3 uA, 24 uC a second and 20 uC every other second are 37 uA."""
    written = tmp_path / "mine.yaml"
    capture = life(tmp_path, samples(BEACON, 5.6), write_scenario=written)
    assert periods(capture) == pytest.approx([1, 2], rel=1e-3)
    assert capture.lifetime_s.median == pytest.approx(0.2 * 3600 / 37e-6, rel=2e-3)
    assert capture.mean_current_a != pytest.approx(capture.charge_c / capture.duration_s, rel=0.02)
    result = cipherwatt.run(written)
    assert (result.lifetime_s, result.warnings) == (capture.lifetime_s, [])


@pytest.mark.parametrize(
    ("seeds", "least"),
    [(range(40), 37), pytest.param(range(1000, 1500), 489, marks=pytest.mark.long)],
)
def test_seeded_devices_are_found_or_the_output_says_why_not(tmp_path, seeds, least):
    found = 0
    for seed in seeds:
        random = np.random.default_rng(seed)
        device = random_device(random)
        wanted_s = sorted(timer.period_s for timer in device.timers)
        capture = life(tmp_path, device.currents_a(wanted_s[-1] * random.uniform(3.2, 8), random))
        is_near = capture.mean_current_a == pytest.approx(device.mean_current_a, rel=0.03)
        assert is_near or any("too short" in each for each in capture.warnings), seed
        periods_s = sorted(event.period_s or np.inf for event in capture.events.values())
        is_right = periods_s == pytest.approx(wanted_s, rel=0.02)
        assert is_right or capture.warnings, seed
        found += is_right and is_near
    assert found >= least


def test_a_report_that_pauses_for_its_reply_is_one_event_around_the_adverts(tmp_path):
    capture = life(tmp_path, samples(Device(3e-6, (Timer(0.2, ADVERT.bursts), REPORT)), 45))
    report = max(capture.events.values(), key=lambda event: event.period_s)
    assert periods(capture) == pytest.approx([0.2, 10], rel=1e-3)
    assert report.charge_above_floor_c == pytest.approx(250e-6, rel=0.03)


def test_fast_polls_that_look_like_the_others_belong_to_their_report(tmp_path):
    poll = (0.003, 0.005)
    report = Timer(7.3, ((0, 0.02, 0.01), (0.15, *poll)))
    capture = life(tmp_path, samples(Device(3e-6, (Timer(1.0, ((0, *poll),)), report)), 40, 2))
    assert periods(capture) == pytest.approx([1, 7.3], rel=1e-3)


def test_an_event_that_always_falls_with_another_leaves_that_one_its_period(tmp_path):
    currents_a = np.full(round(33.5 / STEP_S), 3e-6)
    for second in range(33):
        currents_a = with_pulse(currents_a, second + 0.5, 0.1 if second % 10 == 2 else 0.004, 0.005)
    capture = life(tmp_path, currents_a)
    assert periods(capture) == pytest.approx([1, 10])
    assert capture.mean_current_a == pytest.approx(3e-6 + 20e-6 + 480e-6 / 10, rel=1e-3)


@pytest.mark.parametrize("top_up_c", [3e-8, 6e-7])
def test_a_regulators_top_ups_are_a_part_of_the_floor(tmp_path, top_up_c):
    capture = life(tmp_path, samples(Device(5e-6, BEACON.timers, top_up_c), 20))
    assert periods(capture) == pytest.approx([1, 2], rel=2e-3)
    assert capture.floor_current_a == pytest.approx(5e-6, rel=0.05)


def test_random_events_get_a_rate_and_a_wider_interval(tmp_path):
    currents_a, written = np.full(round(60 / STEP_S), 3e-6), tmp_path / "mine.yaml"
    for start_s in np.random.default_rng(4).uniform(0.1, 59.9, 40):
        currents_a = with_pulse(currents_a, start_s, 0.004, 0.006)
    capture = life(tmp_path, currents_a, write_scenario=written)
    assert capture.mean_current_a == pytest.approx(3e-6 + 40 * 24e-6 / 60, rel=0.03)
    assert capture.lifetime_s.p95 > 1.3 * capture.lifetime_s.p05
    assert "rate: " in written.read_text()
    assert any("No timer shows" in each for each in capture.warnings)


def test_an_event_that_comes_once_leaves_no_life_until_its_period_is_given(tmp_path):
    currents_a, written = with_pulse(samples(BEACON, 9), 4.35, 0.1, 0.01), tmp_path / "mine.yaml"
    short = life(tmp_path, currents_a, write_scenario=written)
    assert short.lifetime_s is None and not written.exists()
    assert any("too short to tell a life" in each for each in short.warnings)
    for every, added_a in (("100 s", 10e-6), ("never", 0)):
        told = life(tmp_path, currents_a, every={"event1": every})
        assert told.mean_current_a == pytest.approx(37e-6 + added_a, rel=0.01)
    arguments = [f"--{name}={value}" for name, value in saved(tmp_path, currents_a).items()]
    done = cli("capture", tmp_path / "device.npy", *arguments[1:], "--battery=cr2032", "--json")
    assert (done.returncode, json.loads(done.stdout)["lifetime_s"]) == (2, None)


def test_a_large_event_that_the_file_cuts_off_is_not_overlooked(tmp_path):
    assert life(tmp_path, with_pulse(samples(BEACON, 9), 8.9, 1, 0.02)).lifetime_s is None


def test_a_burst_that_has_outgrown_the_others_when_the_file_ends_is_not_dropped(tmp_path):
    currents_a = samples(Device(3e-6, (Timer(2.0, ((0, 0.1, 0.008),)),)), 11, seed=2)
    assert life(tmp_path, currents_a).lifetime_s is not None
    assert life(tmp_path, np.append(currents_a, np.full(300, 0.007))).lifetime_s is None


def test_a_file_that_is_cropped_to_the_packets_of_one_wake_is_too_short(tmp_path):
    currents_a = np.full(round(5 / STEP_S), 3e-6)
    for start_s in (1, 2.5, 4):
        currents_a = with_pulse(currents_a, start_s, 0.02, 0.008)
    assert life(tmp_path, currents_a).lifetime_s is None
    assert life(tmp_path, currents_a, every={"event": 1.5}, capacity=720).lifetime_s is not None


def test_a_timer_keeps_its_period_behind_a_load_that_hides_it_most_of_the_time(tmp_path):
    heater = Timer(15.0, ((0, 10.0, 1e-3),))
    capture = life(tmp_path, samples(Device(3e-6, (Timer(0.5, ADVERT.bursts), heater)), 62))
    assert periods(capture) == pytest.approx([0.5, 15], rel=0.01)


def test_a_file_without_an_event_says_that_it_may_be_too_short(tmp_path):
    capture = life(tmp_path, samples(Device(4e-6, ()), 2))
    assert capture.mean_current_a == pytest.approx(4e-6, rel=0.01)
    assert "too short" in capture.warnings[0]


def test_the_start_up_is_left_out_after_a_power_up_or_when_it_is_named(tmp_path):
    booting = with_pulse(np.full(round(1.2 / STEP_S), 3e-6), 0, 0.5, 0.004)
    currents_a = np.concatenate([booting, samples(BEACON, 9, seed=2)])
    assert life(tmp_path, currents_a).lifetime_s is None
    named = life(tmp_path, currents_a, steady_from="1.2 s")
    powered = life(tmp_path, np.concatenate([np.zeros(round(1 / STEP_S)), currents_a]))
    for capture in (named, powered):
        assert capture.mean_current_a == pytest.approx(37e-6, rel=0.01)
    assert any("follows the power-up" in each for each in powered.warnings)


def test_a_busy_phase_is_not_taken_for_the_long_run(tmp_path):
    fast = samples(Device(3e-6, (Timer(0.02, ADVERT.bursts),)), 10)
    currents_a = np.concatenate([fast, samples(Device(3e-6, (ADVERT,)), 8)])
    assert life(tmp_path, currents_a).lifetime_s is None
    assert life(tmp_path, currents_a, steady_from="10.1 s").mean_current_a == pytest.approx(
        27e-6, 0.01
    )


def test_a_coin_cell_browns_out_under_a_long_peak_but_not_under_a_spike(tmp_path):
    def on_a_coin_cell(duration_s):
        currents_a = np.full(200_000, 3e-6)
        for first in range(1000, 200_000, 40_000):
            currents_a[first : first + round(duration_s / 1e-5)] = 0.06
            currents_a[first + 500 : first + 1000] += 0.002
        arguments = saved(tmp_path, currents_a) | {"interval": "10 us"}
        return cipherwatt.capture(**arguments, battery="cr2032", cutoff="2 V")

    long, spike = on_a_coin_cell(2e-3), on_a_coin_cell(1e-5)
    assert (long.end_of_life, long.end_of_life_operation) == ("brownout", "event")
    delivered_c = [each.lifetime_s.median * each.mean_current_a for each in (long, spike)]
    assert delivered_c[0] < 0.8 * delivered_c[1]


def test_as_many_cells_are_taken_as_give_the_captures_voltage(tmp_path):
    capture = life(tmp_path, samples(BEACON, 5), battery="aa-alkaline", capacity=None)
    assert "2 cells in series (--series)." in capture.assumptions


def test_names_and_a_battery_file_survive_the_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cell.yaml").write_text("{capacity: 100 mAh, voltage: 3 V}")
    (tmp_path / "below").mkdir()
    currents_a = np.full(round(4 / STEP_S), 3e-6)
    for second in range(4):
        currents_a = with_pulse(
            with_pulse(currents_a, second + 0.1, 0.01, 0.005), second + 0.6, 0.1, 1e-3
        )
    at = ["poll=0.1s..0.11s", "a: #{b}=0.6s..0.7s"]
    options = {"battery": "cell.yaml", "capacity": None, "write_scenario": "below/mine.yaml"}
    capture = life(tmp_path, currents_a, at=at, report="POLL", **options)
    assert {name: event.count for name, event in capture.events.items()} == {
        "poll": 4,
        "a: #{b}": 4,
    }
    result = cipherwatt.run("below/mine.yaml")
    assert result.lifetime_s == capture.lifetime_s
    assert result.scenario["loads"]["measured poll"]["report"] is True


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"battery": None}, "--capacity: it goes with a battery"),
        ({"capacity": None}, "Add --capacity"),
        ({"capacity": "200"}, "--capacity: .* has no unit"),
        ({"battery": "cr123a"}, "--battery: unknown battery 'cr123a'\n  cipherwatt does not have"),
        ({"cutoff": 3.3}, "too little for the cut-off"),
        ({"report": "evnt1"}, "--report: the file has no event 'evnt1'\n  Did you mean 'event1'"),
        ({"every": "10 s"}, "--every: '10 s' is not NAME=PERIOD"),
        ({"every": "event2=10 ms"}, "takes 40.* ms, longer than this period"),
        ({"steady_from": "1 h"}, "--steady-from: the device runs only until"),
        ({"write_scenario": __file__}, "--write-scenario: .* exists"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, message):
    with pytest.raises(cipherwatt.InputError, match=message):
        life(tmp_path, samples(BEACON, 5), **options)


def test_the_scenario_keeps_the_captures_voltage_and_two_alkaline_cells_give_3v3(tmp_path):
    options = {"battery": "aaa-alkaline", "capacity": None, "voltage": "3.3 V"}
    life(tmp_path, samples(BEACON, 5), write_scenario=tmp_path / "mine.yaml", **options)
    written = cipherwatt.load(tmp_path / "mine.yaml").to_dict()
    assert (written["device"]["measured_voltage"], written["battery"]["series"]) == ("3.3 V", 2)


def test_an_event_that_the_file_cuts_off_takes_no_period(tmp_path):
    currents_a = with_pulse(samples(BEACON, 9), 8.9, 1, 0.02)
    assert any("'event1' is cut off" in each for each in life(tmp_path, currents_a).warnings)
    with pytest.raises(cipherwatt.InputError, match="only a part of 'event1'"):
        life(tmp_path, currents_a, every={"event1": "10 min"})
    assert life(tmp_path, currents_a, every={"event1": "never"}).lifetime_s
    vouched = life(tmp_path, currents_a, at=["pulse=8.9s..9s"], every={"pulse": "100 s"})
    assert vouched.mean_current_a == pytest.approx(37e-6 + 0.1 * 0.02 / 100, rel=0.02)


def test_a_floor_that_is_uncertain_beyond_any_spread_leaves_no_life():
    vague, known = (Pattern(1e-6, error_a, {}, Window(0.0, 1.0)) for error_a in (4e-6, 4e-7))
    assert vague.is_too_short and not known.is_too_short
    assert any("--floor" in each for each in vague.warnings())


@pytest.mark.parametrize("start_s", [20.1, 20.6, 21.3, 30.3])
def test_a_timer_does_not_take_the_name_of_a_listed_event(tmp_path, start_s):
    currents_a = with_pulse(samples(BEACON, 60), start_s, 0.01, 0.02)
    span = f"pulse={start_s}s..{start_s + 0.01:.2f}s"
    capture = life(tmp_path, currents_a, at=[span], every={"pulse": "100 s"})
    assert capture.events["pulse"].count == 1
    assert capture.mean_current_a == pytest.approx(37e-6 + 0.01 * 0.02 / 100, rel=0.01)


def test_a_listed_event_is_still_cut_by_the_start_of_the_steady_part(tmp_path):
    currents_a = with_pulse(samples(BEACON, 40), 20.6, 0.2, 0.02)
    options = {"at": ["pulse=20.6s..20.8s"], "every": {"pulse": "100 s"}}
    with pytest.raises(cipherwatt.InputError):
        life(tmp_path, currents_a, steady_from="20.78 s", **options)
