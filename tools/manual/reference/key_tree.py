"""Collects every key that a scenario accepts, from the sections that declare them."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from cipherwatt.links.link_type import link_types
from cipherwatt.scenario.json_schema import EXTENDS
from cipherwatt.scenario.matter_defaults import ON_ANY_LINK
from cipherwatt.scenario.settings import Settings
from cipherwatt.scenario.sweep_section import CASES, COUNT, SAMPLES, Range
from cipherwatt.support.documents.fields import Parsed, ShortForm
from cipherwatt.support.documents.section import Section

_A_MAP = "a map of the keys below"
_PLACEHOLDERS = {"budgets": "PATH", "network.links": "FROM", "network.links.FROM": "TO"}
"""The word that stands for a name of the user's, where it is not NAME."""


@dataclass(frozen=True)
class Key:
    """One key of a scenario, as the manual presents it."""

    name: str
    """The dotted name, with a word in capitals where the user chooses a name."""
    takes: str
    description: str
    default: object = None
    """As a user would write it. None if only the description can say what the default is."""
    is_required: bool = False
    is_implied: bool = False
    """The field holds a placeholder, which loading replaces with the real default."""

    @property
    def default_varies(self) -> bool:
        """Tells whether Matter or a type of link gives the key another default."""
        of_links = (name for each in link_types().values() for name in each.defaults)
        return self.name in {*ON_ANY_LINK, *of_links}


def all_keys() -> list[Key]:
    """Returns the keys in the order of their declaration, each section before its own keys."""
    return [Key("extends", "a path", EXTENDS), *_keys_of(Settings, "")]


def _keys_of(section: type[Section], prefix: str) -> Iterator[Key]:
    for name, field in section.model_fields.items():
        yield from _key_and_those_below(prefix + (field.alias or name), field)


def _key_and_those_below(name: str, field: FieldInfo) -> Iterator[Key]:
    if name == "sweep":
        takes, below = _A_MAP, _sweep_keys()
    else:
        takes, below = _read_type(name, field.rebuild_annotation())
    is_implied = field.default_factory is not None
    has_default = not (is_implied or field.is_required() or field.default in ({}, []))
    default = field.default if has_default else None
    yield Key(name, takes, field.description or "", default, field.is_required(), is_implied)
    yield from below


def _read_type(name: str, annotation: Any) -> tuple[str, list[Key]]:
    """Returns what a key of this type takes, in words, and the keys below it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _read_annotated(name, *arguments)
    if origin in (Union, UnionType):
        (only,) = (each for each in arguments if each is not NoneType)
        return _read_type(name, only)
    if origin is dict:
        placeholder = _PLACEHOLDERS.get(name, "NAME")
        takes, below = _read_type(f"{name}.{placeholder}", arguments[1])
        return f"a map from each {placeholder} to {takes}", below
    if origin is tuple:
        takes, below = _read_type(f"{name}[]", arguments[0])
        return f"a list, in which each entry is {takes}", below
    if annotation is Any:
        return "a value of the key that is varied", []
    return _A_MAP, list(_keys_of(annotation, f"{name}."))


def _read_annotated(name: str, bare: Any, *notes: object) -> tuple[str, list[Key]]:
    for note in notes:
        if isinstance(note, ShortForm):
            return f"{note.parsed.takes}, or {_A_MAP}", _read_type(name, bare)[1]
        if isinstance(note, Parsed):
            below = _keys_read_by(name, note, bare)
            return f"{note.takes}, or {_A_MAP}" if below else note.takes, below
    return _read_type(name, bare)


def _keys_read_by(name: str, parsed: Parsed, bare: Any) -> list[Key]:
    """Returns the keys of the map that a reader accepts in place of a single value."""
    keys = [
        Key(f"{name}.{inner}", each.parsed.takes, each.description, each.default)
        for inner, each in parsed.inner_keys.items()
    ]
    for option in get_args(bare):
        if isinstance(option, type) and issubclass(option, Section):
            keys += _keys_of(option, f"{name}.")
    return keys


def _sweep_keys() -> list[Key]:
    """No section declares these, because the keys of `sweep` are the scenario's other keys."""
    return [
        Key(
            "sweep.KEY",
            f"a list, or {_A_MAP}",
            "A study varies the scenario key KEY, which you write with its dots. Give a list of "
            "values, as in `link.poll.every: [1 s, 30 s]`, or a range with the four keys below. A "
            "value in a list can be a whole section, or `null` to remove the key.",
        ),
        *_keys_of(Range, "sweep.KEY."),
        Key(
            f"sweep.{CASES}",
            "a map from each NAME to a map of scenario keys",
            "Each case names settings that change together, as in "
            "`shared-key: {security.key_exchange: psk, ota: null}`. A key that a case removes "
            "stays removed, whatever else varies.",
        ),
        Key(
            f"sweep.{SAMPLES}",
            COUNT.takes,
            "A study samples this many points, as a Latin hypercube over the ranges that have no "
            "`steps`.",
        ),
    ]
