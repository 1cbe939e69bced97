"""Entropy sources against calculations by hand and the papers, and what a handshake draws."""

import jsonschema
import pytest
from support import DAY, IDEAL, STEADY

import cipherwatt
from cipherwatt.build.computing.crypto import Crypto
from cipherwatt.build.computing.random_costs import RandomCosts
from cipherwatt.build.engines import RunningEngines
from cipherwatt.build.notes.source_warnings import source_warnings
from cipherwatt.build.pricing.pricer import Pricer
from cipherwatt.build.usage import Usage
from cipherwatt.model.samples import ParameterSamples
from cipherwatt.protocols.randomness import random_draws
from cipherwatt.protocols.security_settings import Security

CPU_A = 3.3e-3
RESEED_S = 31_066 / 64e6
HOURLY = {"reseed": {"every": "1 h"}}


def scenario(source, board="nrf52840", device=(), **rng):
    """A seed reads what it needs and no more, which is what the papers timed."""
    return {
        "device": {"board": board, "engine": "table", **STEADY, **dict(device)},
        "battery": {**IDEAL, "capacity": "100 Ah", "voltage": "3.3 V"},
        "horizon": "30 d",
        "rng": {"source": str(source), "read_size": "1 B", **rng},
    }


def random_costs(*arguments, **rng):
    resolved = cipherwatt.load(scenario(*arguments, **rng))._resolved
    return RandomCosts(
        Crypto(resolved, Pricer(resolved, ParameterSamples(1)), RunningEngines(resolved))
    )


def time_and_charge(cost):
    return cost.duration_s, cost.charge_c.mean()


@pytest.mark.parametrize(
    ("rng", "read"),
    [
        ({}, 128),
        ({"reseed": {"preset": "mbedtls", "every": "1 h", "trigger": "timer"}}, 128),
        ({"reseed": {"every": "1 h", "bits": 384}}, 128),
        ({"generator": "hmac-drbg"}, 128),
        ({"generator": "chacha20-drng"}, 32),
        ({"read_size": "32 B"}, 32),
        ({"read_size": "1 B", "reseed": {"every": "1 h", "bits": 384}}, 48),
    ],
)
def test_mbed_tls_asks_its_source_for_128_bytes(rng, read):
    def reseed_s(byte_time):
        device = {"trng_byte_time": byte_time}
        written = scenario("trng", device=device, **{**HOURLY, "read_size": None, **rng})
        return cipherwatt.run(written).operations["reseed"].duration_s

    assert reseed_s("101 us") - reseed_s("1 us") == pytest.approx(read * 100e-6)


def test_a_stock_reseed_on_a_coin_cell_takes_148_microjoules():
    written = scenario("trng", **HOURLY, read_size=None) | {"battery": {"model": "cr2032"}}
    reseed = cipherwatt.run(written, set={"horizon": "30 y"}).operations["reseed"]
    assert reseed.energy_j == pytest.approx(148e-6, rel=0.02)


def test_a_pool_that_fills_by_itself_is_not_drained_for_128_bytes():
    rng = {"entropy_per_bit": "100 %"}
    stock, least = (
        random_costs("interrupt-timing", read_size=size, **rng).reseed(256)
        for size in (None, "1 B")
    )
    assert stock.duration_s == least.duration_s


@pytest.mark.parametrize(
    ("source", "device", "rng"),
    [
        ("trng", {}, {"generator": "none"}),
        ("trng", {"costs": "measured"}, HOURLY),
        ("interrupt-timing", {}, HOURLY),
    ],
)
def test_a_read_size_without_an_effect_is_named(source, device, rng):
    result = cipherwatt.run(scenario(source, device=device, read_size="64 B", **rng))
    assert any("rng.read_size has no effect" in each for each in result.warnings)


def test_the_boards_rng_takes_the_devices_overrides():
    device = {"trng_byte_time": "10 us", "trng_start_time": "1 ms", "trng_current": "2 mA"}
    cost = random_costs("trng", "nrf52840", device).reseed(256)
    wait_s = 1e-3 + 32 * 10e-6
    expected = (RESEED_S + wait_s, RESEED_S * CPU_A + wait_s * (CPU_A + 2e-3))
    assert time_and_charge(cost) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("size", "seconds", "joules", "error"),
    [(32, 6.55e-3, 382e-6, 1e-6), (256, 52.8e-3, 3.11e-3, 0.02), (1024, 0.213, 12.6e-3, 0.035)],
)
def test_the_quantum_rng_gives_zimmerlis_longer_reads_from_the_shortest(
    size, seconds, joules, error
):
    cost = random_costs("idq6mc1").entropy(size)
    assert time_and_charge(cost) == pytest.approx((seconds, joules / 3.3), rel=error)


def test_on_another_board_the_time_holds_and_the_cpu_is_that_boards():
    cost = random_costs("idq6mc1", "esp32").entropy(32)
    expected = (6.55e-3, 319e-6 / 2.8 + 6.55e-3 * 68e-3)
    assert time_and_charge(cost) == pytest.approx(expected, rel=2e-3)
    assert cost.basis == "composed"


def test_a_secure_element_gives_whole_blocks():
    source = random_costs("atecc508a", "stm32f410")
    assert source.entropy(4).duration_s == pytest.approx(11.61e-3, rel=1e-3)
    assert source.entropy(32).charge_c.mean() == pytest.approx(280e-6 / 3.3, rel=1e-3)
    assert source.entropy(33).duration_s == pytest.approx(2 * 11.61e-3, rel=1e-3)


def test_the_cryptocell_costs_its_latency_at_every_call():
    source = random_costs("cc310")
    assert source.entropy(4).duration_s == source.entropy(256).duration_s
    assert source.entropy(4).duration_s == pytest.approx(96e-3, rel=1e-3)
    assert source._crypto.cost("ctr-drbg/generate", 4, "rng").duration_s < 0.2e-3


def test_half_the_entropy_takes_twice_the_bytes_and_a_hash():
    source = random_costs("trng-raw")
    expected_s = RESEED_S + 64 * 30e-6 + 7493 / 64e6
    assert source.reseed(256).duration_s == pytest.approx(expected_s, rel=1e-3)
    assert source.entropy(32).duration_s == pytest.approx(32 * 30e-6, rel=1e-3)


def test_standby_costs_more_than_all_the_reseeds_until_the_source_is_gated():
    kept, gated = (
        cipherwatt.run(scenario("optiga-trust-m", power_gated=gate, **HOURLY))
        for gate in (False, True)
    )
    assert kept.energy_j["entropy_standby"] == pytest.approx(70e-6 * 30 * DAY * 3.3, rel=1e-3)
    assert kept.energy_j["entropy_standby"] > 1000 * kept.energy_j["reseed"]
    assert "entropy_standby" not in gated.energy_j
    assert gated.energy_j["sleep"] == pytest.approx(kept.energy_j["sleep"])
    starts_j = 720 * 15e-3 * (CPU_A + 4.7e-3) * 3.3
    assert gated.energy_j["reseed"] - kept.energy_j["reseed"] == pytest.approx(starts_j, rel=0.01)


@pytest.mark.parametrize("gated", [False, True])
def test_seeding_pays_the_start_up_once(gated):
    cost = random_costs("optiga-trust-m", power_gated=gated).seeding(256)
    assert cost.duration_s == pytest.approx(15e-3 + 13.9812e-3 + RESEED_S, rel=1e-3)


def test_interrupts_gather_while_the_cpu_sleeps():
    source = random_costs("interrupt-timing", sample_interval="1 s", reseed={"every": "1 min"})
    seeding, reseed = source.seeding(256), source.reseed(256)
    assert seeding.duration_s == pytest.approx(256 + reseed.duration_s)
    assert seeding.charge_c == pytest.approx(reseed.charge_c)
    warnings = source_warnings(source._scenario, source._pricer.samples)
    assert any("takes 4.27 min to gather 256 bits" in each.message for each in warnings)


def test_sram_is_hashed_once_and_cannot_be_called():
    source = random_costs("sram-puf")
    hashing = source._crypto.cost("sha256", 762, "rng")
    assert source.seeding(256).duration_s == pytest.approx(RESEED_S + hashing.duration_s, rel=1e-3)
    assert cipherwatt.load(scenario("sram-puf"))._resolved.entropy_only_at_power_up
    assert not cipherwatt.load(scenario("trng"))._resolved.entropy_only_at_power_up
    with pytest.raises(cipherwatt.InputError, match="only after a power cycle"):
        source.entropy(4)


def test_radio_noise_comes_from_the_radio_that_is_fitted():
    cost = random_costs("radio-noise", "samd21", {"radio": "at86rf233"}).entropy(32)
    seconds = 0.416e-3 + 8 * 150.48e-6
    assert time_and_charge(cost) == pytest.approx((seconds, seconds * 17.1e-3), rel=0.01)


@pytest.mark.parametrize("board", ["samd21", "msp432"])
def test_seeding_that_is_not_known_is_none_and_leaves_no_trace(board):
    source = random_costs("trng", board)
    assert (source.seeding(256), source._pricer.usage) == (None, Usage())


def test_your_own_file_extends_ours_and_loads_again_from_anywhere(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: se050\nbyte_time: 1 ms\nidle_current: 3 uA\n")
    (tmp_path / "s.yaml").write_text(
        "device: {board: nrf52840, engine: table}\nbattery: {model: cr2032}\n"
        "rng: {source: mine.yaml, reseed: {every: 1 h}, call_time: {value: 5 ms, spread: 10 %}}\n"
    )
    result = cipherwatt.run(tmp_path / "s.yaml")
    reading_s = 5e-3 + 128 * 1e-3
    assert result.operations["reseed"].duration_s == pytest.approx(RESEED_S + reading_s, rel=2e-3)
    jsonschema.validate(result.scenario, cipherwatt.schema())
    assert cipherwatt.run(result.scenario).to_json() == result.to_json()


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        (scenario("trng", power_gated=True), "power_gated has no effect"),
        (scenario("se050", start_time="1 s", generator="none"), "rng.start_time has no effect"),
        (scenario("se050", "nrf52840", {"trng_byte_time": "1 us"}), "trng_byte_time has no effect"),
        (scenario("idq6mc1"), "idle current of idq6mc1 is our estimate"),
    ],
)
def test_what_does_nothing_or_is_a_guess_warns(written, warning):
    assert any(warning in each for each in cipherwatt.run(written).warnings)


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        (scenario("se50"), "rng.source: unknown entropy source .*\n.*mean 'se050'"),
        (scenario("cc310", "samd21"), "rng.source: .*not known for the board samd21"),
        (scenario("trng-raw", "stm32f410"), "not known for the board stm32f410"),
        (scenario("radio-noise"), "not known for the board nrf52840\n.*at86rf233"),
        (scenario("trng", "samd21", **HOURLY), "device.trng_byte_time: this scenario needs it"),
        (scenario("se050", device={"costs": "measured"}, **HOURLY), "measured with the chip's RNG"),
        (scenario("trng", entropy_per_bit="0 %"), "rng.entropy_per_bit: .*too small"),
    ],
)
def test_a_source_that_cannot_be_priced_is_refused(written, problem):
    with pytest.raises(cipherwatt.InputError, match=problem):
        cipherwatt.run(written)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("current: 1 mA", "gives no time"), ("measured: zimmerli/x", r"yaml:1:\d+: measured: ")],
)
def test_a_file_without_a_time_is_refused(tmp_path, text, problem):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(cipherwatt.InputError, match=problem):
        cipherwatt.load(scenario(tmp_path / "mine.yaml"))


@pytest.mark.parametrize("name", [each.name for each in cipherwatt.list("entropy")])
def test_every_source_seeds_and_says_what_it_rests_on(name):
    result = cipherwatt.run(scenario(name, device={"radio": "at86rf233"}))
    source = random_costs(name, "nrf52840", {"radio": "at86rf233"})
    assert source.seeding(256).duration_s > RESEED_S
    figures = [*result.sources, *source._pricer.samples.figures.values()]
    ours = [each for each in figures if each.source != "scenario"]
    assert all(each.source and each.basis != "user" for each in ours)


# The size of each request, as a host build of Mbed TLS 3.6.6 made them.
COUNTED = [
    ("dtls1.2 psk", False, [32]),
    ("dtls1.2 dhe-psk 4096", False, [32, 512]),
    ("dtls1.2 dhe-rsa mutual", False, [32, 256, 128, 128, 28, 28]),
    ("dtls1.2 ecdhe-ecdsa secp224r1", False, [32, 28, 28, 28]),
    ("dtls1.2 ecdhe-ecdsa secp521r1 mutual", False, [32, 66, 66, 66, 66, 66]),
    ("dtls1.2 ecdhe-ecdsa x25519 mutual", False, [32, 32, 32, 32, 32, 32]),
    ("dtls1.2 ecdhe-ecdsa mutual", True, [32]),
    ("tls1.2 ecdhe-rsa mutual", False, [32, 32, 32, 32, 128, 128, 28, 28]),
    ("tls1.3 psk", False, [32]),
    ("tls1.3 ecdhe-rsa 4096 mutual", False, [32, 32, 32, 32, 32, 256, 256, 28, 28]),
    ("tls1.3 ecdhe-ecdsa secp384r1 mutual", False, [32, 48, 48, 48, 48, 48]),
    ("tls1.3 ecdhe-ecdsa secp384r1 mutual", True, [32, 48, 48, 48]),
]


def security(words):
    kind, keys, *others = words.split()
    names = {"mutual": "authentication", "4096": "rsa_bits"}
    return Security(type=kind, key_exchange=keys, **{names.get(w, "curve"): w for w in others})


@pytest.mark.parametrize(("words", "resumed", "sizes"), COUNTED)
def test_a_handshake_draws_what_mbed_tls_does(words, resumed, sizes):
    assert random_draws(security(words), resumed) == (len(sizes), sum(sizes))


def test_edhoc_draws_a_key_and_blinds_four_multiplications():
    assert random_draws(security("oscore edhoc"), False) == (5, 160)
    assert random_draws(security("oscore psk"), False) == (0, 0)
    assert random_draws(Security(), False) == (0, 0)
