import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.base.output import printable, say
from health_assets.commands.calling import afterwards
from health_assets.commands.registry import Reply, command
from sources.errors import Exit
from sources.units import Units

if TYPE_CHECKING:
    from health_assets.ingest.files import ImportReport

_FRESH_DAYS = 2
log = logging.getLogger(__name__)


@command("import", idempotent="yes", agent_safe=True)
def import_(
    home: Home,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zips.", readable=False)],
    units: Annotated[
        Units | None, typer.Option("--units", help="For a file that names no unit.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None,
        typer.Option("--date-order", help="For a file whose dates, as 03/04/2026, read both ways."),
    ] = None,
) -> Reply:
    """Read exports from Garmin, Apple, Oura, WHOOP, intervals.icu and others, or a daily CSV.

    The format is detected by content. A second import of the same file changes nothing.

    Example: hai import wellness.csv activities.csv
    """
    from health_assets.ingest.files import import_paths
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.audit import flagged_lines
    from health_assets.reports.lifts.answer import doubts_on

    with _terminal() as hooks:
        report = import_paths(home, paths, units=units, date_order=date_order, **hooks)
    if not report.read_any:
        log.warning("%s", report.as_text())
        return Reply(report.as_json(), "", Exit.USER_INPUT)
    flags, odd = list[str](), list[str]()
    with afterwards(), fresh_store(home) as store:
        flags = flagged_lines(home)
        odd = doubts_on(store, {day for file in report.files if file.sets for day in file.dates})
    lines = [report.as_text(), *odd, *flags, _next_step(home, report)]
    return Reply(report.as_json() | {"flagged_rules": flags, "warnings": odd}, "\n".join(lines))


def _next_step(home: Home, report: "ImportReport") -> str:
    if all(file.sessions for file in report.files):
        return "Next: `hai ahead` shows the days ahead."
    today = clock.today(home)
    last = max((day for file in report.files for day in file.dates), default=today)
    if (today - last).days <= _FRESH_DAYS:
        return "Next: `hai today` gives your plan."
    return f"This ends on {last}. Next: `hai today --as-of {last}`, or add newer data."


@contextmanager
def _terminal() -> Iterator[dict[str, Any]]:
    """A progress bar, and the question about units, where a person is there to see them."""
    if not sys.stderr.isatty():
        yield {}
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

    parts = (BarColumn(), DownloadColumn(), TimeRemainingColumn())
    name_column = TextColumn("{task.description}", markup=False)
    bar = Progress(name_column, *parts, console=Console(stderr=True), transient=True)
    task = bar.add_task("Reading", total=None)

    def show(name: str, done: int, size: int) -> None:
        bar.update(task, description=printable(name[-40:]), completed=done, total=size)

    def ask(name: str, what: str) -> Units:
        bar.stop()
        say(f"{name} names no unit for {what}.")
        answer = ""
        while not answer or not ("metric".startswith(answer) or "imperial".startswith(answer)):
            question = "metric (kg, km) or imperial (lb, miles)"
            answer = typer.prompt(question, err=True).strip().lower()
        bar.start()
        return "metric" if "metric".startswith(answer) else "imperial"

    with bar:
        yield {"progress": show, "ask_units": ask if sys.stdin.isatty() else None}
