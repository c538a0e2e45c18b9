"""What Garmin Connect's replies and the account export say in the same words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from sources.fields import FIELDS, Value
from sources.files.dates import parse_moment
from sources.items import objects, undated
from sources.mappings import Item, as_date, as_wall_time, is_number, scaled, total
from sources.nights import Sleep, staged
from sources.records import Day, Record, Sport, Workout
from sources.sports import indoors, sport_of_type

_EPOCH = datetime(1970, 1, 1)
_STAGES = ("deepSleepSeconds", "remSleepSeconds", "lightSleepSeconds")
# Such a night has the window that the person set in the app, and no measured sleep.
_NOT_SLEPT = ("UNCONFIRMED", "OFF_WRIST")
_IN_SLEEP = {
    "sleep_score": ("sleepScores.overall.value", "sleepScores.overallScore"),
    "respiratory_rate": ("averageRespirationValue", "averageRespiration"),
    "spo2_pct": ("averageSpO2Value", "spo2SleepSummary.averageSPO2"),
}
_SPORTS: dict[str, Sport] = {
    "running": "run",
    "run": "run",
    "cycling": "ride",
    "biking": "ride",
    "ride": "ride",
    "cyclocross": "ride",
    "swimming": "swim",
    "rowing": "row",
    "walking": "walk",
    "hiking": "walk",
    "strength": "strength",
}


def moment(value: object) -> datetime | None:
    """Garmin writes a time as text or as epoch milliseconds, and its key says in which zone."""
    if isinstance(value, dict):  # exports of 2020: {"date": "Mar 10, 2020 12:00:00 AM"}
        value = value.get("date")
    if not is_number(value):
        worded = isinstance(value, str) and value[:1].isalpha()
        return as_wall_time(parse_moment(str(value), None) if worded else value)
    try:
        return _EPOCH + timedelta(milliseconds=value)
    except (OverflowError, ValueError):
        return None


def day(item: Item, values: Mapping[str, Value | None], *date_path: str) -> Iterator[Record]:
    """Gives the values as a day. A record without values gives nothing, and needs no date."""
    if all(value is None for value in values.values()):
        return
    path = date_path or ("calendarDate",)
    if dated := moment(item.get(*path)):
        yield Day(dated.date(), values, item.where)
    else:
        yield undated(item, *path)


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


def sleeps(item: Item, local: Callable[[datetime], datetime | None]) -> Iterator[Sleep]:
    """A day's night and naps, in a reply's or the export's words. `local` takes a time in UTC."""

    def wall_time(of: Item, key: str) -> datetime | None:
        utc = moment(of.get(key))
        return local(utc) if utc and 1 < utc.year < 9999 else None

    dated = as_date(moment(item.get("calendarDate")))
    asleep_s = item.get("sleepTimeSeconds") or total(map(item.get, _STAGES))
    if asleep_s and item.text("sleepWindowConfirmationType").upper() not in _NOT_SLEPT:
        start, end = (wall_time(item, f"sleep{edge}TimestampGMT") for edge in ("Start", "End"))
        readings = {
            field: first_known(*(item.get(*path.split(".")) for path in paths))
            for field, paths in _IN_SLEEP.items()
        }
        hours = scaled(asleep_s, 1 / 3600)
        awake_min = scaled(item.get("awakeSleepSeconds"), 1 / 60, 2)
        stages = staged(map(item.get, _STAGES), 1 / 60)
        if item.get("deviceRemCapable") is False:
            stages.pop("sleep_rem_min", None)
        yield Sleep(start, end, hours, False, awake_min, readings, item.where, dated, stages)
    naps = item.items("dailyNapDTOS") or item.items("napList")
    for nap in naps:
        start, end = (wall_time(nap, f"nap{edge}TimestampGMT") for edge in ("Start", "End"))
        hours = scaled(nap.get("napTimeSec"), 1 / 3600)
        yield Sleep(start, end, hours, True, where=item.where, day=None if end else dated)
    if not naps and (nap_s := item.get("napTimeSeconds")):
        yield Sleep(None, None, scaled(nap_s, 1 / 3600), True, where=item.where, day=dated)


def activity(item: Item, type_key: str, **measures: Any) -> Iterator[Record]:
    """`measures` are the workout's fields whose keys or units differ between the two."""
    if (start := moment(item.get("startTimeLocal"))) is None:
        yield undated(item, "startTimeLocal")
        return
    sport = sport_of(type_key)
    yield Workout(
        start,
        sport,
        load=item.get("activityTrainingLoad"),
        average_power_w=item.get("avgPower") or item.get("averagePower"),
        indoor=indoors(type_key),
        where=item.where,
        **measures,
    )
    # A ride's is estimated from power, and is another number.
    if sport != "ride" and (vo2max := item.get("vO2MaxValue")):
        yield Day(start.date(), {"vo2max": vo2max}, item.where)


def skin_temperature(value: Value | None) -> dict[str, Value | None]:
    """Garmin does not say whether this is a deviation, but the two are far apart."""
    is_absolute = is_number(value) and not FIELDS["skin_temp_c"].problem(value)
    return {"skin_temp_c" if is_absolute else "skin_temp_deviation_c": value}


def sport_of(type_key: str) -> Sport:
    """Keys are words joined by underscores: trail_running, virtual_ride."""
    words = type_key.lower().split("_")
    if "wheelchair" in words:
        return "other"
    return next((_SPORTS[word] for word in words if word in _SPORTS), sport_of_type(type_key))


def vigorous_min(item: Item, units_per_s: int) -> Any:
    """Zones that are all empty mean that no heart rate was recorded."""
    zones = [item.get(f"hrTimeInZone_{number}") for number in range(6)]
    return scaled(total(zones[4:]), 1 / units_per_s / 60, 2) if any(zones) else None


def readiness(rows: Any, name: str = "readiness") -> Iterator[Record]:
    """The score on waking: it falls after training. Older watches do not say which that is."""
    found, rejections = objects(rows, name)
    yield from rejections
    by_day: dict[date | None, list[Item]] = defaultdict(list)
    for item in found:
        by_day[as_date(moment(item.get("calendarDate")))].append(item)
    for items in by_day.values():
        waking = [item for item in items if item.get("inputContext") == "AFTER_WAKEUP_RESET"]
        unmarked = [item for item in items if item.get("inputContext") is None]
        if scored := [item for item in waking or unmarked if item.get("score") is not None]:
            earliest = min(scored, key=lambda item: moment(item.get("timestamp")) or datetime.max)
            yield from day(earliest, {"training_readiness": measured(earliest.get("score"))})
