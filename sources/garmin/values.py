"""What Garmin Connect's replies and the account export say in the same words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from sources.items import Item, objects
from sources.mappings import as_date, as_wall_time, is_number, scaled, total
from sources.records import Day, Record, Rejection, Sport

_EPOCH = datetime(1970, 1, 1)
_STAGES = ("deepSleepSeconds", "lightSleepSeconds", "remSleepSeconds")
# Such a night has the window that the person set in the app, and no measured sleep.
_NOT_SLEPT = ("UNCONFIRMED", "OFF_WRIST")
_SPORTS: dict[str, Sport] = {
    "running": "run",
    "run": "run",
    "cycling": "ride",
    "biking": "ride",
    "ride": "ride",
    "cyclocross": "ride",
    "swimming": "swim",
    "walking": "walk",
    "hiking": "walk",
    "strength": "strength",
}


def moment(value: object) -> datetime | None:
    """Garmin writes a time as text or as epoch milliseconds, and its key says in which zone."""
    if not is_number(value):
        return as_wall_time(value)
    try:
        return _EPOCH + timedelta(milliseconds=value)
    except (OverflowError, ValueError):
        return None


def day(item: Item, values: Mapping[str, Any], *date_path: str) -> Iterator[Record]:
    """Nothing for a record without values, which need not be dated."""
    if all(value is None for value in values.values()):
        return
    path = date_path or ("calendarDate",)
    if dated := moment(item.get(*path)):
        yield Day(dated.date(), values, item.where)
    else:
        yield undated(item, *path)


def undated(item: Item, *path: str) -> Rejection:
    return Rejection(item.where, path[-1], str(item.get(*path)), "must be a date")


def measured(value: Any) -> Any:
    """Garmin writes -1 or -2 where it has no reading."""
    return None if value in (-1, -2) else value


def steps(item: Item) -> Any:
    """A watch in a drawer counts none."""
    return item.get("totalSteps") or None


def first_known(*values: Any) -> Any:
    return next((value for value in map(measured, values) if value is not None), None)


def kilograms(grams: Any) -> Any:
    return scaled(grams, 1 / 1000)


def night(item: Item, start: datetime | None, end: datetime | None) -> dict[str, Any]:
    """`start` and `end` are local. Empty if nothing was slept."""
    asleep_s = item.get("sleepTimeSeconds") or total(map(item.get, _STAGES))
    if not asleep_s or item.text("sleepWindowConfirmationType").upper() in _NOT_SLEPT:
        return {}
    scores = item.get("sleepScores", "overall", "value"), item.get("sleepScores", "overallScore")
    return {
        "sleep_hours": scaled(asleep_s, 1 / 3600, 2),
        "sleep_start": start,
        "sleep_end": end,
        "sleep_awake_min": scaled(item.get("awakeSleepSeconds"), 1 / 60, 2),
        "sleep_score": first_known(*scores),
    }


def sport_of(type_key: str) -> Sport:
    """Keys are words joined by underscores: trail_running, virtual_ride."""
    words = type_key.lower().split("_")
    if "wheelchair" in words:
        return "other"
    return next((_SPORTS[word] for word in words if word in _SPORTS), "other")


def vigorous_min(item: Item, units_per_s: int) -> Any:
    """Zones that are all empty mean that no heart rate was recorded."""
    zones = [item.get(f"hrTimeInZone_{number}") for number in range(6)]
    return scaled(total(zones[4:]), 1 / units_per_s / 60, 2) if any(zones) else None


def readiness(rows: Any, name: str = "readiness") -> Iterator[Record]:
    """The score on waking: it falls after training. Older watches do not say which that is."""
    found, rejections = objects(rows, name)
    yield from rejections
    by_day: dict[date | None, list[Item]] = defaultdict(list)
    for where, row in found:
        by_day[as_date(moment(row.get("calendarDate")))].append(Item(row, where))
    for items in by_day.values():
        waking = [item for item in items if item.get("inputContext") == "AFTER_WAKEUP_RESET"]
        unmarked = [item for item in items if item.get("inputContext") is None]
        if scored := [item for item in waking or unmarked if item.get("score") is not None]:
            earliest = min(scored, key=lambda item: moment(item.get("timestamp")) or datetime.max)
            yield from day(earliest, {"training_readiness": measured(earliest.get("score"))})
