"""`device.firmware`: a scenario priced by the functions of a user's ELF."""

import json

import pytest
from images import build, function
from support import BARE, IDEAL, SOIL, cli

import cipherwatt

CLOCK_HZ, CPU_A, SLEEP_A, WAKE_S = 64e6, 3.3e-3, 2.94e-6, 20e-6
TURNS = {"sense": 20_000, "pack": 1000, "shake": 300_000, "stir": 5000, "verify": 100_000}


def image(folder, **changed):
    turns = {**TURNS, **changed}
    loops = [function(n, f"ldr r0, ={turns[n]}; 1: subs r0, #1; bne 1b; bx lr") for n in turns]
    source = "".join(f"void {name}(void);" for name in turns)
    source += f"int main(void) {{ {'(); '.join(turns)}(); }}"
    return build(folder, "nrf52840", source, "".join(loops))


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return image(tmp_path_factory.mktemp("own"))


def sensing(elf, load=(), **firmware):
    firmware = {"elf": str(elf), "functions": {"sensor": "sense"}, **firmware}
    return {
        "device": {"board": "nrf52840", "firmware": firmware},
        "battery": IDEAL,
        "loads": {"sensor": {"every": "1 s", **dict(load)}},
    }


@pytest.mark.parametrize(
    ("load", "extra_s", "extra_c"),
    [
        ({}, 0, 0),
        ({"current": "2 mA"}, 0, 2e-3 * 60_000 / CLOCK_HZ),
        ({"current": "2 mA", "duration": "5 ms"}, 5e-3, 2e-3 * 5e-3),
    ],
)
def test_a_load_is_its_function_and_what_else_it_draws(elf, load, extra_s, extra_c):
    result = cipherwatt.run(sensing(elf, load))
    sensor, computing_s = result.operations["sensor"], 60_000 / CLOCK_HZ
    assert sensor.cycles == pytest.approx(60_000, abs=20)
    assert sensor.duration_s == pytest.approx(computing_s + extra_s, rel=0.01)
    mean_a = SLEEP_A + CPU_A * (WAKE_S + computing_s) + extra_c
    assert result.mean_current_a == pytest.approx(mean_a, rel=0.02)
    assert result.engines.firmware == "renode"


def test_a_sweep_runs_it_once_even_with_a_script(elf, tmp_path):
    (tmp_path / "quiet.resc").write_text("# No stimulus.")
    scenario = sensing(elf, script=str(tmp_path / "quiet.resc"))
    vary = {"loads.sensor.every": ["1 s", "2 s"]}
    swept = cipherwatt.sweep(scenario, vary=vary, out=tmp_path / "out", jobs=1)
    manifest = json.loads((swept.folder / "manifest.json").read_text())
    assert (swept.failed, len(manifest["engine_results"])) == (0, 1)
    assert len(manifest["study"]["files"]) == 2


@pytest.mark.long
def test_every_operation_can_be_the_users(elf):
    functions = {"reading": "pack", "handshake": "shake", "reseed": "stir", "ota": "verify"}
    firmware = {"elf": str(elf), "functions": functions}
    settings = {"device.firmware": firmware, "link.engine": "analytic", "security.type": "dtls1.2"}
    [entry] = cipherwatt.compare(SOIL, set=settings | BARE).entries
    # A policy is priced by leaving it out, and its function with it.
    assert [each.life_lost_s.median > 0 for each in entry.price_of_security] == [True] * 5
    operations = entry.result.operations
    for name in ("reading", "handshake", "reseed"):
        assert operations[name].cycles == pytest.approx(3 * TURNS[functions[name]], abs=20)
    # Its records are still those of our firmware.
    assert operations["ota"].cycles > 3 * TURNS["verify"]


@pytest.mark.long
def test_a_rebuilt_file_is_measured_again_and_fails_its_budget(tmp_path):
    image(tmp_path / "build")
    budgets = {
        "operations.sensor.cycles": {"max_increase": "5 %"},
        "firmware.flash_bytes": {"max": "1 KiB"},
    }
    scenario = tmp_path / "s.yaml"
    scenario.write_text(json.dumps({**sensing("build/app.elf"), "budgets": budgets}))
    saved = cipherwatt.run(scenario, out=tmp_path / "base")
    assert 0 < saved.firmware.flash_bytes < 1024
    assert cipherwatt.run(saved.scenario).to_json() == saved.to_json()
    image(tmp_path / "build", sense=22_400)
    done = cli("check", scenario, "--baseline", tmp_path / "base")
    assert done.returncode == 1, done.stderr
    assert "sensor +12 % cycles, battery" in done.stdout
    assert "1 failed, 1 passed" in done.stdout


@pytest.mark.parametrize(
    ("firmware", "expected"),
    [
        ({"functions": {"sensor": "sens"}}, "device.firmware.*no symbol 'sens'"),
        ({"functions": {"senser": "sense"}}, "no such operation\n  Did you mean 'sensor'"),
        ({"functions": {}}, "device.firmware.functions: there are none"),
        ({"elf": "absent.elf"}, "device.firmware.*absent.elf.*cannot be read"),
    ],
)
def test_wrong_firmware_is_refused_at_its_key(elf, firmware, expected):
    scenario = sensing(elf)
    scenario["device"]["firmware"].update(firmware)
    with pytest.raises(cipherwatt.InputError, match=expected):
        cipherwatt.run(scenario)


def test_a_function_that_needs_no_stack_meets_a_budget_on_its_stack(elf):
    budgets = {"operations.sensor.stack_bytes": {"max": "100 B"}}
    [finding] = cipherwatt.check({**sensing(elf), "budgets": budgets}).findings
    assert (finding.status, finding.message) == ("passed", "0 B")
