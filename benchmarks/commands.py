"""The main commands, against the reference, and on ten years of history against one."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.reference import Reference
from benchmarks.timing import Timing, hai, medians, timed
from health_assets.base.home import Home

BACKFILL_DAYS = 90
BACKFILL = f"{BACKFILL_DAYS}-day backfill"
WAIT, DAILY, TODAY = "A check-in and then hai today", "hai daily", "hai today"
IDLE_JOB = "The same steps, doing nothing"
_CHECK_IN = ("intake", "readiness", "--soreness", "low", "--energy", "high")
_REPLAY = ("replay", "--set", "classify.sleep.sleep_debt_band.mild_min_hours=6.8")


@dataclass(frozen=True)
class Row:
    """`ours` is on one year of history, and then on ten if those were timed."""

    work: str
    ours: list[Timing]
    reference: Timing | None = None


def lived_in(folder: Path, days: int) -> Home:
    # Apart, because a child's peak memory starts at its parent's.
    subprocess.run([sys.executable, "-m", "benchmarks.homes", folder, str(days)], check=True)
    return Home.at(folder)


def _idle_job(home: Home, *graph: str) -> Timing:
    return timed([sys.executable, "-m", "benchmarks.idle_job", *graph], os.environ | home.environ())


def measure(folder: Path, runs: int, reference_days: int, *, limits_only: bool) -> Iterator[Row]:
    """With fewer `reference_days` than a backfill has, its time is scaled up from those."""
    homes = [lived_in(folder / str(days), days) for days in (365, 3650)[: 1 if limits_only else 2]]
    reference = Reference(folder / "reference", date.today() - timedelta(reference_days + runs))
    sessions = (f"tempo {number}" for number in count())

    def check_in(run: Callable[..., Timing]) -> Timing:
        return run(*_CHECK_IN, "--planned-session-type", next(sessions))

    def backfill(home: Home) -> Timing:
        shutil.rmtree(home.dagster_dir, ignore_errors=True)
        return hai(home, "backfill", "--days", BACKFILL_DAYS)

    def daily(home: Home) -> Timing:
        # New evidence first, so that there is a plan to work out.
        check_in(partial(hai, home))
        return hai(home, "daily")

    def wait(home: Home) -> Timing:
        return check_in(partial(hai, home)) + hai(home, "today")

    def on_each(*works: Callable[[Home], Timing]) -> list[Callable[[], Timing]]:
        return [partial(work, home) for work in works for home in homes]

    def row(work: str, ours: Callable[[Home], Timing], *theirs: Callable[[], Timing]) -> Row:
        found = medians(runs, *on_each(ours), *theirs)
        return Row(work, found[: len(homes)], *found[len(homes) :])

    planned = sum((reference.plan_next_day() for _ in range(reference_days)), Timing(0, 0))
    scaled = Timing(planned.wall_s * BACKFILL_DAYS / reference_days, planned.peak_mb)
    yield row(BACKFILL, backfill, lambda: scaled)
    theirs = (partial(check_in, reference.run), reference.plan_next_day)
    *ours, their_intake, their_day = medians(runs, *on_each(wait, daily), *theirs)
    yield Row(WAIT, ours[: len(homes)], their_intake + their_day)
    yield Row(DAILY, ours[len(homes) :], their_day)
    their_today = partial(reference.run, "today", "--as-of", reference.next_day - timedelta(1))
    yield row(TODAY, lambda home: hai(home, "today"), their_today)
    if not limits_only:
        graph = _idle_job(homes[0]).output
        yield row(IDLE_JOB, lambda home: _idle_job(home, graph), lambda: their_day)
        yield row("hai replay", lambda home: hai(home, *_REPLAY))
        yield row("A check-in", lambda home: check_in(partial(hai, home)), lambda: their_intake)
