"""The JSON replies of Garmin Connect, live or saved to a file."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.garmin import values
from sources.garmin.multisport import with_legs
from sources.items import each, keys_in, load, undated
from sources.mappings import Item
from sources.nights import nights
from sources.records import Hint, LiftSet, Record

_WIDEST_OFFSET = timedelta(hours=14)


def user_summary(reply: Any) -> Iterator[Record]:
    item = Item(reply, f"summary of {Item(reply).text('calendarDate')[:10]}")
    battery = item.get("bodyBatteryAtWakeTime"), item.get("bodyBatteryHighestValue")
    found = {
        "steps": values.steps(item),
        "resting_hr": values.measured(item.get("restingHeartRate")),
        "stress_score": values.measured(item.get("averageStressLevel")),
        "body_battery": values.first_known(*battery),
    }
    return values.day(item, found)


def sleep(reply: Any) -> Iterator[Record]:
    night = Item(reply).get("dailySleepDTO")
    item = Item(night, f"sleep of {Item(night).text('calendarDate')[:10]}")
    found = list(values.sleeps(item, partial(_local, item)))
    if found and not values.moment(item.get("calendarDate")):
        yield undated(item, "calendarDate")
        return
    yield from nights(found)
    deviation_c = Item(reply).get("avgSkinTempDeviationC")
    yield from values.day(item, {"skin_temp_deviation_c": deviation_c})


def _local(item: Item, utc: datetime) -> datetime | None:
    """Gives local time by the offset of the night's nearer end, as the clocks may change."""
    ends = [
        (abs(gmt - utc), local - gmt)
        for end in ("Start", "End")
        if (gmt := values.moment(item.get(f"sleep{end}TimestampGMT")))
        and (local := values.moment(item.get(f"sleep{end}TimestampLocal")))
        and abs(local - gmt) <= 2 * _WIDEST_OFFSET
    ]
    if not ends:
        return None
    offset = min(ends)[1]
    # Accounts in China get their eight hours added twice.
    return utc + (offset / 2 if offset > _WIDEST_OFFSET else offset)


def hrv(reply: Any) -> Iterator[Record]:
    item = Item(Item(reply).get("hrvSummary"), "HRV")
    return values.day(item, {"hrv_rmssd_ms": values.measured(item.get("lastNightAvg"))})


def weigh_ins(reply: Any) -> Iterator[Record]:
    def read(item: Item) -> Iterator[Record]:
        weight_kg = values.kilograms(item.get("latestWeight", "weight"))
        return values.day(item, {"weight_kg": weight_kg}, "summaryDate")

    return each(Item(reply).get("dailyWeightSummaries"), "weigh-ins", read)


def activities(reply: Any) -> Iterator[Record]:
    return each(
        list(with_legs(reply)) if isinstance(reply, list) else reply, "activities", _activity
    )


def _activity(item: Item) -> Iterator[Record]:
    yield from values.activity(
        item,
        item.text("activityType", "typeKey"),
        duration_s=item.get("duration"),
        distance_m=item.get("distance"),
        average_hr=item.get("averageHR"),
        max_hr=item.get("maxHR"),
        elevation_gain_m=item.get("elevationGain"),
        vigorous_min=values.vigorous_min(item, units_per_s=1),
    )
    if item.text("activityType", "typeKey") == "multi_sport":
        yield Hint("A multisport activity came without its legs, so its run counts as no run.")


def lifts(reply: Any, day: date, session: str) -> Iterator[Record]:
    def read(item: Item) -> Iterator[Record]:
        if item.get("setType") == "REST" or not item.get("repetitionCount"):
            return
        names = (one.text("name") or one.text("category") for one in item.items("exercises"))
        exercise = (next(names, "") or "unknown").replace("_", " ").lower()
        lifted_kg = values.kilograms(values.measured(item.get("weight")))
        reps = item.get("repetitionCount")
        yield LiftSet(day, session, exercise, lifted_kg, reps, where=item.where)

    return each(Item(reply).get("exerciseSets"), f"sets of {day}", read)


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
    "Garmin Connect replies (JSON)", Feed("garmin", "saved_replies", rank=15), _kind, _read
)
