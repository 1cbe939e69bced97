"""What a result says that it assumes, and the settings that it offers to win life back."""

import re
from dataclasses import replace

import pytest
from support import BARE, NO_ENGINES, ROOT, SLEEPER, SOIL, cli

import cipherwatt

WITHOUT_ID = {**NO_ENGINES, "security.connection_id": False}


def test_the_advised_setting_gives_the_advised_life():
    result = cipherwatt.run(SOIL, set=WITHOUT_ID)
    [advice] = result.advice
    assert advice.share == result.energy_j["handshake"] / result.total_energy_j > 0.7
    assert "`security.connection_id: true` gives 4." in advice.text
    assert "after_silence" not in advice.text
    followed = cipherwatt.run(SOIL, set={**WITHOUT_ID, "security.connection_id": True})
    assert followed.lifetime_s.median == advice.lifetime_s
    assert followed.advice == []
    again = cipherwatt.run(result.scenario)
    assert replace(again, advice=[]) == replace(result, advice=[])


def test_the_advice_names_a_key_that_the_scenario_sets_and_that_must_change_too():
    changes = {**WITHOUT_ID, "security.handshake.after_silence": "2 min"}
    [advice] = cipherwatt.run(SOIL, set=changes).advice
    printed = dict(re.findall(r"`([\w.]+): ([^`]+)`", advice.text))
    followed = cipherwatt.run(SOIL, set=changes | printed, advice=False)
    assert followed.lifetime_s.median == advice.lifetime_s


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"security.handshake.after_silence": "5 min"}, "security.handshake.after_silence"),
        ({"security.connection_id": False, "link.nat_timeout": "1 min"}, "security.connection_id"),
        ({"rng.reseed.every": "10 s"}, "rng.reseed.every"),
        ({"security.handshake.every": "1 h"}, "security.resumption"),
        (
            {
                "device.reboots.every": "10 min",
                "security.key_exchange": "psk",
                "security.authentication": "server",
            },
            "ota.check_at_boot",
        ),
    ],
)
def test_a_costly_policy_is_named_with_its_key(changes, key):
    changes = {**NO_ENGINES, **BARE, **changes}
    advice = cipherwatt.run(SOIL, set=changes).advice[0]
    assert f"`{key}: " in advice.text
    followed = cipherwatt.run(SOIL, set=changes | advice.set, advice=False)
    assert followed.lifetime_s.median == advice.lifetime_s


def test_a_life_is_for_the_chip_alone_until_the_boards_current_is_given():
    def assumptions(**changes):
        return cipherwatt.run(SOIL, set={**NO_ENGINES, **changes}).assumptions

    server, stack, chip, mild = assumptions()
    assert server == "The server `cloud`: 50 ms away, a NAT that forgets in 2 min."
    assert stack.startswith("The stack `thread`")
    assert chip.startswith("The chip alone.")
    assert assumptions(**{"device.sleep_current": "4 uA", "link.server": "local"}) == [
        "The server `local`: no delay, no NAT.",
        stack,
        mild,
    ]
    assert mild == "Mild conditions: the battery stays at 20 degC; the radio sends at 0 dBm."
    site = {"battery.temperature": "5 degC", "link.tx_power": "8 dBm"}
    assert assumptions(**site)[-1] == chip
    assert assumptions(**site, **{"link.loss": None})[-1].endswith(": the link loses nothing.")
    assert not any("server" in each for each in cipherwatt.run(SLEEPER).assumptions)


def test_a_timeout_that_the_firmware_does_not_expect_is_an_assumption():
    changes = {**WITHOUT_ID, **BARE, "link.nat_timeout": "2 min"}
    result = cipherwatt.run(SOIL, set=changes, advice=False)
    assert "finds that out by going unanswered" in result.assumptions[1]


def test_a_server_whose_every_figure_is_overridden_is_named_as_unused():
    spelled_out = cipherwatt.load(SOIL, set=NO_ENGINES).to_dict()
    result = cipherwatt.run(spelled_out, set={"link.server": "local"}, advice=False)
    assert result.assumptions[0].startswith("The server `local`, as your settings change it: 50 ms")
    assert any(each.startswith("link.server has no effect") for each in result.warnings)


def test_a_limit_that_ends_sessions_which_a_silence_just_spares_is_not_called_unused():
    changes = {**WITHOUT_ID, "traffic.reading.every": "121 s", "security.handshake.messages": 1}
    result = cipherwatt.run(SOIL, set=changes, advice=False)
    assert "unused-setting" not in result.warning_codes


def test_the_summary_and_the_top_of_the_report_say_both(tmp_path):
    settings = [f"--set={key}={value}" for key, value in WITHOUT_ID.items()]
    summary = cli("run", SOIL, *settings, "--out", tmp_path, COLUMNS=200).stdout
    top_of_report = (tmp_path / "report.html").read_text(encoding="utf-8").split("<svg")[0]
    for text in (summary, top_of_report):
        assert "The server `cloud`" in text
        assert "The chip alone" in text
        assert "`security.connection_id: true` gives" in text
    assert "Win back" not in cli("run", SOIL, *settings, "--no-advice").stdout


def test_each_warning_has_a_code_that_the_manual_explains():
    result = cipherwatt.run(SOIL, set={**NO_ENGINES, "protocol.ack_timeout": "1 s", "link.dtim": 5})
    by_code = dict(zip(result.warning_codes, result.warnings, strict=True))
    assert by_code["unused-setting"].startswith("link.dtim")
    assert "RFC 7252" in by_code["outside-standard"]
    manual = (ROOT / "docs/reference/warnings.md").read_text(encoding="utf-8")
    assert [code for code in by_code if f"\n## {code}\n" not in manual] == []


def test_advice_gives_its_life_where_it_changes_an_implied_key():
    alarm = {
        "device": {"board": "esp32"},
        "battery": {"model": "aa-lithium", "series": 2},
        "link": {"type": "wifi", "engine": "analytic"},
        "security": {"type": "dtls1.2", "key_exchange": "ecdhe-ecdsa", "connection_id": True},
        "traffic": {"alarm": {"rate": "6 /d", "payload": "32 B"}},
    }
    [advice] = (each for each in cipherwatt.run(alarm).advice if each.cause == "handshake")
    assert advice.set == {"security.kept_in_deep_sleep": "true"}
    followed = cipherwatt.run(alarm, set=advice.set, advice=False)
    assert followed.lifetime_s.median == advice.lifetime_s


def test_advice_on_pings_keeps_the_device_reachable():
    lock = {
        "device": {"board": "nrf52840", "engine": "table"},
        "battery": {"model": "cr2032"},
        "link": {"type": "6lowpan", "engine": "analytic", "idle": "poll", "nat_timeout": "30 s"},
        "protocol": {"ping": "20 s"},
        "security": {"type": "dtls1.2"},
        "traffic": {"command": {"rate": "0.3 /d", "payload": "16 B", "direction": "down"}},
    }
    [advice] = (each for each in cipherwatt.run(lock).advice if each.cause == "keepalive")
    assert (
        cipherwatt.run(lock, set=advice.set, advice=False).operations["command"].failure_rate < 0.01
    )
