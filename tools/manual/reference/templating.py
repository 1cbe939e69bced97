"""Fills in the templates that hold the fixed text of the generated pages."""

import re
from pathlib import Path

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
)


def rendered(page: str, /, **values: object) -> str:
    """Returns the page, without the runs of blank lines that the template's own tags leave."""
    text = _TEMPLATES.get_template(f"{page}.md.jinja").render(values)
    return re.sub(r"\n{3,}", "\n\n", text)


def link_to_heading(heading: str, page: str = "") -> str:
    """Returns a link that shows the heading as code."""
    return f"[`{heading}`]({page}#{heading.lower().replace(' ', '-')})"
