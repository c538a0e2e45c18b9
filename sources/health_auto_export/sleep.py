"""Sleep, which the app writes as a summary of each day, or as stretches of each stage."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from sources.apple_health.vitals import NIGHTLY
from sources.health_auto_export.metrics import instant
from sources.mappings import is_number, scaled, total
from sources.nights import Sleep, nights, staged
from sources.records import Day, Rejection
from sources.sleep_stages import Slept

STAGES = ("deep", "rem", "core")
# Where two devices saw a night, the app can add them up. With no times, only the size shows it.
_DOUBLED_OVER_H = 13
_ROUNDING_H = 0.25
# A summary that spans this much more than its sleep and waking has a nap merged into it.
_MERGED_GAP_H = 3
# A file's window opens at midnight. A night that begins this near to it may have been cut there.
_CUT_FROM, _CUT_UNTIL = timedelta(minutes=-29), timedelta(minutes=90)
_AFTERNOON_TO_MIDNIGHT = timedelta(hours=8)


def summary(
    hours: Mapping[str, Any], day: date, start: datetime | None, end: datetime | None, where: str
) -> Iterator[Sleep | Rejection]:
    """`hours` has `totalSleep`, or else `asleep` is either the whole or 0. Never both added."""
    asleep = hours.get("totalSleep")
    if not asleep:
        both = [hours.get("asleep"), total(map(hours.get, STAGES))]
        asleep = max(both, key=lambda one: one if is_number(one) else bool(one) * 1e9)
        day = end.date() if end else day
    if not asleep:
        return
    awake = hours.get("awake") or None
    span_h = None
    if start and end and (start.tzinfo is None) == (end.tzinfo is None):
        span_h = (end - start) / timedelta(hours=1)
    start, end = (one and one.replace(tzinfo=None) for one in (start, end))
    stages = staged(map(hours.get, STAGES), 60)
    sleep = Sleep(start, end, asleep, awake_min=scaled(awake, 60, 2), where=where, stages=stages)
    if not is_number(asleep):
        yield replace(sleep, day=day)
    elif asleep > (_DOUBLED_OVER_H if span_h is None else span_h + _ROUNDING_H):
        fits = "one night" if span_h is None else f"its {span_h:.1f} h"
        reason = f"is too long for {fits}; the app may have added up two devices"
        yield Rejection(where, "sleep_hours", f"{asleep:.4g}", reason)
        if end:
            yield replace(sleep, hours=None, awake_min=None)
    elif end and end.date() < day:  # the app counts an evening's nap for the next day
        yield replace(sleep, nap=True)
    elif end and (span_h or 0) <= asleep + (awake if is_number(awake) else 0) + _MERGED_GAP_H:
        yield sleep
    else:
        yield replace(sleep, start=None, end=None, day=day)


def assembled(found: Iterable[Sleep | Rejection], home: tzinfo) -> Iterator[Slept | Rejection]:
    sleeps = []
    for one in found:
        if isinstance(one, Rejection):
            yield one
        else:
            sleeps.append(one)
    for day in nights(sleeps):
        yield Slept(day, _span(day, home)) if isinstance(day, Day) else day


def _span(day: Day, home: tzinfo) -> tuple[float, float] | None:
    start, end = day.values.get("sleep_start"), day.values.get("sleep_end")
    if isinstance(start, datetime) and isinstance(end, datetime):
        return instant(start, home), instant(end, home)
    return None


def cut_night(slept: Sequence[Slept], first_day: date) -> date | None:
    """The file's first night, if the file may lack its start."""
    starts = {one.day.date: one.day.values.get("sleep_start") for one in slept if one.span}
    start = starts.get(first_day)
    if not isinstance(start, datetime):
        return None
    return (
        first_day
        if _CUT_FROM <= start - datetime.combine(first_day, time()) <= _CUT_UNTIL
        else None
    )


def is_cut_from(start: datetime | None, whole_start: datetime | None) -> bool:
    """Whether a sleep begins at a midnight that another record of it begins before."""
    if not (start and whole_start):
        return False
    midnight = datetime.combine(night_of(start), time())
    return whole_start < min(start, midnight) and _CUT_FROM <= start - midnight <= _CUT_UNTIL


def night_of(moment: datetime) -> date:
    """The morning that a sleep at this time leads to."""
    return (moment + _AFTERNOON_TO_MIDNIGHT).date()


def is_of_night(day: Day) -> bool:
    return not day.values.keys().isdisjoint(("sleep_start", *NIGHTLY))
