"""The runner of the manual's examples notices a page that is not true."""

import pytest
from manual.examples import figures_not_shown, run_page
from manual.pages import Page

PRINT = r"$ printf 'life  4.65 y\nsleep 1,179 J\n'"


def page_of(text, tmp_path):
    (tmp_path / "page.md").write_text(text, encoding="utf-8")
    return Page(tmp_path / "page.md")


def faults(text, tmp_path):
    return run_page(page_of(text, tmp_path), tmp_path, {})


def console(*lines):
    return "\n".join(["```console", *lines, "```", ""])


@pytest.mark.parametrize(
    "shown", [["life 4.65 y", "sleep 1,179 J"], ["...", "sleep 1,179 J"], ["life ... y"], []]
)
def test_a_page_may_leave_output_out(shown, tmp_path):
    assert faults(console(PRINT, *shown), tmp_path) == []


@pytest.mark.parametrize(
    "shown", [["life 4.66 y"], ["life 4.65 d"], ["life 4.65"], ["sleep 1,179 J", "life 4.65 y"]]
)
def test_another_number_unit_or_order_is_a_fault(shown, tmp_path):
    assert len(faults(console(PRINT, *shown), tmp_path)) == 1


def test_a_wrong_number_comes_with_its_line_and_its_correction(tmp_path):
    [fault] = faults("# Title\n\n" + console(PRINT, "...", "sleep 900 ..."), tmp_path)
    assert (fault.line_number, fault.correction) == (6, "sleep 1,179 ...")


@pytest.mark.parametrize(("years", "count"), [("4.3", 0), ("4.1", 1)])
def test_a_page_may_state_a_tolerance(years, count, tmp_path):
    text = "<!-- tolerance: 10 % -->\n\n" + console(PRINT, f"life {years} y")
    assert len(faults(text, tmp_path)) == count


def test_a_command_may_fail_only_where_the_page_shows_its_status(tmp_path):
    assert faults(console("$ exit 3", "$ echo $?", "3"), tmp_path) == []
    assert faults(console("$ exit 3", "$ echo $?", "1"), tmp_path)
    assert faults(console("$ exit 3", "$ echo $?"), tmp_path)
    assert faults(console("$ false | cat"), tmp_path)


def test_a_titled_block_is_saved_for_the_commands_after_it(tmp_path):
    text = '```yaml title="a/b.yaml"\nseed: 7\n```\n' + console("$ cat \\", "  a/b.yaml", "seed: 7")
    assert faults(text, tmp_path) == []


def test_a_sentence_may_quote_only_what_a_block_shows(tmp_path):
    text = "It lasts 4.65 years at 3 V, and\nnot 5 years.\n\n<!-- given: 3 V -->\n\n"
    assert figures_not_shown(page_of(text + console(PRINT, "life 4.65 y"), tmp_path)) == ["5 y"]


def test_a_line_between_two_shown_ones_needs_its_dots(tmp_path):
    assert faults(console("$ seq 3", "1", "3"), tmp_path)
    assert faults(console("$ seq 3", "1", "...", "3"), tmp_path) == []


def test_no_tolerance_applies_to_a_name(tmp_path):
    assert faults("<!-- tolerance: 15 % -->\n\n" + console("$ echo dtls1.3", "dtls1.2"), tmp_path)


def test_a_block_that_is_not_run_holds_no_figure(tmp_path):
    page = page_of("It takes 3 hours.\n\n```text\n3 h\n```\n", tmp_path)
    assert figures_not_shown(page) == ["3 h"]
