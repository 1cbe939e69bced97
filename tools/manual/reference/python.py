"""The page of the Python API, from the signatures and docstrings of the public names."""

import inspect
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from tempfile import TemporaryDirectory

import cipherwatt
from cipherwatt.cli.jobs import EXAMPLES
from manual.markdown import paragraphs, table
from manual.reference import docstrings
from manual.reference.templating import link_to_heading, rendered

EXAMPLE = """\
import cipherwatt

cipherwatt.init("sensor.yaml", like="soil-sensor")
sensor = cipherwatt.load("sensor.yaml", set={"target": None})

for every in ("1 h", "1 d", "7 d"):
    result = cipherwatt.run(sensor, set={"security.handshake.every": every}, advice=False)
    years = result.lifetime_s.median / (365.25 * 86400)
    share = result.energy_j["handshake"] / result.total_energy_j
    print(f"A handshake every {every}: {years:.1f} years, {share:.0%} of the energy")
"""

# The page that explains the attributes of each type that has no section here.
_ATTRIBUTES_AT = {
    "Calibration": "calibrate.md#json-and-python",
    "Capture": "capture.md#json-and-python",
    "CheckResult": "check.md#json-and-python",
    "Comparison": "compare.md#json-and-python",
    "CoojaEnergy": "cooja.md#json-and-python",
    "CoojaExport": "cooja.md#json-and-python",
    "CoojaImport": "cooja.md#json-and-python",
    "CoojaRun": "cooja.md#json-and-python",
    "Cosimulation": "cosim.md#output",
    "Emulation": "emulate.md#json-and-python",
    "GeneratorTable": "randomness.md#json-and-python",
    "Optimization": "optimize.md#json-and-python",
    "Randomness": "randomness.md#json-and-python",
    "Sensitivity": "sensitivity.md",
    "Sweep": "sweep.md#json-and-python",
    "Validation": "validate.md#json-and-python",
}
# The package's stub, which is all that mypy reads, does not declare it.
_PUBLIC: list[str] = vars(cipherwatt)["__all__"]
_WITH_A_SECTION = ("Scenario", "Result", "Listing")
_LONGEST_LINE = 100


def page() -> str:
    public = {name: getattr(cipherwatt, name) for name in _PUBLIC}
    commands = [name.replace(" ", "_") for name in EXAMPLES]
    # `load` has no command, and comes first. The others are in the order of the page of commands.
    functions = sorted(
        filter(inspect.isfunction, public.values()),
        key=lambda each: commands.index(each.__name__) if each.__name__ in commands else -1,
    )
    classes = list(filter(inspect.isclass, public.values()))
    errors = sorted((c for c in classes if issubclass(c, Exception)), key=lambda c: len(c.__mro__))
    results = [c for c in classes if c not in errors and c.__name__ not in _WITH_A_SECTION]
    return rendered(
        "python",
        example=EXAMPLE.strip(),
        output=_output_of(EXAMPLE),
        functions=map(_function_section, functions),
        scenario=_class_text(cipherwatt.Scenario),
        result=_class_text(cipherwatt.Result),
        types=table(
            ("Type", "Returned by", "Further methods"),
            (_type_row(each, functions) for each in results),
        ),
        errors=table(("Error", "Meaning"), ((f"`{c.__name__}`", docstrings.of(c)) for c in errors)),
    )


def _output_of(program: str) -> str:
    """Runs the program as its reader would: in an empty folder, and without the engines."""
    with TemporaryDirectory() as folder:
        environment = {**os.environ, "CIPHERWATT_HOME": folder}
        command = [sys.executable, "-c", program]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def _function_section(function: Callable[..., object]) -> str:
    name, links = function.__name__, []
    if (command := name.replace("_", " ")) in EXAMPLES:
        links.append(f"Command: {link_to_heading(command, 'commands.md')}.")
    if returned := _returned_by(function):
        links.append(f"Returned type: {_link_to_type(returned)}.")
    signature = f"```py\n{_signature(function)}\n```"
    return paragraphs(f"### {name}", signature, docstrings.of(function), " ".join(links))


def _signature(function: Callable[..., object]) -> str:
    """The annotations are the text of the source, so no version of Python prints them otherwise."""
    signature = inspect.signature(function)
    start, end = f"cipherwatt.{function.__name__}(", f") -> {signature.return_annotation}"
    parameters = [each.replace("os.PathLike[str]", "PathLike") for each in _parameters(signature)]
    one_line = start + ", ".join(parameters) + end
    if len(one_line) <= _LONGEST_LINE:
        return one_line
    return "\n".join([start, *(f"    {each}," for each in parameters), end])


def _parameters(signature: inspect.Signature) -> Iterator[str]:
    starred = False
    for each in signature.parameters.values():
        if each.kind is each.KEYWORD_ONLY and not starred:
            yield "*"
        starred = each.kind in (each.VAR_POSITIONAL, each.KEYWORD_ONLY)
        star = "*" if each.kind is each.VAR_POSITIONAL else ""
        default = "" if each.default is each.empty else f" = {each.default!r}".replace("'", '"')
        yield f"{star}{each.name}: {each.annotation}{default}"


def _returned_by(function: Callable[..., object]) -> str | None:
    """Names the public class that the function returns, alone or in a tuple."""
    words = re.findall(r"\b[A-Z]\w+", function.__annotations__["return"])
    return next((word for word in words if word in _PUBLIC), None)


def _link_to_type(name: str) -> str:
    if name in _WITH_A_SECTION:
        return link_to_heading(name)
    return f"[`{name}`]({_ATTRIBUTES_AT[name]})"


def _type_row(kind: type, functions: Sequence[Callable[..., object]]) -> tuple[str, str, str]:
    makers = (each.__name__ for each in functions if _returned_by(each) == kind.__name__)
    return (
        _link_to_type(kind.__name__),
        ", ".join(map(link_to_heading, makers)),
        ", ".join(f"`{use}`" for use in _members(kind) if use not in ("to_dict()", "to_json()")),
    )


def _class_text(kind: type) -> str:
    described = ((use, docstrings.of(member)) for use, member in _members(kind).items())
    rows = [(f"`{use}`", text) for use, text in described if text]
    return paragraphs(docstrings.of(kind), table(("Member", "Meaning"), rows))


def _members(kind: type) -> dict[str, object]:
    """Returns the public properties and methods, by the way that a caller writes them."""
    members: dict[str, object] = {}
    for name, member in inspect.getmembers(kind):
        if name.startswith("_"):
            continue
        if isinstance(member, property):
            members[name] = member
        elif inspect.isfunction(member):
            _, *arguments = inspect.signature(member).parameters
            members[f"{name}({', '.join(arguments)})"] = member
    return members
