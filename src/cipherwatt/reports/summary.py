"""The summary of a run. Users' text goes in as `Text`, so that it is never read as markup."""

from collections.abc import Iterator
from dataclasses import astuple

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cipherwatt.model.result import Headroom, NodeResult, OperationResult, Result, missing_text
from cipherwatt.reports import blocks, certainty
from cipherwatt.reports.cause_colours import colour_of
from cipherwatt.reports.layout import (
    ending_text,
    keeping_awake,
    labelled,
    percent,
    table,
    under_one_label,
)
from cipherwatt.support import units
from cipherwatt.support.errors import printable

_BAR_WIDTH = 30
_NODE_ROWS = 10


def _time(seconds: float | None, otherwise: str = "unbounded") -> str:
    return otherwise if seconds is None else units.rounded_text(seconds, units.TIME)


def _energy(joules: float) -> str:
    return units.rounded_text(joules, units.ENERGY)


def summary(result: Result, *, ascii_only: bool = False) -> RenderableType:
    parts: list[RenderableType] = [_headline(result), labelled(facts(result))]
    parts += ["", causes_table(result.energy_j, "#" if ascii_only else "█")]
    if result.operations:
        parts += ["", operations_table(result.operations).for_terminal()]
    if result.nodes:
        parts += ["", nodes(result.nodes, _NODE_ROWS).for_terminal()]
    return Group(*parts, "", labelled(footing(result)))


def _headline(result: Result) -> Text:
    life = result.lifetime_s

    def span(seconds: float, share_cut_short: float) -> str:
        return ("more than " if result.horizon_fraction > share_cut_short else "") + _time(seconds)

    line = Text.assemble(printable(result.scenario.get("name", "scenario")), ": ")
    if result.shortages:
        line.append(f"does not fit: {missing_text(result)}", style="bold")
        line.append(". With enough memory, ")
    line.append(span(life.median, 0.5), style="bold")
    if _time(life.p05) != _time(life.p95):
        line.append(f"  (5-95 %: {_time(life.p05)} to {span(life.p95, 0.05)})")
    return line


def facts(result: Result) -> Iterator[tuple[str, str]]:
    if result.nodes:
        yield "First to die", f"node {result.first_to_die}, of {len(result.nodes)} on batteries"
    ending = ending_text(result.end_of_life, result.end_of_life_operation)
    if result.end_of_life == "brownout":
        ending += f", which pulls the battery to {result.voltage_v.min:.2f} V"
    yield "Ends by", ending
    if (share := result.target_probability) is not None:
        reached = certainty.share_of_lives(share, result)
        yield "Target", f"{result.scenario['target']}, reached by {reached} of lives"
    if result.headroom_a:
        yield "Headroom", _headroom(result.headroom_a)
    if _time(result.lifetime_s.p05) != _time(result.lifetime_s.p95):
        yield "Interval", certainty.what_the_interval_holds(result)
    yield "Mean current", units.rounded_text(result.mean_current_a, units.CURRENT)
    if result.monthly_data_bytes and result.daily_airtime_s:
        data = units.rounded_text(result.monthly_data_bytes, units.SIZE)
        yield "Data", f"{data} a month, and {_time(result.daily_airtime_s)} on the air a day"
    yield from under_one_label("Kept awake", keeping_awake(result.parts or {}))
    if (updates := result.ota) and (updates.wasted_j > 0.01 * result.energy_j["ota"] > 0):
        done, wasted = percent(updates.completion_probability), _energy(updates.wasted_j)
        yield "Updates", f"{done} are installed; broken attempts waste {wasted}"
    yield from under_one_label("Assumes", result.assumptions)
    yield from under_one_label("Win back", [each.text for each in result.advice])


def _headroom(headroom: Headroom) -> str:
    median, p05 = (units.rounded_text(abs(each), units.CURRENT) for each in astuple(headroom))
    if headroom.median < 0:
        return f"None. The median life needs {median} less, and 95 % of lives need {p05} less."
    if headroom.p05 < 0:
        return f"The median life has {median} to spare, but 95 % of lives need {p05} less."
    return f"The median life has {median} to spare, and 95 % of lives have {p05} to spare."


def causes_table(energy_j: dict[str, float], block: str) -> Table:
    total_j = sum(energy_j.values())
    rows = table("Energy", _energy(total_j), "", "", text_columns=(0, 3))
    for cause, joules in sorted(energy_j.items(), key=lambda item: -item[1]):
        if joules > 0:
            share = joules / total_j
            bar = Text(block * round(share * _BAR_WIDTH), style=colour_of(cause))
            rows.add_row(cause.replace("_", " "), _energy(joules), percent(share), bar)
    return rows


def operations_table(operations: dict[str, OperationResult]) -> blocks.ReportTable:
    headings = ("Operation", "Count", "Energy", "Time", "Latency p95", "Failed", "Basis")
    rows = []
    for name, each in operations.items():
        count = f"{each.count:,.0f}" if each.count >= 10 else f"{each.count:.2g}"
        failed = percent(each.failure_rate) if each.failure_rate >= 1e-9 else "-"
        times = (
            _time(each.duration_s),
            _time(each.latency_s.p95 if each.sent_bytes or each.received_bytes else None, "-"),
        )
        rows.append((name, count, _energy(each.energy_j), *times, failed, each.basis))
    return blocks.ReportTable(headings, rows, (0, 6))


def nodes(nodes: dict[str, NodeResult], most: int) -> blocks.ReportTable:
    """The first to die, and the last."""
    rows: list[tuple[str, ...]] = []
    order = sorted(nodes, key=lambda name: nodes[name].lifetime_s.median)
    for rank, name in enumerate(order):
        node = nodes[name]
        if rank < most or rank == len(order) - 1:
            life = ("more than " if node.horizon_fraction > 0.5 else "") + _time(
                node.lifetime_s.median
            )
            current = units.rounded_text(node.mean_current_a, units.CURRENT)
            role = "forwards" if any(each.parent == name for each in nodes.values()) else "leaf"
            rows.append((name, str(node.hops), life, current, role))
        elif rank == most:
            rows.append(("...",))
    return blocks.ReportTable(("Node", "Hops", "Life", "Mean current", "Role"), rows, (0, 4))


def footing(result: Result) -> Iterator[tuple[str, str]]:
    engines, versions, exposure = result.engines, result.engines.versions, result.exposure_s
    library = f", Mbed TLS {versions['mbedtls']}" if "mbedtls" in versions else ""
    titles = {
        None: "none needed",
        "ns3": f"ns-3 {versions.get('ns3')}",
        "analytic": "analytic",
        "cooja": f"Cooja {versions.get('cooja', 'log')}",
        "renode": f"Renode {versions.get('renode')}{library}",
        "table": f"shipped table{library}",
    }
    # An image's own security is not known to us.
    if engines.link or (engines.firmware and not result.parts):
        windows = zip(("RNG state", "session key", "patch"), astuple(exposure), strict=True)
        yield "Exposure", ", ".join(f"{name} {_time(span)}" for name, span in windows)
    if result.boot_to_seeded_s is not None:
        yield "Seeded", f"{_time(result.boot_to_seeded_s)} after a boot"
    yield "Engines", f"link: {titles[engines.link]}; firmware: {titles[engines.firmware]}"
    if estimated := [each.figure for each in result.sources if each.basis == "estimated"]:
        yield "Estimated", ", ".join(estimated)
