"""Post-quantum handshakes and updates in a scenario: their costs, their memory and `compare`."""

import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from support import HOUR, IDEAL, LOSSLESS, NO_ENGINES, SOIL, for_a_month

import cipherwatt
from cipherwatt.cli import main
from cipherwatt.firmware import rows
from cipherwatt.firmware.engines import ShippedTable
from cipherwatt.links.engines import AnalyticEngine, Ns3Engine
from cipherwatt.model.channel import DEVICE, Channel
from cipherwatt.model.exchange import Exchange, Flight, RetryTimer
from cipherwatt.studies.comparing.ladder import ladder_of
from cipherwatt.studies.comparing.sides import Item
from cipherwatt.studies.comparing.steps import handshake_at

CLASSICAL = {"security.type": "dtls1.3"}
HYBRID = {**CLASSICAL, "security.key_share": "x25519mlkem768"}
PURE = {**CLASSICAL, "security.key_share": "ml-kem-768", "security.signature": "ml-dsa-44"}
UPDATES = {"ota": {"every": "7 d", "image": "8 KiB"}}
SMALL_CHIP = {"device.board": "cc2538"}
TABLE = ShippedTable("nrf52840")


def cycles(*operations):
    return sum(TABLE.work(each).cycles for each in operations)


def handshake(*changes):
    return for_a_month(*changes).operations["handshake"]


# Handshakes


def test_a_hybrid_adds_ml_kem_to_the_handshake_on_x25519():
    classical, hybrid = handshake(CLASSICAL, {"security.curve": "x25519"}), handshake(HYBRID)
    added = cycles("ml-kem-768/keygen", "ml-kem-768/decapsulate")
    added += TABLE.work("sha256", 1216 + 1120).cycles
    assert hybrid.cycles - classical.cycles == pytest.approx(added, abs=2)
    assert hybrid.basis == "composed"


def test_each_use_of_ml_dsa_is_priced():
    server_only = {"security.authentication": "server"}
    mutual, one, three = (
        handshake(PURE, *each).cycles
        for each in ([], [server_only], [server_only, {"security.certificates.depth": 3}])
    )
    assert three - one == pytest.approx(2 * cycles("ml-dsa-44/verify"), abs=2)
    # The rest is hashing and encrypting 6 kB.
    assert 1 < (mutual - one) / cycles("ml-dsa-44/sign") < 1.3


def test_a_resumption_repeats_the_key_share_and_sends_no_certificates():
    resuming = {"security": {"resumption": True, "handshake": {"full_every": "never"}}}
    mean = handshake(PURE, resuming, {"security.handshake.every": "10 min"})
    assert 1184 < mean.sent_bytes < 2000 and 1088 < mean.received_bytes < 2000
    assert 1 < mean.cycles / cycles("ml-kem-768/keygen", "ml-kem-768/decapsulate") < 1.6


def test_a_pre_shared_key_takes_a_key_share_and_a_signature_brings_certificates():
    plain = {"security.key_exchange": None}
    by_key = for_a_month(HYBRID, plain, {"security.authentication": None})
    assert any("pre-shared key" in each for each in by_key.assumptions)
    assert by_key.operations["handshake"].received_bytes < 1120 + 500
    assert handshake(PURE, plain) == handshake(PURE)


@pytest.mark.parametrize(
    ("changes", "timeout"),
    [
        (PURE, "9 s"),
        (HYBRID, "9 s"),
        (CLASSICAL, "1 s"),
        ({**PURE, "link.type": "wifi", "device.radio": "atwinc1500", "battery": IDEAL}, "1 s"),
        ({**PURE, "security.handshake.timeout": "2 s"}, "2 s"),
    ],
)
def test_long_flights_on_a_slow_link_get_a_longer_timer(changes, timeout):
    written = cipherwatt.load(SOIL, set=changes).to_dict()
    assert written["security"]["handshake"]["timeout"] == timeout


def test_a_hybrid_handshake_is_not_repeated_on_a_link_that_loses_nothing():
    hybrid = cipherwatt.run(SOIL, set={**NO_ENGINES, **LOSSLESS, **HYBRID}, advice=False)
    assert hybrid.operations["handshake"].retransmissions == 0


def test_ascon_protects_the_records_with_a_tag_of_16_bytes():
    usual, ascon = (for_a_month(each) for each in ({}, {"security.cipher": "ascon-aead128"}))
    # DTLS 1.2 has a nonce of 8 B with AES, and CCM-8 a tag of 8 B.
    assert ascon.operations["reading"].sent_bytes == usual.operations["reading"].sent_bytes
    sealed_and_opened = (("seal", 41), ("open", 6))
    expected = sum(TABLE.work(f"{verb}/ascon-aead128", n).cycles for verb, n in sealed_and_opened)
    assert ascon.operations["reading"].cycles == pytest.approx(expected)
    assert "nonstandard-suite" in ascon.warning_codes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"security.key_share": "ml-kem-768"}, "key_share: ml-kem-768 needs TLS 1.3 or DTLS 1.3"),
        ({**CLASSICAL, "security.key_share": "kyber"}, "security.key_share: unknown"),
        (
            {**CLASSICAL, "security": {"key_exchange": "psk", "signature": "ml-dsa-44"}},
            "security.signature: a handshake that signs needs a key share",
        ),
    ],
)
def test_an_algorithm_without_a_place_is_refused(changes, message):
    with pytest.raises(cipherwatt.InputError, match=message):
        cipherwatt.load(SOIL, set=changes)


@pytest.mark.parametrize(
    ("key", "value", "operation"),
    [
        ("security.key_share", "ml-kem-768", "ml-kem-768/keygen"),
        ("security.signature", "ml-dsa-65", "ml-dsa-65/verify"),
        ("security.cipher", "ascon-aead128", "seal/ascon-aead128"),
        ("ota.signature", "lms", "lms/verify"),
    ],
)
def test_a_board_without_these_costs_refuses_them(key, value, operation):
    esp32 = {"device.board": "esp32", "link.type": "wifi", "battery.voltage": "3.3 V"}
    with pytest.raises(cipherwatt.InputError, match=f"{key}: the cost of {operation} is not known"):
        for_a_month(esp32, CLASSICAL, UPDATES, {key: value})


def test_a_classical_chains_size_is_named_beside_ml_dsa():
    result = for_a_month(PURE, {"security.certificates.server": "2400 B"})
    assert any("less than one certificate with ml-dsa-44" in each for each in result.warnings)


def test_the_longer_handshake_browns_out_what_a_capacitor_carried_before(tmp_path):
    points = [
        {"charge": each, "voltage": "3 V", "resistance": "1000 ohm"} for each in ("100 %", "0 %")
    ]
    (tmp_path / "weak.json").write_text(json.dumps({"curve": {"points": points}}))
    weak = {
        "battery.model": str(tmp_path / "weak.json"),
        "battery.voltage": None,
        "battery.capacitor.capacitance": "2 mF",
        "device.accelerator": "cc310",
    }
    assert for_a_month(weak, CLASSICAL).end_of_life == "horizon"
    longer = for_a_month(weak, PURE)
    assert (longer.end_of_life, longer.end_of_life_operation) == ("brownout", "handshake")


# Acknowledgements


def filled(first, count, size):
    return tuple(bytes([first + number]) * size for number in range(count))


_TIMER = RetryTimer(1.0, 1.0, 60.0, 7)
LONG_FLIGHTS = Exchange(
    (
        Flight(filled(0, 1, 100), 0.0, _TIMER, True),
        Flight(filled(10, 3, 900), 0.0, _TIMER, True, acks=filled(20, 2, 50), key_datagrams=1),
        Flight(filled(30, 3, 900), 0.0, _TIMER, True, acks=filled(40, 2, 50)),
        Flight(filled(50, 1, 60), 0.0, None, True),
    )
)


@pytest.mark.parametrize("engine", [AnalyticEngine, lambda: Ns3Engine(1)], ids=["analytic", "ns3"])
def test_both_engines_recover_a_part_of_a_flight_as_the_rules_say(engine):
    """Without loss, the datagrams are 1 up, 2 to 4 down, 5 to 7 up, and 8 down."""
    cases = {
        (): (0, 0),
        # An ACK after a quarter of the timeout brings the one that is missing.
        (3,): (0.25, 1),
        (6,): (0.25, 1),
        # Without the ACK, the server's timer repeats all. Each peer then answers a duplicate.
        (3, 5): (1.0, 3),
        # What comes without its keys is discarded, so both timers expire.
        (2,): (1.0, 5),
        # The device's timer repeats only what was not acknowledged, and the server answers that.
        (6, 10): (1.25, 3),
    }
    with engine() as playing:
        played = {
            drops: playing.play(replace(LONG_FLIGHTS, drops=drops), Channel("wifi"), "").result()
            for drops in cases
        }
    means = {drops: each.nodes[DEVICE].mean for drops, each in played.items()}
    for drops, (later_s, retransmissions) in cases.items():
        assert means[drops].latency_s - means[()].latency_s == pytest.approx(later_s, abs=0.02)
        assert means[drops].retransmissions == pytest.approx(retransmissions), drops


# Updates


@pytest.mark.parametrize(
    ("signature", "size", "operation"),
    [("ml-dsa-44", 2420, "ml-dsa-44/verify"), ("lms", 1452, "lms/verify")],
)
def test_an_updates_signature_is_downloaded_and_checked_at_each_boot(signature, size, operation):
    rebooting = {"device.reboots.every": "1 d", "ota.delta": "25 %"}
    usual, signed = (
        for_a_month(UPDATES, rebooting, each) for each in ({}, {"ota.signature": signature})
    )
    assert signed.ota.download_bytes - usual.ota.download_bytes == size - 71
    hashing = TABLE.work("sha256", 8192 + size - 71).cycles - TABLE.work("sha256", 8192).cycles
    check = cycles(operation) - cycles("ecdsa-verify") + hashing
    at_boot, in_an_update = (
        signed.operations[name].cycles - usual.operations[name].cycles for name in ("boot", "ota")
    )
    assert at_boot == pytest.approx(check, abs=2)
    # An update checks the download, and then boots. It also has a few more blocks to decrypt.
    assert in_an_update == pytest.approx(2 * check, rel=0.03)


# Memory


def test_what_does_not_fit_is_a_result_that_says_how_much_is_missing():
    result = for_a_month(SMALL_CHIP, HYBRID)
    [shortage] = result.shortages
    table = ShippedTable("cc2538")
    parts = ("handshake/tls1.3/ecdhe-ecdsa/secp256r1/mutual", "ml-kem-768/decapsulate")
    kept_hello_bytes, copied_certificate_bytes = 1216, 301
    needed = sum(rows.memory(table.row(each)).ram_bytes for each in parts)
    needed += kept_hello_bytes + copied_certificate_bytes
    assert (shortage.memory, shortage.needed_bytes) == ("RAM", needed)
    assert shortage.missing_bytes == needed - 32 * 1024
    assert "does-not-fit" in result.warning_codes
    assert for_a_month(SMALL_CHIP, CLASSICAL).shortages == for_a_month(PURE).shortages == []


def test_a_longer_chain_needs_a_longer_buffer_and_a_longer_copy():
    short, long = (
        for_a_month(SMALL_CHIP, PURE, {"security.certificates.server": each}).shortages[0]
        for each in ("4000 B", "9000 B")
    )
    assert long.missing_bytes - short.missing_bytes == 2 * 5000


def test_flash_can_be_short_too():
    chip = {"device": {"board": "stm32f410", "radio": "at86rf233"}}
    assert {each.memory for each in for_a_month(chip, PURE).shortages} == {"flash", "RAM"}


def test_a_small_chip_checks_its_updates_by_the_build_for_less_ram():
    result = for_a_month(SMALL_CHIP, UPDATES, {"ota.signature": "ml-dsa-65"})
    assert result.shortages == []
    assert any("too little RAM for the usual build of ml-dsa-65" in w for w in result.warnings)


def test_run_exits_with_1_and_check_refuses_what_does_not_fit():
    settings = {**NO_ENGINES, **SMALL_CHIP, **HYBRID, "link.stack": "bare", "link.loss": "null"}
    options = [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]
    done = CliRunner().invoke(main, ["run", str(SOIL), *options])
    assert done.exit_code == 1
    assert "does not fit: 17," in done.output and "B of RAM are missing" in done.output
    budget = {"budgets": {"mean_current_a": {"max": "1 A"}}}
    with pytest.raises(cipherwatt.InputError, match=r"does not fit the cc2538.*B are missing"):
        cipherwatt.check(SOIL, set={**settings, "link.loss": None, **budget})


# Comparing


def ladder(changes):
    items = ladder_of([Item(cipherwatt.load(SOIL, set=changes)._resolved)])
    return [each.content.settings for each in items]


def test_the_steps_differ_in_their_algorithms_alone():
    steps = ladder({"security.certificates.server": "1600 B"})
    assert [(s.security.key_share, s.security.signature, s.ota.signature) for s in steps] == [
        (None, None, "ecdsa"),
        ("x25519mlkem768", None, "ecdsa"),
        ("ml-kem-768", "ml-dsa-44", "ml-dsa-44"),
    ]
    assert {(s.security.type, s.security.handshake.timeout) for s in steps} == {("dtls1.3", 9)}
    chains = [(s.security.certificates.server, s.security.certificates.depth) for s in steps]
    assert chains == [(1600, 2), (1600, 2), (1600 + 2 * (3898 - 301), 2)]


def test_the_last_step_keeps_the_scenarios_own_algorithms():
    own = {**PURE, "security.signature": "ml-dsa-65", "ota.signature": "lms"}
    first, _, last = ladder({**own, "security.key_exchange": None})
    assert (last.security.signature, last.ota.signature) == ("ml-dsa-65", "lms")
    assert (first.security.key_exchange, first.security.signature) == ("ecdhe-ecdsa", None)


def test_the_steps_need_one_scenario_with_tls_or_dtls():
    with pytest.raises(cipherwatt.InputError, match="from one scenario"):
        cipherwatt.compare(SOIL, SOIL, post_quantum=True)
    with pytest.raises(cipherwatt.InputError, match="needs TLS or DTLS, and this is none"):
        cipherwatt.compare(SOIL, set={"security": None}, post_quantum=True)
    with pytest.raises(cipherwatt.InputError, match="cannot make the step post-quantum"):
        cipherwatt.compare(SOIL, set={"security.certificates.server": "15 KiB"}, post_quantum=True)
    own = {"elf": "app.elf", "functions": {"handshake": "connect"}}
    with pytest.raises(cipherwatt.InputError, match="every step by this one function"):
        cipherwatt.compare(SOIL, set={"device.firmware": own}, post_quantum=True)


def test_a_steps_computing_is_what_its_cycles_take(tmp_path, no_page):
    plain = {
        **NO_ENGINES,
        **LOSSLESS,
        "link": {"type": "wifi", "idle": "off"},
        "device": {"radio": "atwinc1500", "dc_dc_voltage": "0 V", "cpu_current": "3 mA"},
        "battery": {**IDEAL, "voltage": "3.3 V"},
        # The module's estimated currents would spread the lives too far for a check by hand.
        "device.join_time": "2 s",
        "device.join_current": "84 mA",
        "model_error": False,
        "security.handshake.every": "1 h",
        **dict.fromkeys(("rng", "ota")),
    }
    compared = cipherwatt.compare(SOIL, set=plain, post_quantum=True, out=tmp_path)
    results = [each.result for each in compared.entries]
    for step, before, after in zip(compared.steps[1:], results, results[1:], strict=False):
        old, new = (each.operations["handshake"] for each in (before, after))
        assert step.handshakes[0].charge_c == pytest.approx(new.charge_c, rel=0.05)
        more_a = (new.cycles - old.cycles) / 64e6 * 3e-3 / HOUR
        by_hand_s = after.lifetime_s.median * more_a / before.mean_current_a
        assert step.causes.computing_s == pytest.approx(by_hand_s, rel=0.05)
        assert step.causes.radio_s > 0
        # An ideal cell gives all of its charge, whatever the peaks.
        assert step.causes.brownout_s == pytest.approx(0, abs=0.02 * abs(by_hand_s))
        parts_s = step.causes.computing_s + step.causes.radio_s
        assert parts_s == pytest.approx(step.life_lost_s.typical, rel=0.15)
    saved = json.loads((tmp_path / "compare.json").read_text())
    assert [step["after"] for step in saved["steps"]] == [
        "no secure channel",
        "classical",
        "hybrid",
    ]
    with open(tmp_path / "compare.csv", newline="") as file:
        assert "step.radio_s" in csv.DictReader(file).fieldnames


def test_the_failures_of_a_handshake_show_where_no_frame_is_repeated():
    """The hybrid's second hello has 13 frames in one datagram, of which 0.7 ** 13 is 1 %."""
    fragile = {**NO_ENGINES, **HYBRID, "link": {"stack": "bare", "mac_attempts": 1}, "ota": None}
    scenario = cipherwatt.load(SOIL, set=fragile)._resolved
    lossless, lossy = (handshake_at(scenario, loss) for loss in (0.0, 0.3))
    assert lossless.failure_rate == 0
    assert lossy.failure_rate > 0.9


@pytest.mark.long
def test_the_radio_decides_the_soil_sensors_post_quantum_steps():
    engines = [part for key, value in NO_ENGINES.items() for part in ("--set", f"{key}={value}")]
    command = ["compare", str(SOIL), "--post-quantum", *engines]
    done = CliRunner().invoke(main, [*command, "--json"])
    classical, hybrid, pure = json.loads(done.stdout)["steps"]
    assert classical["causes"]["computing_s"] > classical["causes"]["radio_s"] > 0
    assert hybrid["causes"]["radio_s"] > 5 * hybrid["causes"]["computing_s"] > 0
    assert pure["causes"]["radio_s"] > -pure["causes"]["computing_s"] > 0
    for step in (classical, hybrid, pure):
        assert [each["frame_loss"] for each in step["handshakes"]] == [0, 0.1, 0.3]
        assert all(each["failure_rate"] < 0.001 for each in step["handshakes"])
        charges_c = [each["charge_c"] for each in step["handshakes"]]
        assert charges_c == sorted(charges_c)
