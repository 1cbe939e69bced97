"""Reads docstrings as Markdown, those of attributes included, which Python does not keep."""

import ast
import inspect
import re
from functools import cache
from itertools import pairwise
from types import ModuleType

from manual.markdown import wrapped


@cache
def of_attributes(owner: type | ModuleType) -> dict[str, str]:
    """Returns the text below each assignment in the body of a class or a module, by its name."""
    module = ast.parse(inspect.getsource(owner))
    first = module.body[0]
    body = first.body if isinstance(first, ast.ClassDef) else module.body
    found = {}
    for statement, following in pairwise(body):
        match statement, following:
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = as_markdown(text)
    return found


def of(thing: object) -> str:
    return as_markdown(thing.__doc__ or "")


def as_markdown(docstring: str) -> str:
    """Fills the paragraphs and bullets to the manual's width, and sets `--options` as code."""
    text = re.sub(r"(`[^`]*`)|(?<![\w-])(--[a-z][a-z-]*)", _as_code, inspect.cleandoc(docstring))
    return "\n\n".join(map(_filled, text.split("\n\n")))


def _as_code(found: re.Match[str]) -> str:
    return found[1] or f"`{found[2]}`"


def _filled(paragraph: str) -> str:
    indent = "  " if paragraph.startswith("- ") else ""
    items = re.split(r"\n(?=- )", paragraph)
    return "\n".join(wrapped(item, indent=indent) for item in items)
