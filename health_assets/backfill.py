"""Planning a range of days as one Dagster run. It issues nothing."""

from datetime import date, timedelta

from health_assets import clock
from health_assets.home import Home
from health_assets.orchestration.request import Progress, RunReport
from health_assets.orchestration.runs import run_days
from sources.errors import InputError
from sources.fields import EARLIEST_DAY


def days_asked(
    home: Home, days: int | None, first: date | None, last: date | None
) -> tuple[date, date]:
    """`days` that end today, or from `first` through `last`, which defaults to today."""
    today = clock.today(home)
    if days is None and first:
        return first, last or today
    if days is None or first or last:
        raise InputError("Give either --days N, or --from DATE with an optional --to DATE.")
    if days > (most := (today - EARLIEST_DAY).days + 1):
        raise InputError(f"--days {days} reaches before {EARLIEST_DAY}. Give at most {most}.")
    return today - timedelta(days - 1), today


def backfill(home: Home, first: date, last: date, progress: Progress | None = None) -> RunReport:
    report = run_days(home, first, last, issue=False, progress=progress)
    from health_assets.pipeline.refresh import fresh_store

    with fresh_store(home):
        return report
