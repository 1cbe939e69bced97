"""Lays out the page of scenario keys. Its introductions are in scenario_keys.yaml."""

from pathlib import Path

from ruamel.yaml import YAML

from manual.markdown import paragraphs, wrapped
from manual.reference.key_tree import Key, all_keys


def page() -> str:
    texts = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
    introductions: dict[str, str] = texts["sections"]
    under_heading: dict[str, list[Key]] = {name: [] for name in ("", *introductions)}
    for key in all_keys():
        headings = (name for name in introductions if f"{key.name}.".startswith(f"{name}."))
        under_heading[max(headings, key=len, default="")].append(key)
    top_level = map(_entry, under_heading.pop(""))
    sections = (_section(keys, introductions[name]) for name, keys in under_heading.items())
    return paragraphs(texts["opening"], *top_level, *sections)


def _section(keys: list[Key], introduction: str) -> str:
    """The first key is the section itself, whose description opens the text."""
    own, *below = keys
    if "." not in own.name:
        required = "Every scenario needs this section." if own.is_required else ""
        opening = wrapped(f"{own.description} {required}")
        return paragraphs(f"## {own.name}", opening, wrapped(introduction), *map(_entry, below))
    return paragraphs(f"### {own.name}", wrapped(introduction), *map(_entry, keys))


def _entry(key: Key) -> str:
    summary = f"**`{key.name}`** takes {key.takes}. {_default(key)}"
    return paragraphs(wrapped(summary, "- ", "  "), wrapped(key.description, "    ", "    "))


def _default(key: Key) -> str:
    if key.is_required:
        return f"Required in `{key.name.rpartition('.')[0]}`."
    if key.default is None:
        return "Default: see below." if "By default" in key.description else "Optional."
    written = str(key.default).lower() if isinstance(key.default, bool) else key.default
    return f"{'Usual default' if key.default_varies else 'Default'}: `{written}`."
