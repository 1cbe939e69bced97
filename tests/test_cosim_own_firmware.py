"""Users' firmware on the port, `check --cosim`, and what happens when something hangs or dies."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from images import build, tool
from support import COMMAND, IDEAL, ROOT, cli
from test_engine_failures import eventually, processes_using

import cipherwatt
from cipherwatt.budgets.baseline import read_baseline
from cipherwatt.budgets.judging import judge

PORT = ROOT / "emulation/port"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Built by the manual's own command."""
    folder = shutil.copytree(PORT, tmp_path_factory.mktemp("user") / "port") / "example"
    [command] = re.findall(
        r"(?m)^arm-none-eabi-gcc (.*)", (ROOT / "docs/reference/cosim.md").read_text()
    )
    tool("gcc", *shlex.split(command), "-Wall", "-Wextra", "-Werror", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def checked(example):
    life = {"budgets.lifetime_s.p05.min": "1 y"}
    return cipherwatt.check(example / "scenario.yaml", set=life, cosim=True, out=example / "out")


def own(folder, body, board="nrf52840", **cosim):
    code = f'#include "cipherwatt.h"\nint main(void) {{ {body} }}'
    elf = build(folder, board, code, flags=[f"-I{PORT}"])
    device = {"board": board, "radio": "at86rf233"}
    cosim = {"firmware": str(elf), "duration": "1 min", **cosim}
    link = {"type": "6lowpan", "server": "local", "stack": "bare"}
    return {"device": device, "battery": IDEAL, "link": link, "cosim": cosim}


def test_the_example_repeats_its_lost_reading_and_meets_its_budgets(example, checked):
    assert [each.status for each in checked.findings] == ["passed", "passed", "skipped"]
    result, reading = checked.result, checked.result.operations["reading"]
    assert (reading.count, result.server.request_count, result.server.dropped_count) == (10, 10, 1)
    assert reading.sent_bytes == 8 * 11 / 10
    assert re.search(r"(?m)^62\.00\d+ firmware: no answer$", (example / "out/uart.log").read_text())


def test_a_saved_cosim_is_a_baseline_for_another_and_not_for_run(example, checked):
    budgets = {"operations.reading.energy_j": {"max_increase": "1 %"}}
    scenario = cipherwatt.load(example / "scenario.yaml", set={"budgets": budgets})
    before = checked.result.to_dict()
    before["operations"]["reading"]["energy_j"] /= 1.25
    (example / "before.json").write_text(json.dumps(before))
    outcome = judge(scenario._resolved, checked.result, read_baseline(example / "before.json"))
    assert not outcome.passed
    assert outcome.summary == "reading +25 % energy, mean current unchanged"
    with pytest.raises(cipherwatt.InputError, match="a result of `cosim`"):
        cipherwatt.check(scenario, baseline=example / "out")


def test_a_baseline_under_other_conditions_is_a_warning(example, checked):
    before = checked.result.to_dict()
    file, scenario = example / "other.json", cipherwatt.load(example / "scenario.yaml")._resolved
    file.write_text(json.dumps(before))
    assert "baseline" not in " ".join(judge(scenario, checked.result, read_baseline(file)).warnings)
    before["elapsed_s"], before["scenario"]["cosim"]["faults"] = 3600, {"drop": [5]}
    file.write_text(json.dumps(before))
    warnings = " ".join(judge(scenario, checked.result, read_baseline(file)).warnings)
    assert "covers 1 h and this run 10 min" in warnings
    assert "other cosim.faults" in warnings


def test_a_check_without_the_firmware_says_how_to_run_it(example):
    with pytest.raises(cipherwatt.InputError) as raised:
        cipherwatt.check(example / "scenario.yaml")
    assert "add --cosim" in raised.value.fix


def test_names_ignore_case_uart_lines_keep_time_and_a_futile_run_warns(tmp_path):
    body = """
        cw_begin("reading"); cw_send("\\x40\\x02\\x00\\x01", 4); cw_end(true);
        cw_begin("READING"); cw_end(true);
        REGISTER(0x4000440C) = 0x2008;
        while (cw_now_us() < 50000) {}
        REGISTER(0x40004404) = '!';
        REGISTER(0x40004404) = '\\n';
        cw_receive(0, 0, CW_FOREVER);
    """
    scenario = own(tmp_path, body, "stm32f410")
    scenario["security"] = {"type": "dtls1.2"}
    scenario["traffic"] = {"Reading": {"every": "1 min", "payload": "1 B"}}
    result = cipherwatt.cosim(scenario, out=tmp_path / "out")
    assert {name: each.count for name, each in result.operations.items()} == {"Reading": 2}
    assert re.search(r"(?m)^0\.0500\d+ usart2: !$", (tmp_path / "out/uart.log").read_text())
    warnings = " ".join(result.warnings)
    assert "waited in cw_receive with no deadline" in warnings
    assert "ignores all that is not DTLS" in warnings


def test_the_port_keeps_its_promises_and_a_halt_fails_the_check(tmp_path):
    body = """
        uint8_t bytes[2] = {0x0F, 0xF0}, noise[2];
        cw_begin("=store");
        cw_flash_erase_page(4096);
        cw_flash_write(4097, bytes, 1);
        cw_flash_write(4097, "\\x3C", 1);
        cw_flash_read(4096, bytes, 2);
        cw_end(bytes[0] == 0xFF && bytes[1] == 0x0C);
        cw_begin("wait");
        for (uint64_t end = cw_now_us() + 2000; cw_now_us() < end;) {}
        cw_end(true);
        cw_begin("ping");
        cw_keep_listening(true);
        cw_send("\\x40\\x00\\x00\\x01", 4);
        for (uint64_t end = cw_now_us() + 10000; cw_now_us() < end;) {}
        cw_end(cw_receive(bytes, 1, 0) == 1 && bytes[0] == 0x70);
        REGISTER(0x4000440C) = 0x2008;
        REGISTER(0x40004404) = '!';
        cw_sleep_until(2000000);
        cw_entropy(noise, 2);
        REGISTER(0x40080000) = 4;
        while (!(REGISTER(0x40080004) & 1)) {}
        cw_halt(REGISTER(0x40080008) == ~0u && noise[1] == 0xFF ? "stuck \\x1b[2J" : "fine");
    """
    scenario = own(tmp_path, body, "stm32f410", faults={"stuck_rng": "1 s"})
    scenario["budgets"] = {f"operations.{n}.failure_rate": {"max": 0} for n in ("=store", "ping")}
    (tmp_path / "s.json").write_text(json.dumps(scenario))
    done = cli("check", "s.json", "--cosim", "--out", "out", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "gave up: stuck \\x1b[2J" in done.stdout
    assert done.stdout.endswith("1 failed, 2 passed\n")
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert result["operations"]["wait"]["duration_s"] == pytest.approx(0.002, rel=0.002)
    assert "usart2: !" in (tmp_path / "out/uart.log").read_text()
    assert ",'=store," in (tmp_path / "out/timeline.csv").read_text()


@pytest.mark.long
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for (volatile int i = 0;; i++) {}", r"hung in main at 0x\w+: it computed for 10 ms"),
        ('__asm__("wfi");', r"hung in main at 0x\w+: it waits for an interrupt"),
        ('cw_begin("ask"); cw_receive(0, 0, CW_FOREVER);', "hung in 'ask': it waits with no dead"),
    ],
)
def test_firmware_that_hangs_is_named_and_its_record_is_kept(tmp_path, monkeypatch, body, expected):
    scenario = own(tmp_path, f'cw_log("started"); {body}', "samd21", watchdog="10 ms")
    (tmp_path / "result.json").write_text("{}")
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path))
    with pytest.raises(cipherwatt.EngineError, match=f"the firmware {expected}") as raised:
        cipherwatt.cosim(scenario, out=tmp_path)
    assert raised.value.message.endswith("firmware: started")
    assert raised.value.message.startswith("After 10") == ("computed" in expected)
    assert "started" in (tmp_path / "uart.log").read_text()
    assert not (tmp_path / "result.json").exists()
    assert processes_using(tmp_path) == {}


@pytest.mark.long
@pytest.mark.parametrize(
    ("victim", "expected"),
    [
        ("Renode.dll", "error: Renode crashed"),
        ("/worker", "error: The ns-3 worker crashed"),
        ("/live-peer", "error: The DTLS server crashed"),
    ],
)
def test_whichever_dies_is_named_and_no_process_is_left(example, tmp_path, victim, expected):
    command = [*COMMAND, "cosim", "scenario.yaml", "--set=cosim.duration=30d", "--json"]
    command.append("--set=security.type=dtls1.2")
    environment = {**os.environ, "CIPHERWATT_CACHE": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=example, env=environment, **pipes) as run:
        try:
            eventually(lambda: any("live-peer" in c for c in processes_using(tmp_path).values()))
            [pid] = [pid for pid, line in processes_using(tmp_path).items() if victim in line]
            os.kill(pid, signal.SIGKILL)
            output, errors = run.communicate(timeout=120)
        finally:
            run.kill()
    assert (run.returncode, output) == (3, "")
    assert expected in errors
    assert "Traceback" not in errors
    assert eventually(lambda: not processes_using(tmp_path))
