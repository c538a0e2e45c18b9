"""Oura's collections as evidence. The API and the account export use the same names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from functools import partial
from typing import Any

from sources.mappings import Located, as_date, as_moment, as_wall_time, is_number, scaled, total
from sources.records import Day, Record, Rejection, Sport, Workout

STAGES = ("deep_sleep_duration", "light_sleep_duration", "rem_sleep_duration")
_KINDS_OF_SLEEP = ("long_sleep", "sleep", "late_nap", "rest", "deleted", None)
# Oura calls all sleep under three hours `sleep`, be it a nap or a very bad night.
_SHORT_NIGHT_MIN_S = 3600
_SHORT_NIGHT_WAKING_HOURS = range(2, 11)
_SPORTS: dict[str, Sport] = {
    "running": "run",
    "jogging": "run",
    "cycling": "ride",
    "biking": "ride",
    "swimming": "swim",
    "walking": "walk",
    "hiking": "walk",
    "strength": "strength",
}


def nights(periods: Iterable[Located]) -> Iterator[Record]:
    """A day's main sleeps are summed, and the longest gives its HRV and resting heart rate."""
    by_day: dict[date, dict[object, Located]] = defaultdict(dict)
    for where, period in periods:
        if (kind := period.get("type")) not in _KINDS_OF_SLEEP:
            yield Rejection(where, "type", str(kind), "is no kind of sleep that we know")
        elif day := as_date(period.get("day")):
            # Pages and files can repeat a period.
            by_day[day][as_moment(period.get("bedtime_start"))] = (where, period)
        else:
            yield _undated(where, period)
    for day, found in by_day.items():
        main = [item for item in found.values() if item[1].get("type") in ("long_sleep", None)]
        main = main or [item for item in found.values() if _is_short_night(item[1])]
        if main:
            yield _night(day, main)


def _night(day: date, main: list[Located]) -> Day:
    periods = [period for _, period in main]
    where, longest = max(main, key=lambda item: _known_asleep_s(item[1]))
    values = {
        "sleep_hours": scaled(total(map(_asleep_s, periods)), 1 / 3600, 2),
        "sleep_start": min(_wall_times(periods, "bedtime_start"), default=None),
        "sleep_end": max(_wall_times(periods, "bedtime_end"), default=None),
        "sleep_awake_min": scaled(total(p.get("awake_time") for p in periods), 1 / 60, 2),
        "hrv_rmssd_ms": longest.get("average_hrv"),
        "resting_hr": longest.get("lowest_heart_rate"),
    }
    return Day(day, values, where)


def _asleep_s(period: Mapping[str, Any]) -> Any:
    stated = period.get("total_sleep_duration")
    if stated is None and all(stage in period for stage in STAGES):
        return total(period[stage] for stage in STAGES)
    return stated


def _known_asleep_s(period: Mapping[str, Any]) -> float:
    seconds = _asleep_s(period)
    return seconds if is_number(seconds) else 0


def _wall_times(periods: list[Mapping[str, Any]], key: str) -> list[datetime]:
    return [moment for period in periods if (moment := as_wall_time(period.get(key)))]


def _is_short_night(period: Mapping[str, Any]) -> bool:
    end = as_wall_time(period.get("bedtime_end"))
    return (
        period.get("type") == "sleep"
        and end is not None
        and end.hour in _SHORT_NIGHT_WAKING_HOURS
        and _known_asleep_s(period) >= _SHORT_NIGHT_MIN_S
    )


def _daily(key: str, field: str, rows: Iterable[Located]) -> Iterator[Record]:
    for where, row in rows:
        day = as_date(row.get("day"))
        yield Day(day, {field: row.get(key)}, where) if day else _undated(where, row)


def workouts(rows: Iterable[Located]) -> Iterator[Record]:
    for where, row in rows:
        start, end = as_moment(row.get("start_datetime")), as_moment(row.get("end_datetime"))
        if start is None:
            written = str(row.get("start_datetime"))
            yield Rejection(where, "start_datetime", written, "must be a date and time")
            continue
        comparable = end and (start.tzinfo is None) == (end.tzinfo is None)
        activity = str(row.get("activity")).lower()
        yield Workout(
            start.replace(tzinfo=None),
            next((sport for word, sport in _SPORTS.items() if word in activity), "other"),
            duration_s=(end - start).total_seconds() if end and comparable else None,
            distance_m=row.get("distance"),
            where=where,
        )


def _undated(where: str, row: Mapping[str, Any]) -> Rejection:
    return Rejection(where, "day", str(row.get("day")), "must be a date")


# Keyed by the API's names. `daily_stress` is left out: it counts seconds, and is no 0-100 level.
COLLECTIONS: dict[str, Callable[[Iterable[Located]], Iterator[Record]]] = {
    "sleep": nights,
    "daily_sleep": partial(_daily, "score", "sleep_score"),
    "daily_readiness": partial(_daily, "score", "training_readiness"),
    "daily_activity": partial(_daily, "steps", "steps"),
    "workout": workouts,
}
