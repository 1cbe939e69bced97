"""The page of warning codes, from the docstrings of the codes."""

from cipherwatt.model.warning import Code
from manual.reference import docstrings
from manual.reference.templating import rendered


def page() -> str:
    texts = docstrings.of_attributes(Code)
    explained = {code.value: texts[code.name].split("\n\n") for code in Code}
    return rendered("warnings", codes=sorted(explained.items()))
