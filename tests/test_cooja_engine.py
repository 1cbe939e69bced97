"""`link.engine: cooja`, on recorded logs."""

import re

import pytest
from motes import BOARD, CSMA_LOG, TSCH_LOG, csc, energest, logged, written
from pytest import approx

import cipherwatt
from cipherwatt.links.cooja.contiki_mac import ContikiMac, journey
from cipherwatt.model.channel import Channel, Loss, NetworkNode

PSK = {"security": {"type": "dtls1.2", "handshake": {"every": "1 h", "timeout": "9 s"}}}
# A minute of the log has three requests, and four beacons of 35 B.
BEACONS_S = 4 * 35 * 32e-6


def run(given=(), log=TSCH_LOG, **options):
    return cipherwatt.run(logged(log), set=BOARD | dict(given), **options)


def currents_a(result):
    return [each.mean_current_a for each in result.nodes.values()]


def sending_s(up_bytes, down_bytes, loss=(0, 0), framing_bytes=0):
    """One request's, at the client and at its two relays."""
    line = Channel("6lowpan", tuple(NetworkNode(str(n), n, Loss(*loss)) for n in range(3)))
    mac = ContikiMac("tsch", framing_bytes=framing_bytes)
    up, down = journey(mac, line, 3, up_bytes, True), journey(mac, line, 3, down_bytes, False)
    return [a.tx_s + b.tx_s for a, b in zip(up.extras, down.extras, strict=True)]


def test_the_frames_are_those_that_contiki_sends():
    text = TSCH_LOG.read_text()
    quietest_us = [min(map(int, re.findall(rf"ID:{n}\t.*Tx *: *(\d+)", text)[2:])) for n in "432"]
    assert [3 * s + BEACONS_S for s in sending_s(41, 6)] == approx([n / 1e6 for n in quietest_us])
    # The same network, in a run whose datagrams were fragmented.
    assert [3 * s + BEACONS_S for s in sending_s(300, 200)] == approx([0.05056, 0.088672, 0.087904])


def test_loss_repeats_a_frame_until_it_is_acknowledged():
    frame_s, ack_s = (47 + 41) * 32e-6, 17 * 32e-6
    assert sending_s(41, 6, (0.1, 0.05))[0] == approx((frame_s + 0.95 * ack_s) / 0.855, rel=1e-4)


@pytest.mark.parametrize("log", [TSCH_LOG, CSMA_LOG])
def test_the_logs_own_traffic_is_not_counted_twice(log):
    alone = cipherwatt.cooja_energy(log, board="nrf52840", set=BOARD).nodes
    given = {"device.wake_time": "0.001 us"}
    result = run(given, log)
    assert result.engines.link == "cooja"
    assert currents_a(result) == approx([alone[mote].mean_current_a for mote in "234"], rel=1e-5)
    added = run(given | {"link.cooja.recorded": {}}, log)
    assert all(a > b for a, b in zip(currents_a(added), currents_a(result), strict=True))


def test_more_traffic_than_was_recorded_costs_its_frames_along_the_route():
    recorded = {"link.cooja.recorded.reading": {"every": "20 s", "payload": "32 B"}}
    given = recorded | {"device.rx_current": "0.001 uA", "device.wake_time": "0.001 us"}
    usual, busy = (currents_a(run(given | {"traffic.reading.every": s})) for s in ("20 s", "10 s"))
    added_a = [b - a for a, b in zip(usual, busy, strict=True)]
    wanted_a = [10e-3 * s / 20 for s in reversed(sending_s(41, 6, framing_bytes=8))]
    assert added_a == approx(wanted_a, rel=1e-3)


def test_security_and_updates_cost_the_sender_its_crypto_and_the_relays_their_frames():
    plain, psk = run(), run(PSK)
    update = {"ota": {"every": "30 d", "image": "64 KiB"}, "protocol.block_size": "256 B"}
    more = run(PSK | update | {"security.key_exchange": "ecdhe-ecdsa", "rng.reseed.every": "1 h"})
    for name in "123":
        assert plain.nodes[name].mean_current_a < psk.nodes[name].mean_current_a
        assert psk.nodes[name].mean_current_a < more.nodes[name].mean_current_a
    sender, relay = more.nodes["3"], more.nodes["1"]
    assert sender.operations["handshake"].cycles > 1e7 and sender.energy_j["ota"] > 0
    assert relay.energy_j["handshake"] == 0 and relay.energy_j["reseed"] > 0
    assert relay.energy_j["forwarding"] > psk.nodes["1"].energy_j["forwarding"]


def test_frame_security_is_added_and_not_taken_for_part_of_the_log():
    given = {"device.rx_current": "0.001 uA", "device.wake_time": "0.001 us"}
    plain, secured = (currents_a(run(given | {"link.frame_security": s})) for s in (False, True))
    # 10 B more on each frame: a relay sends two for a request, and the client one.
    wanted_a = [10e-3 * frames * 10 * 32e-6 / 20 for frames in (2, 2, 1)]
    assert [b - a for a, b in zip(plain, secured, strict=True)] == approx(wanted_a, rel=1e-3)


def test_requests_without_replies_save_the_replies_that_were_recorded():
    reading = {"every": "20 s", "payload": "32 B", "confirmable": True}
    given = {"link.cooja.recorded.reading": reading, "device.rx_current": "0.001 uA"}
    given |= {"device.wake_time": "0.001 us"}
    asked, told = (currents_a(run(given | {"protocol.confirmable": c})) for c in (True, False))
    # The client no longer acknowledges a reply's frame, and its request has 3 B of No-Response.
    assert asked[2] - told[2] == approx(10e-3 * (17 + 8 - 3) * 32e-6 / 20, rel=1e-3)


def test_a_relay_that_dies_first_does_not_hide_the_senders_exposure():
    result = run(
        PSK | {"ota": {"every": "30 d", "image": "64 KiB"}, "protocol.block_size": "256 B"}
    )
    sender = result.nodes["3"].exposure_s
    assert result.first_to_die != "3" and sender.session_key == 3600 and sender.patch
    assert result.exposure_s == sender


@pytest.mark.parametrize(
    "vary",
    [
        {"traffic.reading.every": ["20 s", "1 h"]},
        {"protocol.confirmable": [True, False]},
        {"link.loss.up": ["0 %", "20 %"]},
    ],
)
def test_a_sweep_refuses_to_vary_what_the_log_has_fixed(tmp_path, vary):
    with pytest.raises(cipherwatt.InputError, match="also describes the Cooja run"):
        cipherwatt.sweep(logged(), vary=vary, out=tmp_path, jobs=1)


def test_loss_that_the_logs_simulation_lacks_is_named(tmp_path):
    simulation, path = written(tmp_path, "sim.csc", csc()), tmp_path / "network.yaml"
    cipherwatt.cooja_import(simulation, log=TSCH_LOG, out=path)
    for loss, named in (("0 %", False), ("20 %", True)):
        warnings = cipherwatt.run(path, set={"link.loss.down": loss}).warnings
        assert any("a log does not follow" in each for each in warnings) == named


def test_the_exact_path_agrees():
    given = PSK | {"battery.capacity": "2 mAh", "network.routers": "mains"}
    fast, exact = run(given), run(given, exact=True)
    assert list(exact.nodes) == ["3"]
    assert exact.lifetime_s.median == approx(fast.lifetime_s.median, rel=0.005)


def test_routes_are_those_that_the_log_shows():
    in_reach = {"network.range": "100 m"}
    assert [(each.parent, each.hops) for each in run(in_reach).nodes.values()] == [
        (None, 1),
        ("1", 2),
        ("2", 3),
    ]


def test_traffic_that_the_log_cannot_hold_is_named():
    assert not any("less sending" in each for each in run().warnings)
    assert any("less sending" in each for each in run({"traffic.reading.every": "2 s"}).warnings)


def test_a_sweep_and_its_saved_scenario_use_the_log(tmp_path):
    vary = {"security.handshake.every": ["10 min", "1 d"]}
    swept = cipherwatt.sweep(logged(), set=PSK, vary=vary, out=tmp_path, jobs=1)
    often, seldom = (row["lifetime_s.median"] for row in swept.rows())
    assert often < seldom
    result = run({"link.cooja.recorded": {}})
    assert cipherwatt.run(result.scenario).lifetime_s == result.lifetime_s


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"link.cooja": None}, "link.cooja: missing"),
        ({"network": None}, "cooja import"),
        ({"network.size": 4}, "no times of node 5"),
        ({"link.cooja.senders": [7]}, "no node '7'"),
        ({"link.cooja.mac": "csma"}, "link.cooja.mac"),
        ({"link.cooja.log": "none.log"}, "cannot be read"),
        ({"link.idle": "listen"}, "the log says"),
        ({"protocol.type": "mqtt"}, "cannot add TCP"),
        ({"security.type": "dtls1.2", "link.cooja.slotframe": "150 ms"}, "handshake.timeout"),
        ({"network.links": {"1": {"2": 1}}}, "network.root: missing"),
        ({"network.root": "r", "network.links": {"1": {"x": 1}}}, "no node 'x'"),
        ({"network.root": "r", "network.links": {"1": {"r": 1}}}, "a link each way"),
    ],
)
def test_what_the_engine_cannot_do_is_refused(given, words):
    with pytest.raises(cipherwatt.InputError, match=words):
        run(given)


def test_a_sleeping_mac_that_is_not_named_is_not_guessed(tmp_path):
    text = "".join(energest(f"60000000 {mote} ", 0, 100, 9000) for mote in "1234")
    with pytest.raises(cipherwatt.InputError, match="ContikiMAC"):
        run(log=written(tmp_path, "run.log", text))


def test_a_timeout_that_the_slots_make_necessary_is_not_called_unused():
    slow = {"security.type": "dtls1.2", "link.cooja.slotframe": "150 ms"}
    result = run({**slow, "security.handshake.timeout": "30 s"}, advice=False)
    assert not [each for each in result.warnings if "handshake.timeout has no effect" in each]
