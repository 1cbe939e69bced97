"""LTE-M and NB-IoT, against arithmetic on their files' figures and against Nordic's."""

import math

import pytest
from support import DAY, HOUR, ROOT

import cipherwatt

RX_A, TX_A, WAKE_A = 0.04, 0.2, 0.01
METER = {
    "device": {
        "board": "nrf9160",
        "engine": "table",
        "dc_dc_voltage": "0 V",
        "sleep_current": "0 A",
        "rx_current": f"{RX_A} A",
        "tx_current": f"{TX_A} A",
        "wake_current": f"{WAKE_A} A",
    },
    "battery": {"model": "ideal", "capacity": "100 Ah", "voltage": "3.7 V"},
    "horizon": "30 d",
    "link": {"type": "nb-iot"},
    "traffic": {"report": {"every": "1 h", "payload": "100 B"}},
}
ASSISTED = {"link.cellular.release_assistance": True}
ONE_WAY = {"protocol.confirmable": False}
PAGED = {"link.idle": "edrx", "link.server": "local"}
# NB-IoT listens for 512 ms, and then for 128 + 75 ms in each 2.048 s.
DRX_SHARE = 0.203 / 2.048


def meter(*changes, exact=False):
    settings = {key: value for each in changes for key, value in each.items()}
    return cipherwatt.run(METER, set=settings, exact=exact, advice=False)


def report_c(*changes):
    return meter(*changes).operations["report"].charge_c


def near(value):
    """The mean of a time whose spread is cut off at zero lies a little above its value."""
    return pytest.approx(value, rel=0.02)


def test_release_assistance_saves_the_connected_tail():
    tail_s = 0.512 + DRX_SHARE * (10 - 0.512)
    assert report_c() - report_c(ASSISTED) == near((tail_s - 0.2) * RX_A)
    without_drx = {"link.cellular": {"drx": "never", "connected_time": "20 s"}}
    assert report_c(without_drx) - report_c(ASSISTED) == near((20 - 0.2) * RX_A)


def test_release_assistance_saves_what_was_published():
    """Røstad measured 395.03 mC without it and 28.15 mC with it. We save 28 % too little."""
    thesis = {
        "device": {"rx_current": None, "tx_current": None, "wake_current": None},
        "link.cellular": {"connected_time": "12 s", "drx": "0.32 s"},
        "traffic.report.payload": "584 B",
    }
    assert report_c(thesis) - report_c(thesis, ASSISTED) == pytest.approx(0.36688, rel=0.3)


@pytest.mark.parametrize(("coverage", "unit_s"), [("normal", 1e-3), ("extended", 8 * 8e-3)])
def test_each_further_block_takes_its_grant_its_pause_and_its_airtime(coverage, unit_s):
    level = {"link.cellular.coverage": coverage}
    grant_s = 0.004 * (16 if coverage == "extended" else 1)
    more_c = report_c(ONE_WAY, level, {"traffic.report.payload": "600 B"})
    block_c = grant_s * RX_A + 0.011 * WAKE_A + 6 * unit_s * TX_A
    assert more_c - report_c(ONE_WAY, level) == pytest.approx(4 * block_c, rel=1e-3)


def test_lost_blocks_are_sent_again():
    lossless, lossy = (meter(ONE_WAY, {"link.loss.up": loss}) for loss in ("0 %", "50 %"))
    request_s = 24 * 5.6e-3
    ratio = (lossy.daily_airtime_s - request_s) / (lossless.daily_airtime_s - request_s)
    assert ratio == pytest.approx(2, rel=0.05)
    assert lossy.monthly_data_bytes == pytest.approx(lossless.monthly_data_bytes)


def test_the_coverage_sets_the_power_unless_the_scenario_does():
    def tx_a(changes):
        result = meter({"device.tx_current": None}, changes)
        return next(each.value for each in result.sources if each.figure == "device.tx_current")

    good = {"link.cellular.coverage": "good"}
    assert (tx_a({}), tx_a(good), tx_a(good | {"link.tx_power": "0 dBm"})) == (0.25, 0.09, 0.06)


def test_the_active_time_is_spent_on_paging():
    more_c = report_c({"link.cellular.active_time": "256 s"}) - report_c()
    assert more_c == near(100 * 0.075 * RX_A)


@pytest.mark.parametrize(("every", "updates"), [("1 d", 0), ("60 h", 2), ("5 d", 4)])
def test_a_tracking_area_update_follows_only_a_silence(every, updates):
    operations = meter({"traffic.report.every": every, "horizon": "3000 d"}).operations
    assert operations["tau"].count == pytest.approx(updates * operations["report"].count, rel=0.01)


@pytest.mark.parametrize(
    ("link", "cycle", "published_a"),
    [("lte-m", 81.92, 18e-6), ("lte-m", 655.36, 6e-6), ("nb-iot", 81.92, 37e-6)],
)
def test_edrx_gives_back_the_currents_that_its_figures_come_from(link, cycle, published_a):
    """Nordic's are without a SIM, which is powered only in cycles of up to 5 min."""
    idle = {"type": link, "idle": "edrx", "cellular": {"edrx": f"{cycle} s", "tau": "400 d"}}
    result = meter({"link": idle, "traffic": None, "device.rx_current": None})
    sim_a = 30e-6 if cycle < 300 else 0.0
    assert result.mean_current_a + 2.7e-6 - sim_a == pytest.approx(published_a, rel=0.04)


def test_a_command_waits_for_the_next_paging_and_pays_for_its_own_connection():
    command = {"traffic.command": {"every": "6 h", "payload": "16 B", "direction": "down"}}
    operations = meter(PAGED, command).operations
    assert 0.95 * 81.92 < operations["command"].latency_s.p95 < 0.95 * 81.92 + 3
    assert operations["command"].charge_c > 0.8 * operations["report"].charge_c


def test_messages_within_the_connected_time_share_a_connection():
    often = {"traffic.report.every": "5 s", "horizon": "1 d"}
    report = meter(often).operations["report"]
    assert report.duration_s < 0.5
    tail_c = (0.512 + DRX_SHARE * (5 - report.duration_s - 0.512)) * RX_A
    exchange_c = meter({"link.idle": "off"}).operations["report"].charge_c
    assert report.charge_c == near(exchange_c + tail_c)
    together = meter({"traffic.status": {"every": "1 d", "payload": "100 B"}}).operations
    assert together["status"].charge_c == near(exchange_c)
    assert together["report"].charge_c == pytest.approx(report_c())


def test_the_connection_counts_for_the_message_and_not_for_its_handshake():
    secured = {"security.type": "dtls1.2"}
    each_time = meter(secured).operations
    kept = meter(secured, {"security.connection_id": True}).operations
    assert (each_time["handshake"].count, kept["handshake"].count) == pytest.approx((720, 1))
    assert each_time["report"].charge_c == near(kept["report"].charge_c)
    assert each_time["handshake"].charge_c < 0.5 * each_time["report"].charge_c


def test_a_timeout_longer_than_the_connection_needs_a_new_one():
    def after_one_loss_c(timeout):
        timer = {"protocol": {"ack_timeout": timeout, "ack_random_factor": 1}}
        return report_c(timer, {"link.loss.drops.report": [1]})

    connection_c = report_c(ASSISTED) - meter({"link.idle": "off"}).operations["report"].charge_c
    assert after_one_loss_c("11 s") == near(after_one_loss_c("50 s"))
    assert after_one_loss_c("11 s") - after_one_loss_c("10 s") == pytest.approx(
        connection_c - 0.2 * RX_A, rel=0.05
    )


def test_a_timer_shorter_than_the_round_trip_sends_in_vain():
    deep = {"link.cellular.coverage": "extended", "security.type": "dtls1.2"}
    hasty, patient = (meter(deep, {"security.handshake.timeout": t}) for t in ("1 s", "20 s"))
    repeats = [each.operations["handshake"].retransmissions for each in (hasty, patient)]
    assert repeats[0] > 1 and repeats[1] == 0
    assert hasty.monthly_data_bytes > patient.monthly_data_bytes
    assert not any("handshake.timeout has no effect" in each for each in patient.warnings)


def test_the_data_of_a_month_holds_every_header():
    result = meter()
    report = result.operations["report"]
    packets_bytes = report.sent_bytes + report.received_bytes + 2 * (20 + 8)
    assert result.monthly_data_bytes == pytest.approx(30 * 24 * packets_bytes)
    assert result.engines.link == "analytic"
    assert any("the analytic engine simulates it" in each for each in result.assumptions)
    assert cipherwatt.run(result.scenario, advice=False).to_json() == result.to_json()


def test_a_modem_without_a_network_searches_and_sends_nothing():
    outage = {"link.outages": {"every": "10 d", "duration": "1 d", "first": "30 min"}}
    result = meter(outage, {"link.outages.of": "network", "security.type": "dtls1.2"})
    # It notices at its next report, half an hour later.
    looks, wait_s, left_s = 0, 10, DAY - HOUR / 2
    while left_s > 0:
        looks, left_s, wait_s = looks + 1, left_s - 60 - wait_s, min(2 * wait_s, HOUR / 2)
    assert result.operations["search"].charge_c == pytest.approx(looks * 60 * RX_A, rel=0.04)
    assert result.operations["report"].charge_c == near(
        0.9 * report_c({"security.type": "dtls1.2"})
    )


def test_a_modem_in_psm_sleeps_through_an_outage_between_its_wakes():
    outage = {"every": "1 d", "first": "10 min", "duration": "10 min", "of": "network"}
    assert meter({"link.outages": outage}).mean_current_a == pytest.approx(meter().mean_current_a)
    # One outage in six holds a report, and is searched through for 5 min on average.
    at_random = {"rate": "1/d", "duration": "10 min", "of": "network"}
    search = meter({"link.outages": at_random}).operations["search"]
    assert search.charge_c == pytest.approx(3.5 * 60 * RX_A / 6, rel=0.15)


def test_an_answer_is_lost_once_the_modem_is_in_psm_and_waits_for_a_paging_before():
    late = {"link.server_delay": "15 s", "protocol.ack_timeout": "60 s"}
    assert meter(late).operations["report"].failure_rate == pytest.approx(1)
    paged = meter(late, {"link.cellular.active_time": "30 s"}).operations["report"]
    assert (paged.failure_rate, paged.retransmissions) == (0, 0)


def test_a_level_that_is_not_used_changes_nothing(tmp_path):
    stack = tmp_path / "mine.yaml"
    level = "{Lab: {tx_power: 0 dBm, uplink_unit: 1 ms, acquisition: 30 ms}}"
    stack.write_text(f"extends: nb-iot\ncellular: {{coverage: {level}}}\n")
    own = {"link.stack": str(stack), **PAGED}
    assert meter(own).mean_current_a == pytest.approx(meter(PAGED).mean_current_a)
    assert report_c(own, {"link.cellular.coverage": "Lab", "link.tx_power": "23 dBm"}) < report_c(
        own
    )


def test_a_timer_that_is_too_short_for_the_coverage_is_named():
    slow = {"link.cellular.coverage": "extreme"}
    assert any("Raise `protocol.ack_timeout`" in each for each in meter(slow).warnings)
    assert not any("Raise `protocol" in each for each in meter().warnings)


def test_mqtt_connects_for_each_wake_in_psm_and_a_modem_that_is_off_keeps_the_keys():
    assert "keepalive" not in meter({"protocol.type": "mqtt"}).operations
    off = meter({"link.idle": "off", "security": {"type": "dtls1.2", "connection_id": True}})
    counts = [off.operations[name].count for name in ("join", "handshake")]
    assert counts == pytest.approx([720, 1])


@pytest.mark.long
def test_the_default_path_agrees_with_the_exact_one():
    troubled = {
        "battery.capacity": "60 mAh",
        "horizon": "30 y",
        "security": {"type": "dtls1.2"},
        "link.outages": {"every": "7 d", "duration": "3 h", "of": "network"},
        "ota": {"every": "10 d", "image": "20 KiB", "poll": "1 d"},
    }
    fast, exact = (meter(troubled, exact=each).lifetime_s.median for each in (False, True))
    assert math.isclose(fast, exact, rel_tol=0.01)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"link.type": "lte-m", "link.cellular.coverage": "extreme"}, "coverage: .*no level"),
        (PAGED | {"link.cellular.edrx": "5.12 s"}, r"edrx: .*no such cycle[\s\S]*10485.76 s"),
        ({"link.cellular": {"tau": "1 h", "active_time": "1 h"}}, "never reach PSM"),
        ({"link.cellular.tau": "414 d"}, "above 9920 h"),
        ({"link.tx_power": "24 dBm"}, "23 dBm"),
        ({"traffic.report.direction": "down"}, "Set `link.idle` to edrx"),
        ({"link.stack": "lte-m"}, "does not describe a network of NB-IoT"),
        ({"link.engine": "ns3"}, "ns-3 has no model of NB-IoT"),
        ({"protocol.type": "matter"}, "NB-IoT does not carry Matter"),
        ({"security.type": "native"}, "no security of its own"),
        ({"network": {"layout": "star", "size": 2}}, "no model of other devices"),
    ],
)
def test_what_cannot_work_is_refused(changes, message):
    with pytest.raises(cipherwatt.InputError, match=message):
        meter(changes)


def test_the_commands_that_need_ns3_say_so(tmp_path):
    with pytest.raises(cipherwatt.InputError, match="no model of NB-IoT"):
        cipherwatt.run(METER, pcap=tmp_path / "sample.pcap")
    with pytest.raises(cipherwatt.InputError, match="no model of NB-IoT"):
        cipherwatt.cosim(METER)


def test_advice_names_release_assistance():
    result = cipherwatt.run(METER, set={"battery.capacity": "100 mAh", "horizon": "30 y"})
    assert [each.set for each in result.advice] == [{"link.cellular.release_assistance": "true"}]


@pytest.mark.long
def test_the_water_meter_needs_a_session_that_outlives_its_nat():
    study = cipherwatt.sweep(ROOT / "scenarios/water-meter.yaml", set={"device.engine": "table"})
    rows = study.to_pandas()
    reached = set(rows["cases"][rows["lifetime_s.p05"] > 10 * 365.25 * DAY])
    assert reached == {"connection-id", "oscore", "post-quantum-connection-id"}
