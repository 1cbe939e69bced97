"""LoRaWAN, against an independent modem's airtime and against arithmetic by hand."""

import math

import pytest
from lora_phy import LoRaTransmitter
from support import DAY, ROOT

import cipherwatt
from cipherwatt.links.types.lorawan.terms import DataRate

RX_A, TX_A = 0.005, 0.1
SENSOR = {
    "device": {
        "board": "stm32wle5",
        "engine": "table",
        "dc_dc_voltage": "0 V",
        "sleep_current": "0 A",
        "cpu_current": "0 A",
        "flash_current": "0 A",
        "wake_current": "0 A",
        "rx_current": f"{RX_A} A",
        "tx_current": f"{TX_A} A",
    },
    "battery": {"model": "ideal", "capacity": "100 Ah", "voltage": "3 V"},
    "horizon": "30 d",
    "link": {"type": "lorawan"},
    "traffic": {"report": {"every": "1 h", "payload": "10 B"}},
}
CONFIRMED = {"link.lorawan.confirmed": True}
US = {"link.lorawan.region": "us915"}
# At SF9 a symbol takes 4.096 ms. A frame of 23 B has 50.25, and an ACK 35.25 without a CRC.
UPLINK_S, ACK_S = 0.205824, 0.144384
# The windows have 9 symbols of SF9, and 6 of SF12.
RX1_S, RX2_S = 9 * 0.004096, 6 * 0.032768
UNANSWERED_C = UPLINK_S * TX_A + (RX1_S + RX2_S) * RX_A
# The first window opens half a symbol before the ACK.
ANSWERED_C = UPLINK_S * TX_A + (ACK_S + 0.002048) * RX_A


def sensor(*changes, exact=False):
    settings = {key: value for each in changes for key, value in each.items()}
    return cipherwatt.run(SENSOR, set=settings, exact=exact, advice=False)


def report(*changes):
    return sensor(*changes).operations["report"]


@pytest.mark.parametrize("bandwidth_hz", [125e3, 250e3, 500e3])
@pytest.mark.parametrize("factor", range(7, 13))
@pytest.mark.parametrize("has_crc", [True, False])
def test_airtime_is_that_of_an_independent_modem(factor, bandwidth_hz, has_crc):
    modem = LoRaTransmitter(
        factor, bandwidth_hz, 2 * bandwidth_hz, coding_rate=1, enable_crc=has_crc, preamble_len=8
    )
    ours = [DataRate(factor, bandwidth_hz).airtime_s(n, has_crc=has_crc) for n in range(1, 256)]
    assert ours == pytest.approx([modem.time_in_air(n) / 1000 for n in range(1, 256)], rel=1e-12)


@pytest.mark.parametrize(("factor", "payload"), [(10, 11), (9, 53), (8, 125), (7, 242)])
def test_the_largest_payloads_of_us915_fit_its_dwell_time(factor, payload):
    largest = {"link.lorawan.spreading_factor": factor, "traffic.report.payload": f"{payload} B"}
    assert 0.36 < sensor(US, largest).daily_airtime_s / 24 <= 0.4
    with pytest.raises(cipherwatt.InputError, match="dwell time"):
        sensor(US, largest, {"traffic.report.payload": f"{payload + 1} B"})


def test_an_unconfirmed_uplink_opens_both_windows():
    result = sensor()
    assert result.operations["report"].charge_c == pytest.approx(UNANSWERED_C)
    assert result.monthly_data_bytes == pytest.approx(720 * 23)
    assert result.daily_airtime_s == pytest.approx(24 * UPLINK_S)
    assert result.engines.link == "analytic"
    assert cipherwatt.run(result.scenario, advice=False).to_json() == result.to_json()


def test_an_ack_in_the_first_window_spares_the_second():
    confirmed = report(CONFIRMED)
    assert confirmed.charge_c == pytest.approx(ANSWERED_C)
    assert confirmed.duration_s == pytest.approx(UPLINK_S + 1 + ACK_S, abs=0.012)


def test_us915_listens_on_500_khz():
    windows_s = 24 * 0.001024 + 7 * 0.008192
    assert report(US).charge_c == pytest.approx(UPLINK_S * TX_A + windows_s * RX_A)


def test_repeats_follow_the_loss():
    lossy = {"link.loss": {"up": "20 %", "down": "25 %"}, "link.lorawan.transmissions": 3}
    blind = report(lossy)
    assert (blind.charge_c, blind.failure_rate) == pytest.approx((3 * UNANSWERED_C, 0.2**3), 2e-3)
    result, fails = sensor(lossy, CONFIRMED), 1 - 0.8 * 0.75
    confirmed = result.operations["report"]
    expected_c = (1 - fails**3) * ANSWERED_C + (fails + fails**2 + fails**3) * UNANSWERED_C
    assert (confirmed.charge_c, confirmed.failure_rate) == pytest.approx(
        (expected_c, fails**3), rel=2e-3
    )
    # An uplink that goes unanswered is no reason to join again.
    assert result.operations["join"].count == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("policy", "joins", "key_s"),
    [
        ({}, 1, None),
        ({"security.handshake.every": "3 d"}, 10, 3 * DAY),
        ({"security.handshake.messages": 25}, 720 / 25, DAY),
        ({"device.reboots": {"every": "10 d", "first": "5 d"}}, 4, 10 * DAY),
    ],
)
def test_new_keys_come_by_joining(policy, joins, key_s):
    result = sensor(policy)
    join = result.operations["join"]
    assert join.count == pytest.approx(joins, abs=0.6)
    assert result.exposure_s.session_key == (key_s and pytest.approx(key_s))
    # The request has 23 B, and the accept of 33 B takes 60.25 symbols.
    assert join.charge_c == pytest.approx(UPLINK_S * TX_A + (60.25 + 0.5) * 0.004096 * RX_A)
    assert "handshake" not in result.operations
    assert result.energy_j["join"] == pytest.approx(join.count * join.energy_j)


def test_an_update_comes_in_fragments_at_the_pace_of_the_duty_cycle():
    ota = {"ota": {"every": "10 d", "image": "11200 B"}}
    update, fragments = sensor(ota).operations["ota"], 11200 / (115 - 3) + 2
    # An empty uplink takes 35.25 symbols, and a downlink of 128 B takes 165.25.
    each_c = 0.144384 * TX_A + (165.25 + 0.5) * 0.004096 * RX_A
    assert update.charge_c == pytest.approx(fragments * each_c, rel=1e-3)
    assert update.duration_s == pytest.approx(fragments * 0.144384 / 0.01, rel=0.01)
    halved = sensor(ota, {"link.loss.down": "50 %"}).operations["ota"]
    assert halved.duration_s == pytest.approx(2 * update.duration_s, rel=0.01)


def test_the_duty_cycle_counts_the_repeats():
    often = {"traffic.report.every": "30 s", "horizon": "1 d"}
    assert sensor(often).daily_airtime_s < 0.01 * DAY
    with pytest.raises(cipherwatt.InputError, match=r"1\.37 %.*EU868 allows a duty cycle of 1 %"):
        sensor(often, {"link.lorawan.transmissions": 2})
    assert sensor(often, US, {"link.lorawan.transmissions": 2}).daily_airtime_s > 0.01 * DAY


@pytest.mark.long
def test_the_default_path_agrees_with_the_exact_one():
    example = ROOT / "scenarios/lorawan-sensor.yaml"
    cell = {"model": "ideal", "series": 1, "capacity": "40 mAh", "voltage": "3 V"}
    small = {"device.engine": "table", "battery": cell, "ota.every": "20 d", "target": None}
    small |= {"link.lorawan": {"confirmed": True, "transmissions": 3}}
    fast, exact = (cipherwatt.run(example, set=small, exact=e, advice=False) for e in (False, True))
    assert math.isclose(fast.lifetime_s.median, exact.lifetime_s.median, rel_tol=0.01)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"traffic.report.payload": "116 B"}, r"115 B that an uplink holds[\s\S]*SF8 takes 242 B"),
        ({"traffic.report.batch": 12}, "batch: 120 B is more than"),
        ({"traffic.report.response": "116 B"}, "a downlink holds at SF9 in EU868"),
        (US | {"link.lorawan.spreading_factor": 11}, "US915 has no SF11.*400 ms"),
        ({"link.lorawan.region": "as923"}, "unknown region"),
        ({"link.tx_power": "20 dBm"}, "16 dBm"),
        ({"ota": {"every": "1 y", "image": "2 MiB"}}, "LoRaWAN numbers 16,383"),
        ({"traffic.report.direction": "down"}, "as the `response`"),
        ({"protocol.type": "mqtt"}, "LoRaWAN does not carry MQTT"),
        ({"security.type": "dtls1.2"}, "security.type: LoRaWAN has its own security"),
        ({"security.rekey.every": "1 d"}, "security.rekey: .*only by a new join"),
        ({"link.retry.times": 2}, "its MAC does the repeating"),
        ({"link.loss": {"up": "5 %", "bursts": {"duration": "1 s"}}}, "independently"),
    ],
)
def test_what_cannot_work_is_refused(changes, message):
    with pytest.raises(cipherwatt.InputError, match=message):
        sensor(changes)


def test_a_region_is_a_few_lines_in_a_stacks_file(tmp_path):
    text = """extends: lorawan
lorawan:
  regions:
    mine:
      uplink_bandwidth: 250 kHz
      downlink_bandwidth: 125 kHz
      rx2_spreading_factor: 12
      tx_power: 14 dBm
      most_tx_power: 14 dBm
      rates: [{spreading_factor: 9, up: 20 B, down: 20 B}]
"""
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    result = sensor({"link.stack": str(tmp_path / "mine.yaml"), "link.lorawan.region": "mine"})
    assert result.daily_airtime_s == pytest.approx(24 * UPLINK_S / 2)


@pytest.mark.parametrize("exact", [False, pytest.param(True, marks=pytest.mark.long)])
def test_joins_back_off_to_a_ten_thousandth_of_the_time_in_a_long_outage(exact):
    outage = {"first": "1 h", "duration": "20 d"}
    settings = {"security.handshake.every": "1 d", "link.outages": outage}
    settings["traffic.report.every"] = "15 min"
    join = cipherwatt.run(SENSOR, set=settings, exact=exact, advice=False).operations["join"]
    failed = join.count * join.failure_rate
    # A request has the size of the report, and each try makes 8. The first rests are shorter.
    allowed = 19 * DAY / 10_000 / (8 * UPLINK_S)
    assert 0.9 * allowed < failed < allowed + 8


def test_coaps_key_for_confirming_points_to_lorawans_own():
    plain, mistaken = sensor(), sensor({"protocol.confirmable": True})
    [warning] = set(mistaken.warnings) - set(plain.warnings)
    assert warning.startswith("protocol.confirmable has no effect")
    assert "link.lorawan.confirmed" in warning
    assert mistaken.lifetime_s == plain.lifetime_s
