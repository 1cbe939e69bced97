import json
import os
import pty
import re
import shlex
import subprocess
import sys
from functools import reduce

import pytest
from support import COMMAND, SLEEPER, SOIL, cli

import cipherwatt
from cipherwatt.api.listing import KINDS
from cipherwatt.cli import main
from cipherwatt.cli.jobs import EXAMPLES, JOBS


def test_the_summary_says_how_long_why_and_on_which_engines():
    done = cli("run", SOIL)
    assert done.returncode == 0, done.stderr
    assert re.match(r"soil-sensor: 4\.\d+ y  \(5-95 %: [12]\.\d+ y to [67]\.\d+ y\)", done.stdout)
    for phrase in (
        "brown-out during handshake",
        "sleep",
        "link: ns-3 3.44",
        "firmware: Renode 1.16",
    ):
        assert phrase in done.stdout


def test_json_is_alone_on_standard_output_and_is_what_out_saves(tmp_path):
    done = cli("run", SLEEPER, "--json", "--out", tmp_path / "new/folder", "--set", "horizon=1y")
    assert json.loads(done.stdout)["end_of_life"] == "horizon"
    assert done.stdout == (tmp_path / "new/folder/result.json").read_text()
    assert done.stderr.startswith("warning: The horizon")


@pytest.mark.long
def test_the_same_seed_gives_the_same_bytes_with_or_without_a_cache(tmp_path):
    command = ("run", SOIL, "--json", "--set=link.stack=bare")
    first, cached, afresh, other = (
        cli(*command, f"--set=seed={seed}", CIPHERWATT_CACHE=tmp_path / cache).stdout
        for seed, cache in ((1, "a"), (1, "a"), (1, "b"), (2, "b"))
    )
    assert json.loads(first)["engines"]["link"] == "ns3"
    assert first == cached == afresh
    assert json.loads(other)["lifetime_s"] != json.loads(first)["lifetime_s"]


def test_without_engines_a_run_uses_what_is_shipped_and_says_so(tmp_path):
    result = json.loads(cli("run", SOIL, "--json", CIPHERWATT_HOME=tmp_path).stdout)
    assert (result["engines"]["link"], result["engines"]["firmware"]) == ("analytic", "table")
    live = cipherwatt.run(SOIL).lifetime_s.median
    assert result["lifetime_s"]["median"] == pytest.approx(live, rel=0.005)
    assert "not set up" in cli("list", "engines", CIPHERWATT_HOME=tmp_path).stdout


def test_names_stay_text_in_the_terminal_and_the_page(tmp_path):
    name = "<script>[bold]x"
    scenario = SLEEPER.read_text().replace("sensor", f'"{name}"') + f'name: "{name}"\n'
    (tmp_path / "s.yaml").write_text(scenario)
    assert cli("run", "s.yaml", "--out", ".", cwd=tmp_path).stdout.count(name) == 2
    page = (tmp_path / "report.html").read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;[bold]x" in page


def test_the_summary_fits_a_terminal_without_unicode():
    done = cli("run", SLEEPER, "--set", "name=Gießkanne", PYTHONIOENCODING="ascii")
    assert done.returncode == 0, done.stderr
    assert "###" in done.stdout


@pytest.mark.long
def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", SLEEPER, "--exact", "--set", "horizon=100 d"]
    environment = {**os.environ, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment):
        os.close(theirs)
        with pytest.raises(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Living every operation" in shown


def test_init_writes_a_scenario_that_runs_and_overwrites_nothing(tmp_path):
    path = tmp_path / "mine.yaml"
    assert cli("init", path).returncode == 0
    assert path.read_text() == cli("init").stdout
    assert cipherwatt.run(path).lifetime_s.median > 0
    path.write_text("mine")
    assert cli("init", path).returncode == 2
    assert path.read_text() == "mine"


def test_list_and_schema_print_what_their_functions_return():
    boards = json.loads(cli("list", "Boards", "--json").stdout)["boards"]
    assert [board["name"] for board in boards] == [each.name for each in cipherwatt.list("boards")]
    assert {"esp32", "nrf52840"} < {board["name"] for board in boards}
    assert json.loads(cli("schema").stdout) == cipherwatt.schema()


def test_debug_shows_the_traceback():
    assert "Traceback" in cli("run", "nowhere.yaml", "--debug").stderr
    assert "Traceback" in cli("--debug", "run", "nowhere.yaml").stderr


def loaded_by(*words):
    program = "import sys, atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    program += "from cipherwatt.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, *words], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


def test_help_loads_nothing_of_the_model():
    assert not loaded_by("--help") & {"numpy", "pydantic", "rich", "cipherwatt.api"}


def test_a_run_loads_no_other_command():
    loaded = loaded_by("run", str(SOIL), "--set=link.engine=analytic", "--set=device.engine=table")
    others = ("studies", "budgets", "cosimulation", "calibration", "rngtests", "links.cooja")
    assert not loaded & {
        "scipy",
        "matplotlib",
        "pyarrow",
        *(f"cipherwatt.{each}" for each in others),
    }


def test_the_help_groups_every_command_by_its_job():
    shown = cli("--help").stdout
    assert sorted(name for jobs in JOBS.values() for name in jobs) == sorted(main.commands)
    assert re.search(r"Predict a battery life:\n  run +How long does this device last\?", shown)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_commands_help_has_an_example_that_it_accepts(name):
    command = reduce(lambda group, word: group.commands[word], name.split(), main)
    context = command.make_context(name, shlex.split(EXAMPLES[name]))
    assert f"cipherwatt {name} {EXAMPLES[name]}".rstrip() in command.get_help(context)


def test_the_help_of_list_names_every_kind():
    assert set(KINDS) <= set(re.findall(r"\w+", cli("list", "--help").stdout))
