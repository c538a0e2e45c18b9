"""Oura's collections as evidence. The API and the account export use the same names."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from sources.habits import oura_tags
from sources.items import undated
from sources.mappings import Item, as_date, as_moment, as_wall_time, scaled, total
from sources.nights import Sleep, nights, staged
from sources.records import Day, Record, Rejection, Sport, StatusSpan, Workout
from sources.sports import indoors, sport_of_type

STAGES = ("deep_sleep_duration", "rem_sleep_duration", "light_sleep_duration")
# Whether each kind is a nap. Oura calls all under three hours `sleep`, be it a very bad night.
_IS_NAP = {"long_sleep": False, None: False, "sleep": None, "late_nap": True}
_NOT_SLEEP = ("rest", "deleted")
_IN_SLEEP = {
    "hrv_rmssd_ms": "average_hrv",
    "resting_hr": "lowest_heart_rate",
    "respiratory_rate": "average_breath",
}
# Oura's `day` for a sleep that ends after this hour is the next one.
_DAY_TURNS_HOUR = 18
_SPORTS: dict[str, Sport] = {
    "running": "run",
    "jogging": "run",
    "cycling": "ride",
    "biking": "ride",
    "swimming": "swim",
    "rowing": "row",
    "walking": "walk",
    "hiking": "walk",
    "strength": "strength",
}


def sleep(periods: Iterable[Item]) -> Iterator[Record]:
    sleeps = []
    for period in periods:
        kind, day = period.get("type"), as_date(period.get("day"))
        if kind not in (*_IS_NAP, *_NOT_SLEEP):
            yield Rejection(period.where, "type", str(kind), "is no kind of sleep that we know")
        elif day is None:
            yield undated(period, "day")
        elif kind not in _NOT_SLEEP:
            sleeps.append(_sleep(period, day))
    yield from nights(sleeps)


def _sleep(period: Item, day: date) -> Sleep:
    end = as_wall_time(period.get("bedtime_end"))
    return Sleep(
        as_wall_time(period.get("bedtime_start")),
        end,
        scaled(_asleep_s(period), 1 / 3600),
        _IS_NAP[period.get("type")],
        scaled(period.get("awake_time"), 1 / 60, 2),
        {field: period.get(key) for field, key in _IN_SLEEP.items()},
        period.where,
        None if end and end.hour >= _DAY_TURNS_HOUR else day,
        staged(map(period.get, STAGES), 1 / 60),
    )


def _asleep_s(period: Item) -> object:
    stated = period.get("total_sleep_duration")
    if stated is None and all(stage in period.data for stage in STAGES):
        return total(period[stage] for stage in STAGES)
    return stated


def _daily(rows: Iterable[Item], **keys: str) -> Iterator[Record]:
    for row in rows:
        values = {field: _plain(row.get(key)) for field, key in keys.items()}
        day = as_date(row.get("day"))
        yield Day(day, values, row.where) if day else undated(row, "day")


def _plain(value: Any) -> Any:
    """Blood oxygen comes as an object, which the account export writes into a cell as JSON."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value.get("average") if isinstance(value, dict) else value


def workouts(rows: Iterable[Item]) -> Iterator[Record]:
    for row in rows:
        start, end = as_moment(row.get("start_datetime")), as_moment(row.get("end_datetime"))
        if start is None:
            yield undated(row, "start_datetime", reason="must be a date and time")
            continue
        comparable = end and (start.tzinfo is None) == (end.tzinfo is None)
        activity = str(row.get("activity")).lower()
        yield Workout(
            start.replace(tzinfo=None),
            next((s for word, s in _SPORTS.items() if word in activity), sport_of_type(activity)),
            duration_s=(end - start).total_seconds() if end and comparable else None,
            distance_m=row.get("distance"),
            indoor=indoors(activity),
            where=row.where,
        )


def rest_modes(periods: Iterable[Item]) -> Iterator[Record]:
    """The days with rest mode on count as unwell. Its tags are not read."""
    for period in periods:
        first, last = as_date(period.get("start_day")), as_date(period.get("end_day"))
        if first is None or (last is None and period.get("end_day")):
            yield undated(period, "end_day" if first else "start_day")
        else:
            yield StatusSpan("unwell", first, last, period.where)


# Keyed by the API's names. `daily_stress` is left out: it counts seconds, and is no 0-100 level.
COLLECTIONS: dict[str, Callable[[Iterable[Item]], Iterator[Record]]] = {
    "sleep": sleep,
    "daily_sleep": partial(_daily, sleep_score="score"),
    "daily_readiness": partial(
        _daily, training_readiness="score", skin_temp_deviation_c="temperature_deviation"
    ),
    "daily_activity": partial(_daily, steps="steps"),
    "workout": workouts,
    "rest_mode_period": rest_modes,
}
# Each needs a scope of its own.
EXTRAS: dict[str, Callable[[Iterable[Item]], Iterator[Record]]] = {
    "daily_spo2": partial(_daily, spo2_pct="spo2_percentage"),
    "vO2_max": partial(_daily, vo2max="vo2_max"),
    "enhanced_tag": oura_tags,
}
