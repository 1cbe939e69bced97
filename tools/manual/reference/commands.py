"""The page of commands, from the help that click holds."""

from collections.abc import Iterable, Iterator

import click

from cipherwatt.cli import frame, main
from cipherwatt.cli.jobs import EXAMPLES, JOBS
from manual.markdown import paragraphs, table
from manual.reference import docstrings
from manual.reference.templating import link_to_heading, rendered

SHARED_OPTIONS = ("--json", "--debug")

_FIRST_ESTIMATE = "[a first estimate](../tutorial/first-estimate.md)"
_SWEEPING = "[sweep a setting](../how-to/sweep-a-setting.md)"
_RANDOMNESS = "[test and choose a generator](../how-to/randomness.md)"
_COOJA = "[from Cooja to a battery life](../how-to/cooja.md)", "[Cooja](cooja.md)"

# For each command: the page that shows it at work, if there is one, and the page with its details.
_FURTHER_READING = {
    "init": (_FIRST_ESTIMATE, "[scenario files](scenario-files.md)"),
    "list": ("[choose a battery](../how-to/choose-a-battery.md)", "[the catalogue](catalogue.md)"),
    "setup": (
        "[install the engines](../how-to/install.md#the-engines)",
        "[the engines](../explanation/engines.md)",
    ),
    "run": (_FIRST_ESTIMATE, "[scenario keys](scenario-keys.md) and [results](results.md)"),
    "sensitivity": (None, "[sensitivity](sensitivity.md)"),
    "compare": (
        "[choose between two policies](../tutorial/two-policies.md) and "
        "[move to post-quantum](../how-to/post-quantum.md)",
        "[comparing](compare.md)",
    ),
    "sweep": (_SWEEPING, "[sweeps](sweep.md)"),
    "optimize": ("[find the best policy](../how-to/best-policy.md)", "[optimizing](optimize.md)"),
    "report": (_SWEEPING, "[reports](reports.md)"),
    "emulate": (
        "[trace your firmware](../how-to/trace-firmware.md)",
        "[whole images](whole-image.md) and [functions and operations](emulate.md)",
    ),
    "check": ("[your firmware in CI](../tutorial/firmware-in-ci.md)", "[checking](check.md)"),
    "cosim": (
        "[firmware on a lossy link](../how-to/firmware-on-a-lossy-link.md)",
        "[firmware in the loop](cosim.md)",
    ),
    "randomness": (_RANDOMNESS, "[the statistical tests](randomness.md)"),
    "generators": (_RANDOMNESS, "[the generators](generators.md) and [the tests](randomness.md)"),
    "capture": (
        "[from a capture to a life](../how-to/capture-to-life.md)",
        "[capture files and events](capture.md)",
    ),
    "calibrate": (
        "[calibrate a board](../how-to/calibrate-a-board.md)",
        "[calibration](calibrate.md)",
    ),
    "cooja": _COOJA,
    "validate": (None, "[validation](validate.md) and [accuracy](../explanation/accuracy.md)"),
    "schema": (None, "[scenario files](scenario-files.md)"),
}


def page() -> str:
    questions = (
        (job.question, link_to_heading(name))
        for jobs in JOBS.values()
        for name, job in jobs.items()
    )
    program = click.Context(main, info_name="cipherwatt")
    shared = (each for each in _options(main.commands["run"]) if each.opts[0] in SHARED_OPTIONS)
    statuses = (
        (str(getattr(frame, name)), meaning)
        for name, meaning in docstrings.of_attributes(frame).items()
        if isinstance(getattr(frame, name), int)
    )
    success = ("0", "The command succeeded, perhaps with warnings.")
    return rendered(
        "commands",
        questions=table(("Your question", "Command"), questions),
        shared_options=_options_table(shared),
        sections={
            heading: [section for name in jobs for section in _sections(main, name, program)]
            for heading, jobs in JOBS.items()
        },
        statuses=table(("Status", "Meaning"), [success, *statuses]),
    )


def _sections(group: click.Group, word: str, above: click.Context) -> Iterator[str]:
    """Yields the section of one command, and then those of its subcommands."""
    command = group.commands[word]
    context = click.Context(command, above, info_name=word)
    name = context.command_path.removeprefix("cipherwatt ")
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    own = [each for each in _options(command) if each.opts[0] not in SHARED_OPTIONS]
    worked, details = _FURTHER_READING[name.split()[0]]
    yield paragraphs(
        f"### {name}",
        f"```text\n{usage}\n```",
        docstrings.as_markdown(command.help or ""),
        "For example:",
        f"```sh\n{context.command_path} {EXAMPLES[name]}".rstrip() + "\n```",
        _options_table(own) if own else "",
        f"Step by step: {worked}.\nDetails: {details}." if worked else f"Details: {details}.",
    )
    if isinstance(command, click.Group):
        for below in command.commands:
            yield from _sections(command, below, context)


def _options(command: click.Command) -> list[click.Option]:
    return [each for each in command.params if isinstance(each, click.Option)]


def _options_table(options: Iterable[click.Option]) -> str:
    return table(("Option", "Meaning"), map(_option_row, options))


def _option_row(option: click.Option) -> tuple[str, str]:
    value = f" {option.metavar}" if option.metavar else ""
    forms = (f"`{flag}{value}`" for flag in (*option.opts, *option.secondary_opts))
    meaning = docstrings.as_markdown(option.help or "")
    return ", ".join(forms), f"**Required.** {meaning}" if option.required else meaning
