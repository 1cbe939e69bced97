"""The generated pages lack nothing. Each is held against something other than its generator."""

import dataclasses
import inspect
import json
import math
import re
import shlex
from datetime import timedelta
from functools import cache

import pytest
from click.testing import CliRunner
from support import NO_ENGINES, ROOT, SOIL

import cipherwatt
from cipherwatt.api.listing import KINDS
from cipherwatt.cli import frame, main
from cipherwatt.model import result as result_module
from cipherwatt.model.parameter import BASES
from cipherwatt.model.warning import Code
from cipherwatt.reports import cause_colours

REFERENCE = ROOT / "docs/reference"
FUNCTIONS = [name for name in cipherwatt.__all__ if name.islower() and name != "__version__"]
WITH_ANY_KEYS = ("scenario", "energy_j", "engines.versions", "advice[].set")
JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    float: "number",
    int: "integer|number",
    type(None): "null",
}


@cache
def text_of(page):
    return (REFERENCE / f"{page}.md").read_text(encoding="utf-8")


def section(page, heading):
    """The text from this heading to the next one of any level."""
    found = re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", text_of(page))
    assert found, f"{page}.md has no heading {heading}"
    return found[1]


def help_of(name):
    return CliRunner().invoke(main, [*name.split(), "--help"], catch_exceptions=False).output


def options_in_help(name):
    described = help_of(name).partition("\nOptions:\n")[2].partition("\n\n")[0]
    declarations = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", described)
    return set(re.findall(r"--[a-z-]+", " ".join(declarations))) - {"--help"}


def options_on_page(heading):
    first_cells = re.findall(r"(?m)^\| (`--.*?) \|", section("commands", heading))
    return set(re.findall(r"--[a-z-]+", " ".join(first_cells)))


COMMANDS = [
    *main.commands,
    *(f"{name} {sub}" for name, c in main.commands.items() for sub in getattr(c, "commands", ())),
]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_the_options_of_its_help(name):
    shared = options_on_page("Options of every command")
    assert options_on_page(name) == options_in_help(name) - shared
    assert shared <= options_in_help(name) or hasattr(main.commands.get(name), "commands")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_example_parses(name):
    [example] = re.findall(r"```sh\n(.*)\n```", section("commands", name))
    assert example.startswith(f"cipherwatt {name}")
    command, (_, *words) = main, shlex.split(example)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context(name, words)


def test_the_example_of_cooja_energy_runs():
    [example] = re.findall(r"```sh\ncipherwatt (.*)\n```", section("commands", "cooja energy"))
    log = str(ROOT / "tests/cooja/tsch.log")
    words = [log if word == "COOJA.testlog" else word for word in shlex.split(example)]
    done = CliRunner().invoke(main, words)
    assert done.exit_code == 0, done.output


def test_every_option_is_explained_in_sentences():
    meanings = re.findall(r"(?m)^\| `--.*? \| (.*) \|$", text_of("commands"))
    assert len(meanings) > 100
    assert [each for each in meanings if not re.fullmatch(r"[A-Z*].{15,}\.", each)] == []


def test_every_command_answers_a_question_and_every_exit_status_is_explained():
    asked = re.findall(r"(?m)^\| .*\? \| \[`(\w+)`\]", section("commands", "Commands"))
    assert sorted(asked) == sorted(main.commands)
    statuses = {each for name, each in vars(frame).items() if name.isupper() and type(each) is int}
    shown = re.findall(r"(?m)^\| (\d+) \|", section("commands", "Exit statuses"))
    assert set(map(int, shown)) == {0, *statuses}


def test_every_public_name_is_on_the_python_page():
    explained = re.findall(r"(?m)^(?:### |\| \[?`)(\w+)", text_of("python"))
    assert set(cipherwatt.__all__) - set(explained) == {"__version__"}
    assert "`cipherwatt.__version__`" in text_of("python")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_functions_signature_is_the_real_one_and_its_arguments_are_explained(name):
    signature, prose = re.search(r"(?s)```py\n(.*?)```(.*)", section("python", name)).groups()
    names = {}
    stub = signature.replace("cipherwatt.", "def ").strip()
    exec(f"from __future__ import annotations\n{stub}: ...", names)
    shown, real = (
        [(each.name, each.kind, each.default) for each in inspect.signature(f).parameters.values()]
        for f in (names[name], getattr(cipherwatt, name))
    )
    assert shown == real
    explained = {"scenario", "set", *re.findall(r"`(\w+)[`=]", prose)}
    if re.search(r"arguments are (the command's options|those of)", " ".join(prose.split())):
        options = options_in_help(name.replace("_", " "))
        explained |= {option[2:].replace("-", "_") for option in options}
    assert {argument for argument, _, _ in real} - explained <= {"items", "file", "log"}


def test_each_python_value_means_the_same_as_its_text():
    keys = {
        "A time": "traffic.reading.every",
        "A period that never ends": "security.handshake.every",
        "A current": "device.sleep_current",
        "A voltage": "device.cutoff_voltage",
        "A charge": "battery.capacity",
        "A size": "traffic.reading.payload",
        "A share": "link.loss.down",
        "A temperature": "battery.temperature",
    }
    rows = re.findall(r'(?m)^\| (A .*?) \| `"(.*?)"` \| (.*) \|$', text_of("python"))
    assert [quantity for quantity, _, _ in rows] == list(keys)
    for quantity, text, values in rows:
        for value in re.findall(r"`(.*?)`", values):
            number = eval(value, {"math": math, "timedelta": timedelta})
            as_text, as_number = (
                cipherwatt.load(SOIL, set={keys[quantity]: each}) for each in (text, number)
            )
            assert as_number.to_dict() == as_text.to_dict()


def types_of_result_keys():
    return dict(re.findall(r"(?m)^\| `(\S+)` \| (.*?) \| \S.*\. \|$", text_of("results")))


def keys_in(value, path):
    """Yields each path in some JSON with its value, in the notation of the page."""
    yield path, value
    if isinstance(value, list):
        for each in (each for each in value if isinstance(each, dict)):
            yield from list(keys_in(each, f"{path}[]"))[1:]
    elif path == "operations":
        for each in value.values():
            yield from list(keys_in(each, "operations.NAME"))[1:]
    elif isinstance(value, dict) and path not in WITH_ANY_KEYS:
        for name, each in value.items():
            yield from keys_in(each, f"{path}.{name}")


def test_every_key_of_a_real_result_is_explained_with_its_type():
    run = cipherwatt.run(SOIL, set={**NO_ENGINES, "security.connection_id": False})
    assert run.advice and run.ota and run.headroom_a
    types = types_of_result_keys()
    for name, value in json.loads(run.to_json()).items():
        for path, held in keys_in(value, name):
            assert re.search(JSON_TYPES[type(held)], types[path]), path
    for name in run.operations.keys() - {*run.scenario["traffic"], *run.scenario["loads"]}:
        assert f"`{name}`" in section("results", "Operations")


def test_the_keys_that_few_results_have_are_explained_too():
    classes = filter(dataclasses.is_dataclass, vars(result_module).values())
    declared = {each.name for kind in classes for each in dataclasses.fields(kind)}
    assert declared == {path.rpartition(".")[2] for path in types_of_result_keys()}


def test_every_basis_and_every_cause_of_energy_is_explained():
    assert tuple(re.findall(r"(?m)^- `(\w+)`", section("results", "Sources and bases"))) == BASES
    assert [
        cause for cause in cause_colours._COLOURS if f"`{cause}`" not in text_of("results")
    ] == []


@pytest.mark.parametrize("code", [code.value for code in Code])
def test_a_warning_code_has_a_meaning_and_a_remedy(code):
    meaning, remedy = section("warnings", code).split("**What to do:**")
    assert meaning.strip().endswith(".") and remedy.strip().endswith(".")


# The engines depend on the machine, and the other two have pages of their own.
@pytest.mark.parametrize("kind", [k for k in KINDS if k not in ("engines", "costs", "operations")])
def test_the_catalogue_links_all_that_list_prints_to_its_file(kind):
    heading = "Entropy sources" if kind == "entropy" else kind.capitalize()
    links = dict(re.findall(r"(?m)^\| \[`(\S+)`\]\((\S+)\)", section("catalogue", heading)))
    assert list(links) == [each.name for each in cipherwatt.list(kind)]
    assert [path for path in links.values() if not (REFERENCE / path).is_file()] == []
