"""A night's start and end, from times that may lack a date, or the "pm" of 11:15 pm."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sources.mappings import on_the_clock

_LONGEST_NIGHT_H = 14
# The night may be this much longer, or shorter, than the time asleep beside it.
_AWAKE_AT_MOST_H, _ROUNDED_BY_H = 6, 1
# With no time of waking, a bedtime from this hour up to 12:59 is on a twelve-hour clock.
_EVENING_FROM = 7
_HALF_DAY, _DAY = timedelta(hours=12), timedelta(days=1)


class Night(NamedTuple):
    """`start` is None if it cannot be this night's. It `was_moved` if read twelve hours on."""

    start: datetime | None
    end: datetime | None
    was_moved: bool = False


def night(
    day: date,
    start: datetime | time | None,
    end: datetime | time | None,
    hours: float | None,
    zone: ZoneInfo,
) -> Night:
    woke = None if end is None else _wall_time(day, end, zone)
    if start is None or day <= date.min + _DAY or day == date.max:
        return Night(None, woke)
    written = _wall_time(day, start, zone)
    longest_h = max(_LONGEST_NIGHT_H, (hours or 0) + _AWAKE_AT_MOST_H)
    if isinstance(start, datetime):
        is_long = woke and woke - written > timedelta(hours=longest_h)
        if is_long and start.tzinfo is None and 1 <= start.hour <= 12:
            return Night(written + _HALF_DAY, woke, True)
        return Night(None if woke and written > woke else written, woke)
    if woke is None or woke.date() != day:
        moved = _EVENING_FROM <= start.hour <= 12
        return Night(written - (_HALF_DAY if moved else _DAY * (start.hour > 12)), woke, moved)
    readings = [written, written + _HALF_DAY] if 1 <= start.hour <= 12 else [written]
    lengths = [(woke - reading) % _DAY for reading in readings]
    for shortest_h in ((hours or 0) - _ROUNDED_BY_H, 0):
        for length in lengths:
            if max(shortest_h, 0) < length / timedelta(hours=1) <= longest_h:
                return Night(woke - length, woke, length != lengths[0])
    return Night(None, woke)


def _wall_time(day: date, value: datetime | time, zone: ZoneInfo) -> datetime:
    if isinstance(value, time):
        return datetime.combine(day, value.replace(tzinfo=None))
    return on_the_clock(value, zone)
