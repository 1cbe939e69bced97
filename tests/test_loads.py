"""Loads as vendors quote them, scenarios without a board, and a measured device under a policy."""

import pytest

import cipherwatt

pytestmark = pytest.mark.usefixtures("few_histories")

IDEAL = {"model": "ideal", "capacity": "1000 mAh", "voltage": "3 V"}
ENGINES = {"device.engine": "table", "link.engine": "analytic"}


def run(loads, battery=IDEAL, *, exact=False, **sections):
    scenario = {"battery": battery, "loads": loads, **sections}
    return cipherwatt.run(scenario, exact=exact, advice=False)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "load",
    [
        {"current": "10 uA"},
        {"every": "1 h", "charge": "36 mC"},
        {"every": "1 h", "charge": "36 mC", "duration": "2 s"},
        {"every": "1 h", "charge": "10 uAh", "current": "20 mA"},
        {"every": "1 h", "charge": "36 mC", "duration": "9 s", "current": "20 mA"},
        {"every": "1 h", "energy": "108 mJ", "duration": "2 s"},
    ],
)
def test_ten_microamperes_in_any_form_empty_an_ideal_cell_alike(load, exact):
    result = run({"part": load}, IDEAL | {"capacity": "10 mAh"}, exact=exact)
    assert result.lifetime_s.median == pytest.approx(1000 * 3600, rel=1.1e-3)
    assert result.energy_j["loads"] == pytest.approx(result.total_energy_j)
    assert result.warnings == []
    assert cipherwatt.load(result.scenario).to_dict() == result.scenario


def test_a_load_keeps_its_energy_on_a_cell_whose_voltage_falls():
    result = run(
        {"ink": {"every": "1 h", "energy": "3 mJ", "duration": "9 s"}}, {"model": "cr2032"}
    )
    assert result.operations["ink"].energy_j == pytest.approx(3e-3, rel=0.03)


def test_a_charge_browns_out_as_its_peak_does_and_without_one_the_result_says_so():
    def life(**keys):
        return run({"radio": {"every": "1 min", **keys}}, {"model": "cr2032"})

    pulse = life(current="30 mA", duration="10 ms").lifetime_s.median
    assert life(charge="300 uC", duration="10 ms").lifetime_s.median == pytest.approx(pulse)
    assert life(charge="300 uC", current="30 mA").lifetime_s.median == pytest.approx(pulse)
    unchecked = life(charge="300 uC")
    assert unchecked.lifetime_s.median > 1.05 * pulse
    assert any("No brown-out is checked for radio" in each for each in unchecked.assumptions)


def test_a_load_that_is_always_on_adds_to_a_boards_sleep_and_wakes_nothing():
    device = {"board": "esp32", "sleep_current": "10 uA"}
    result = run({"hall": {"current": "10 uA"}}, device=device)
    assert result.mean_current_a == pytest.approx(20e-6)
    assert result.operations == {}


@pytest.mark.parametrize(
    ("loads", "sections", "message"),
    [
        ({}, {}, "device.board: missing"),
        ({"a": {"every": "1 s", "current": "1 mA"}}, {}, "loads.a.duration: missing"),
        ({"a": {"charge": "1 mC"}}, {}, "loads.a.every: missing"),
        ({"a": {"every": "1 s", "charge": "1 mC", "energy": "1 mJ"}}, {}, "both `charge` and"),
        ({"a": {"every": "1 s", "charge": "1 mC", "duration": "0 s"}}, {}, "no charge flows"),
        (
            {"a": {"every": "1 s", "charge": "1 mC", "duration": "1 ms", "current": "1 mA"}},
            {},
            "below the mean of 1 A",
        ),
        ({"a": {"every": "1 s", "cost": "sha256"}}, {}, "loads.a.cost: there is no board"),
        ({"a": {"current": "1 uA"}}, {"link": {"type": "wifi"}}, "link: there is no board"),
        (
            {"a": {"current": "1 uA"}},
            {"rng": {"reseed": {"every": "1 h"}}},
            "rng: there is no board",
        ),
        ({"a": {"current": "1 uA"}, "b": {"with": "a", "charge": "1 C"}}, {}, "loads.b.with"),
    ],
)
def test_a_load_that_cannot_be_priced_is_refused(loads, sections, message):
    with pytest.raises(cipherwatt.InputError, match=message):
        run(loads, **sections)


REPORT = {"every": "10 min", "charge": "300 mC", "duration": "3 s", "wakes": False, "report": True}
MEASURED = {
    "battery": IDEAL,
    "device": {"measured": True, "sleep_current": "20 uA"},
    "loads": {"post": REPORT},
    "horizon": "20 d",
}
DAILY = {"type": "dtls1.2", "connection_id": True, "handshake": {"every": "1 d"}}
LINKS = {
    "thread": ("nrf52840", {"type": "6lowpan"}),
    "csl": ("nrf52840", {"type": "6lowpan", "stack": "thread-csl"}),
    "listening": ("nrf52840", {"type": "6lowpan", "idle": "listen"}),
    "associated": ("esp32", {"type": "wifi", "idle": "power-save"}),
    "joining": ("esp32", {"type": "wifi", "idle": "off"}),
}


def with_policy(name, *, exact=False, **keys):
    board, link = LINKS[name]
    changes = {"device.board": board, "link": link, "security": DAILY, **ENGINES}
    if name == "joining":
        changes["security"] = DAILY | {"kept_in_deep_sleep": True}
    changes = {key: each for key, each in (changes | keys).items() if each or key != "security"}
    return cipherwatt.run(MEASURED, set=changes, exact=exact, advice=False)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", LINKS)
def test_a_policy_adds_its_handshakes_to_a_measured_device_and_nothing_else(name, exact):
    alone, secured = cipherwatt.run(MEASURED), with_policy(name, exact=exact)
    handshake = secured.operations["handshake"]
    assert handshake.count == pytest.approx(20, abs=0.6)
    assert secured.operations["post"].charge_c == pytest.approx(0.3 + 3 * 20e-6, rel=1e-3)
    added_j = secured.total_energy_j - alone.total_energy_j
    assert added_j == pytest.approx(secured.energy_j["handshake"], abs=1e-3 * alone.total_energy_j)
    assert set(secured.operations) - {"join"} == {"handshake", "post"}
    assert secured.energy_j.get("join", 0) == 0
    assert secured.warning_codes == alone.warning_codes


def test_a_measured_report_loads_again_as_it_was_written_and_can_be_compared():
    result = with_policy("thread")
    assert "traffic" not in result.scenario
    assert cipherwatt.run(result.scenario).lifetime_s == result.lifetime_s
    prices = (
        cipherwatt.compare(result.scenario, set={"horizon": "30 y"}).entries[0].price_of_security
    )
    assert next(each for each in prices if each.policy == "renewing sessions").mean_current_a > 0


def test_a_measured_report_that_is_lost_ends_its_session():
    lossy = with_policy("thread", **{"link.loss": {"layer": "ip", "up": "60 %"}})
    assert lossy.operations["post"].failure_rate > 0.05
    assert lossy.operations["handshake"].count > 100


def test_a_policy_that_nothing_would_set_off_is_refused():
    with pytest.raises(
        cipherwatt.InputError, match=r"nothing is sent.*\n.*`report: true`.*\(post\)"
    ):
        with_policy("thread", **{"loads.post.report": None})


def test_a_session_that_is_renewed_more_often_than_it_is_used_is_named():
    updates = {"loads.post.report": None, "ota": {"every": "9 d", "image": "64 KiB"}}
    warnings = with_policy("thread", **updates).warnings
    assert any("security.handshake.every has no effect" in each for each in warnings)


def test_traffic_beside_an_unmarked_measurement_is_said_to_count_twice():
    again = {"loads.post.report": None, "traffic.again": {"every": "10 min", "payload": "32 B"}}
    assert any("counts twice" in each for each in with_policy("thread", **again).warnings)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "trouble",
    [
        {"link.outages": {"every": "5 d", "duration": "2 d"}},
        {"link.outages": {"every": "5 d", "duration": "2 d", "of": "network"}},
        {"link.loss": {"layer": "ip", "up": "100 %"}},
    ],
)
def test_a_measured_report_keeps_its_charge_though_no_handshake_succeeds(trouble, exact):
    post = with_policy("thread", exact=exact, **trouble).operations["post"]
    assert post.failure_rate > 0.3
    assert post.charge_c == pytest.approx(0.3, rel=0.02)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", ["joining", "associated"])
def test_plain_mqtt_adds_neither_its_connects_nor_its_pings_to_a_measurement(name, exact):
    plain = with_policy(name, exact=exact, **{"security": None, "protocol.type": "mqtt"})
    assert plain.total_energy_j == pytest.approx(cipherwatt.run(MEASURED).total_energy_j, rel=1e-3)


def test_the_polls_of_a_measured_device_are_said_to_have_no_effect():
    warnings = with_policy("thread", **{"link.poll.every": "1 s"}).warnings
    assert any(each.startswith("link.poll.every has no effect") for each in warnings)


def test_a_price_that_is_mostly_a_brown_out_is_called_that():
    report = {"every": "5 s", "charge": "50 uC", "current": "5 mA", "report": True}
    device = MEASURED | {
        "battery": {"model": "cr2032"},
        "loads": {"post": report},
        "horizon": "9 y",
    }
    changes = {"device.board": "nrf52840", "link.type": "6lowpan", "security": DAILY, **ENGINES}
    warnings = cipherwatt.compare(device, set=changes).warnings
    assert any("is an earlier brown-out, during handshake" in each for each in warnings)


def test_a_chips_converter_feeds_the_measured_events_as_it_does_the_predicted_ones():
    event = {"every": "1 min", "duration": "20 ms", "wakes": False}
    chip = {"battery": {"model": "cr2032"}, "device": {"board": "nrf52840"}}
    measured = {"device.measured": True, "device.sleep_current": "3 uA"}
    measured["loads.event"] = event | {"charge": "400 uC", "current": "20 mA"}
    converted = cipherwatt.run(chip, set=measured)
    constant = cipherwatt.run(chip, set=measured | {"device.dc_dc_voltage": "0 V"})
    # A constant power has about the same charge over a life, and a higher peak at its end.
    charges_c = [each.operations["event"].charge_c for each in (converted, constant)]
    assert charges_c[0] == pytest.approx(charges_c[1], rel=0.02)
    assert converted.lifetime_s.median < 0.95 * constant.lifetime_s.median
    assert any("measured events" in each for each in converted.assumptions)


def test_a_measured_charge_holds_at_a_supply_that_is_not_the_chips_own():
    at_3v6 = {"device.board": "nrf52840", "battery.voltage": "3.6 V"}
    result = cipherwatt.run(MEASURED, set=at_3v6)
    assert result.operations["post"].charge_c == pytest.approx(0.3 + 3 * 20e-6, rel=1e-3)


@pytest.mark.parametrize(
    "given", [{"charge": "300 mC"}, {"energy": "990 mJ"}, {"current": "100 mA"}]
)
def test_a_measured_event_keeps_its_energy_behind_a_converter(given):
    device = MEASURED | {"loads": {"post": {"every": "10 min", "duration": "3 s", **given}}}
    result = cipherwatt.run(
        device, set={"device.board": "nrf52840", "device.measured_voltage": "3.3 V"}
    )
    assert result.operations["post"].energy_j == pytest.approx(0.3 * 3.3, rel=1e-3)
