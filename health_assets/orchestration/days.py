"""The days that a run is for, as its tags say. Free of Dagster, so cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from sources.errors import InputError
from sources.fields import EARLIEST_DAY, date_problem

ISSUED_PLAN = "issued_plan"
PARTITION = "dagster/partition"
RANGE_START = "dagster/asset_partition_range_start"
RANGE_END = "dagster/asset_partition_range_end"
BACKFILL = "dagster/backfill"
# The `hai` command that started the run.
COMMAND = "hai/command"
HOW_TO_TAG = (
    f"Tag the run with a date such as 2026-03-14: {PARTITION} for a day, or {RANGE_START} and "
    f"{RANGE_END} for a range."
)


@dataclass(frozen=True)
class Days:
    """A run that `issues` gives the plan of its one day to the user."""

    first: date
    last: date
    issues: bool

    @classmethod
    def of(cls, tags: Mapping[str, str], today: date) -> Self:
        """A run of unpartitioned assets names no day, and is for today."""
        is_range = RANGE_START in tags or RANGE_END in tags
        day = tags.get(PARTITION, today.isoformat())
        named = (tags.get(RANGE_START, ""), tags.get(RANGE_END, "")) if is_range else (day, day)
        try:
            first, last = map(date.fromisoformat, named)
        except ValueError:
            raise InputError(HOW_TO_TAG) from None
        check_range(first, last, today)
        is_due = last == today or tags.get(COMMAND) == "daily"
        return cls(first, last, is_due and not is_range and BACKFILL not in tags)

    def each(self) -> list[date]:
        return [self.first + timedelta(n) for n in range((self.last - self.first).days + 1)]


def days_asked(
    today: date, days: int | None, first: date | None, last: date | None
) -> tuple[date, date]:
    """`days` that end today, or from `first` through `last`, which defaults to today."""
    if days is None and first:
        check_range(first, last or today, today)
        return first, last or today
    if days is None or first or last:
        raise InputError("Give either --days N, or --from DATE with an optional --to DATE.")
    if days > (most := (today - EARLIEST_DAY).days + 1):
        raise InputError(f"--days {days} reaches before {EARLIEST_DAY}. Give at most {most}.")
    return today - timedelta(days - 1), today


def check_range(first: date, last: date, today: date) -> None:
    for day in (first, last):
        if problem := date_problem(day, today):
            raise InputError(f"{day} {problem}. Check the date.", invariant="date_in_range")
    if first > last:
        raise InputError(f"The range starts on {first}, after it ends on {last}. Swap the dates.")
