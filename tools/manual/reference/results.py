"""The page of the keys of result.json, from the docstrings of the result's fields."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from cipherwatt.model.result import NodeResult, NodeSummary, Result
from manual.markdown import paragraphs, table
from manual.reference import docstrings
from manual.reference.templating import rendered

_JSON_TYPES = {float: "number", int: "integer", str: "string", dict: "object", NoneType: "null"}


class Key(NamedTuple):
    path: str
    type: str
    meaning: str
    """The docstring's first paragraph, which goes into the table."""
    details: str
    """Its other paragraphs, which follow the table."""


def page() -> str:
    by_name = {each.name: list(_keys(Result, each.name)) for each in fields(Result)}

    def keys(*names: str) -> str:
        chosen = [key for name in names for key in by_name[name]]
        rows = ((f"`{key.path}`", key.type, key.meaning) for key in chosen)
        return paragraphs(table(("Key", "Type", "Meaning"), rows), *(key.details for key in chosen))

    of_a_node = ", ".join(f"`{each.name}`" for each in fields(NodeSummary))
    return rendered("results", keys=keys, of_a_node=docstrings.as_markdown(f"{of_a_node}."))


def _keys(owner: type, name: str, above: str = "") -> Iterator[Key]:
    """Yields the key of one field, and then all the keys within it."""
    declaring = next(each for each in owner.__mro__ if name in docstrings.of_attributes(each))
    meaning, _, details = docstrings.of_attributes(declaring)[name].partition("\n\n")
    hint, path = get_type_hints(owner)[name], above + name
    yield Key(path, _json_type(hint), meaning, details)
    held = get_args(hint)[0] if isinstance(hint, UnionType) else hint
    if container := get_origin(held):
        held, path = get_args(held)[-1], path + ("[]" if container is list else ".NAME")
    if isinstance(held, type) and is_dataclass(held):
        # The page names the keys that a node shares with the top level, and does not repeat them.
        shared = {each.name for each in fields(NodeSummary)} if held is NodeResult else set()
        for each in fields(held):
            if each.name not in shared:
                yield from _keys(held, each.name, f"{path}.")


def _json_type(hint: Any) -> str:
    if isinstance(hint, UnionType):
        return " or ".join(map(_json_type, get_args(hint)))
    if get_origin(hint) is list:
        return f"array of {_json_type(get_args(hint)[0])}s"
    return "object" if is_dataclass(hint) else _JSON_TYPES[get_origin(hint) or hint]
