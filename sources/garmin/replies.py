"""The JSON replies of Garmin Connect, live or saved to a file."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Any

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.garmin import values
from sources.items import Item, each, keys_in, load
from sources.records import LiftSet, Record, Workout

_WIDEST_OFFSET = timedelta(hours=14)


def user_summary(reply: Any) -> Iterator[Record]:
    item = Item(reply, f"summary of {Item(reply, '').text('calendarDate')[:10]}")
    battery = item.get("bodyBatteryAtWakeTime"), item.get("bodyBatteryHighestValue")
    found = {
        "steps": values.steps(item),
        "resting_hr": values.measured(item.get("restingHeartRate")),
        "stress_score": values.measured(item.get("averageStressLevel")),
        "body_battery": values.first_known(*battery),
    }
    return values.day(item, found)


def sleep(reply: Any) -> Iterator[Record]:
    night = Item(reply, "").get("dailySleepDTO")
    item = Item(night, f"sleep of {Item(night, '').text('calendarDate')[:10]}")
    return values.day(item, values.night(item, _local(item, "Start"), _local(item, "End")))


def _local(item: Item, end: str) -> datetime | None:
    utc, local = (values.moment(item.get(f"sleep{end}Timestamp{z}")) for z in ("GMT", "Local"))
    # Accounts in China get their eight hours added twice.
    if utc and local and local - utc > _WIDEST_OFFSET:
        return utc + (local - utc) / 2
    return local


def hrv(reply: Any) -> Iterator[Record]:
    item = Item(Item(reply, "").get("hrvSummary"), "HRV")
    return values.day(item, {"hrv_rmssd_ms": values.measured(item.get("lastNightAvg"))})


def weigh_ins(reply: Any) -> Iterator[Record]:
    def read(item: Item) -> Iterator[Record]:
        weight_kg = values.kilograms(item.get("latestWeight", "weight"))
        return values.day(item, {"weight_kg": weight_kg}, "summaryDate")

    return each(Item(reply, "").get("dailyWeightSummaries"), "weigh-ins", read)


def activities(reply: Any) -> Iterator[Record]:
    return each(reply, "activities", _activity)


def _activity(item: Item) -> Iterator[Record]:
    start = values.moment(item.get("startTimeLocal"))
    if start is None:
        yield values.undated(item, "startTimeLocal")
        return
    yield Workout(
        start,
        values.sport_of(item.text("activityType", "typeKey")),
        duration_s=item.get("duration"),
        distance_m=item.get("distance"),
        average_hr=item.get("averageHR"),
        load=item.get("activityTrainingLoad"),
        vigorous_min=values.vigorous_min(item, units_per_s=1),
        where=item.where,
    )


def lifts(reply: Any, day: date, session: str) -> Iterator[Record]:
    def read(item: Item) -> Iterator[Record]:
        if item.get("setType") == "REST" or not item.get("repetitionCount"):
            return
        names = (one.text("name") or one.text("category") for one in item.items("exercises"))
        exercise = (next(names, "") or "unknown").replace("_", " ").lower()
        lifted_kg = values.kilograms(values.measured(item.get("weight")))
        reps = item.get("repetitionCount")
        yield LiftSet(day, session, exercise, lifted_kg, reps, where=item.where)

    return each(Item(reply, "").get("exerciseSets"), f"sets of {day}", read)


Read = Callable[[Any], Iterator[Record]]
_TELLING_KEYS: tuple[tuple[bytes, set[str], Read], ...] = (
    (b"{", {"dailySleepDTO"}, sleep),
    (b"{", {"hrvSummary"}, hrv),
    (b"{", {"dailyWeightSummaries"}, weigh_ins),
    (b"{", {"calendarDate", "totalSteps"}, user_summary),
    (b"[", {"startTimeLocal", "typeKey"}, activities),
    (b"[", {"calendarDate", "score", "recoveryTime"}, values.readiness),
    (b"[", {"calendarDate", "score", "inputContext"}, values.readiness),
)


def _kind(member: Member) -> Read | None:
    keys = {bracket: keys_in(member, bracket) for bracket in (b"{", b"[")}
    return next((read for top, telling, read in _TELLING_KEYS if keys[top] >= telling), None)


def _read(member: Member, context: Context) -> Iterable[Record]:
    read = _kind(member)
    return read(load(member)) if read else ()


READER = Reader(
    "Garmin Connect replies (JSON)",
    Feed("garmin", "saved_replies", rank=15),
    lambda member: _kind(member) is not None,
    _read,
)
