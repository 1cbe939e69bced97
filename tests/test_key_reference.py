"""The page of scenario keys is whole, and says what loading a scenario really does."""

import re

import pytest
from manual.reference import scenario_keys
from manual.reference.key_tree import all_keys

import cipherwatt
from cipherwatt.scenario.settings import Settings

KEYS = {key.name: key for key in all_keys()}
PAGE = scenario_keys.page()
ENTRIES = {
    found[1]: " ".join(found[2].split())
    for found in re.finditer(r"(?ms)^- \*\*`(\S+)`\*\*(.*?)\n\n", PAGE)
}
"""By key, the words of the page that say what the key takes and what its default is."""
SECTIONS = re.findall(r"(?m)^## ([a-z]+)$", PAGE)
SENSOR = {
    "device": {"board": "nrf52840"},
    "battery": {"model": "cr2032", "temperature": {"mean": "10 degC"}},
    "link": {"type": "6lowpan", "loss": {"path": {"distance": "10 m"}}},
    "security": {
        "type": "dtls1.2",
        "key_exchange": "ecdhe-ecdsa",
        "connection_id": {"length": "8 B"},
    },
    "rng": {"reseed": {"requests": 100}},
    "traffic": {"NAME": {"every": "10 min", "payload": "32 B"}},
    "ota": {"every": "90 d", "image": "64 KiB"},
    "cosim": {"faults": {"drop": 1}},
}
MATTER = {key: SENSOR[key] for key in ("device", "battery", "link", "traffic", "ota")} | {
    "protocol": {"type": "matter"}
}


def schema_keys(entry, definitions, name=""):
    """Gives every dotted key below an entry of the JSON Schema, with NAME for a user's name."""
    if "$ref" in entry:
        entry = definitions[entry["$ref"].rpartition("/")[2]]
    below = {f"{name}.{key}".lstrip("."): each for key, each in entry.get("properties", {}).items()}
    if f"{name}.spread" in below:
        return  # The keys of a figure are on the page about scenario files.
    yield from below
    if isinstance(named := entry.get("additionalProperties"), dict):
        below[f"{name}.NAME"] = named
    if "items" in entry:
        below[f"{name}[]"] = entry["items"]
    for key, each in (*below.items(), *((name, option) for option in entry.get("anyOf", ()))):
        yield from schema_keys(each, definitions, key)


def loaded(scenario, **overrides):
    return cipherwatt.load(scenario, set=overrides).to_dict()


def value_at(written, name):
    for part in name.split("."):
        written = written.get(part, {})
    return written


def test_the_page_has_the_keys_of_the_schema_and_no_others():
    schema = cipherwatt.schema()
    on_page = {name.replace("PATH", "NAME") for name in (*ENTRIES, *SECTIONS)}
    # The schema lets `sweep` hold anything.
    assert {name for name in on_page if not name.startswith("sweep.")} == set(
        schema_keys(schema, schema["$defs"])
    )


def test_each_section_has_a_heading():
    sections = {name.partition(".")[0] for name in KEYS if "." in name}
    assert sorted(SECTIONS) == sorted(sections)
    assert sections < Settings.model_fields.keys()


def test_each_key_says_what_it_takes_and_is_described_in_whole_sentences():
    for key in KEYS.values():
        assert key.takes and not key.takes.endswith(" "), key.name
        assert re.fullmatch(r"[A-Z`].*\.", key.description), key.name
        assert len(key.description.split(". ")[0].split()) >= 5, key.name
        assert "](" not in key.description, "An editor cannot follow a link."


def test_a_placeholder_is_never_shown_as_a_default():
    implied = [key.name for key in KEYS.values() if key.is_implied]
    assert "link.poll.fast" in implied
    assert [name for name in implied if not ENTRIES[name].endswith("Default: see below.")] == []


def test_a_default_that_matter_or_a_link_changes_is_explained():
    for key in (each for each in KEYS.values() if each.default_varies):
        assert re.search("Matter|LoRaWAN|LTE-M|6LoWPAN", key.description), key.name
        assert "Default: `" not in ENTRIES[key.name]


def test_the_stated_defaults_are_those_that_loading_fills_in():
    filled = loaded(SENSOR)
    stated = {
        name: found[1]
        for name, entry in ENTRIES.items()
        if (found := re.search(r"[Dd]efault: `(.*)`", entry))
        and value_at(filled, name) != {}
        and value_at(SENSOR, name) == {}
        and name != "version"
    }
    assert len(stated) > 60
    assert loaded(SENSOR, **stated) == filled


@pytest.mark.parametrize(
    ("scenario", "name", "default"),
    [
        (SENSOR, "link.stack", "thread"),
        (SENSOR, "link.idle", "poll"),
        (SENSOR, "link.poll.every", "30 s"),
        (SENSOR, "security.handshake.timeout", "1 s"),
        (SENSOR, "security.connection_id.padding", "16 B"),
        (SENSOR, "ota.install", "overwrite"),
        (MATTER, "link.stack", "matter-sit"),
        (MATTER, "link.server", "local"),
        (MATTER, "protocol.mrp.boost", "1.5 s"),
        (MATTER, "security.cipher", "aes-128-ccm"),
        (MATTER, "ota.poll", "1 d"),
    ],
)
def test_a_default_in_a_description_is_the_one_that_loading_fills_in(scenario, name, default):
    assert default in KEYS[name].description
    assert value_at(loaded(scenario), name) == default


@pytest.mark.parametrize(
    ("name", "below", "above"),
    [
        ("horizon", "999 ms", "101 y"),
        ("battery.series", "0", "101"),
        ("battery.temperature.coldest", "-1 s", "366 d"),
        ("device.cpu_current", "-1 nA", "10.1 A"),
        ("protocol.ack_random_factor", "0.99", "4.01"),
        ("security.connection_id.length", "0 B", "33 B"),
        ("traffic.NAME.messages", "0", "1000001"),
        ("ota.every", "999 ms", "1001 y"),
        ("ota.delta", "0.009 %", "101 %"),
    ],
)
def test_a_stated_range_is_the_one_that_loading_accepts(name, below, above):
    ends = re.search(r"from (.+?) to (.+?)[,.] ", ENTRIES[name]).groups()
    for end in ends:
        loaded(SENSOR, **{name: end.replace(",", "")})
    for outside in (below, above):
        with pytest.raises(cipherwatt.InputError, match=name):
            loaded(SENSOR, **{name: outside})


def test_only_the_keys_that_say_so_take_a_spread():
    assert "spread" in ENTRIES["link.server_delay"]
    loaded(SENSOR, **{"link.server_delay": "{value: 1 s, spread: 10 %}"})
    assert "spread" not in ENTRIES["link.retry.wait"]
    with pytest.raises(cipherwatt.InputError, match="found a map"):
        loaded(SENSOR, **{"link.retry.wait": "{value: 1 s, spread: 10 %}"})
