import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.base.output import say
from health_assets.commands.options import First, Last
from health_assets.commands.registry import Reply, command
from health_assets.orchestration.days import days_asked

log = logging.getLogger(__name__)


@command("backfill", idempotent="yes", agent_safe=True)
def backfill(
    home: Home,
    days: Annotated[
        int | None, typer.Option("--days", min=1, help="This many days, ending today.")
    ] = None,
    first: First = None,
    last: Last = None,
) -> Reply:
    """Fetch, check and plan a range of days, as one Dagster run. No plan is issued.

    Example: hai backfill --days 90
    """
    from health_assets.orchestration import runs

    first, last = days_asked(clock.today(home), days, first, last)
    count = (last - first).days + 1
    with _progress_bar() as progress:
        report = runs.backfill(home, first, last, progress)
    lines = [f"Planned {first}." if count == 1 else f"Planned {count} days, {first} to {last}."]
    lines[0] += " Every check passed."
    if report.recorded_from > first:
        lines.append(f"Dagster's history shows only the days from {report.recorded_from}.")
    for sync in report.syncs:
        if not sync.ok:
            log.warning(f"{sync.source} failed, so stored data was used. {sync.message}")
    data = {
        "run_id": report.run_id,
        "from": first,
        "to": last,
        "days": count,
        "recorded_from": report.recorded_from,
        "syncs": [
            {"source": each.source, "ok": each.ok, "days": each.days, "message": each.message}
            for each in report.syncs
        ],
        "checks": [
            {"name": c.check_name, "asset": c.asset_key.path[0], "passed": c.passed, "message": ""}
            for c in report.checks
        ],
    }
    return Reply(data, "\n".join(lines))


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """On standard error. Off a terminal, a line for each stage."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: say(f"[{done + 1}/{total}] {stage}")
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=f"{stage:<10}", completed=done, total=total
        )
