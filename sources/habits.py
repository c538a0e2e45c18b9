"""Habits that people log in other apps. Only a habit's name and amount are read, never a note.

A habit's date is the day before the night that it may bear on.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

from sources.files.cells import Column
from sources.files.table import Layout
from sources.items import undated
from sources.mappings import Item, as_date, as_wall_time, is_number
from sources.records import Habit, Record

_A_DAY = timedelta(1)

OURA_TAGS = Layout(
    {
        "start_day": Column(("start_day",), "day", required=True),
        "end_day": Column(("end_day",), "day"),
        "tag_type_code": Column(("tag_type_code",), "text", required=True),
        "custom_name": Column(("custom_name", "custom_tag_name"), "text"),
        **{name: Column((name,), "text") for name in ("start_time", "end_time")},
    }
)
_STILL_THE_EVENING = time(5)
_LONGEST_TAG_DAYS = 366

CRONOMETER_COLUMNS = {"alcohol": Column(("Alcohol (g)",)), "caffeine": Column(("Caffeine (mg)",))}

# intervals.icu rates these from 1, which is best, to 4.
_RATINGS = {
    "stress": "stress",
    "fatigue": "fatigue",
    "soreness": "soreness",
    "mood": "low mood",
    "motivation": "low motivation",
    "hydration": "poor hydration",
}
# Most fields that people add there are filled by a device. One night goes with the next, so
# those would pass for habits.
_MEASURED = re.compile(
    r"sleep|awake|wake|hrv|rmssd|sdnn|\bhr\b|heart|pulse|battery|recovery|readiness|score|advice"
    r"|calor|energy|eftp|temp|spo|resp|weight|mass|fat\b|muscle|bone|bmi|vo2|steps|strain|load"
)


def oura_tags(tags: Iterable[Item]) -> Iterator[Record]:
    for tag in tags:
        code = tag.get("tag_type_code")
        name = tag.get("custom_name") if code == "custom" else code
        if not isinstance(name, str):
            continue
        if (first := _evening(tag, "start")) is None:
            yield undated(tag, "start_day")
            continue
        if code != "custom":
            name = re.sub("^tag_(generic_|sleep_)?", "", name).replace("_", " ")
        days = ((_evening(tag, "end") or first) - first).days + 1
        for number in range(max(1, min(days, _LONGEST_TAG_DAYS))):
            yield Habit(first + timedelta(number), name.casefold(), 1, is_tag=True, where=tag.where)


def _evening(tag: Item, end: str) -> date | None:
    """A drink at one in the morning is the evening's. Midnight exactly stands for no time."""
    day, moment = as_date(tag.get(f"{end}_day")), as_wall_time(tag.get(f"{end}_time"))
    if day and day > date.min and isinstance(moment, datetime) and moment.date() == day:
        return day - _A_DAY * (time() < moment.time() < _STILL_THE_EVENING)
    return day


def cronometer_amounts(rows: Iterable[Item]) -> Iterator[Record]:
    """A diary with nothing in it says nothing of alcohol either."""
    totals: dict[tuple[date, str], float] = defaultdict(float)
    for row in rows:
        for name in CRONOMETER_COLUMNS:
            if row.get(name) or (row.get(name) == 0 and row.get("calories_kcal") != 0):
                totals[row["date"], name] += row[name]
    return (Habit(day, name, amount, where=str(day)) for (day, name), amount in totals.items())


def intervals_habit(key: str) -> str | None:
    """What a wellness field is called as a habit. A person's own fields begin with a capital."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).lower()
    is_own = key[:1].isupper() and key.isidentifier() and not _MEASURED.search(words)
    return _RATINGS.get(key) or (words if is_own else None)


def intervals_habits(day: date, row: Item) -> Iterator[Record]:
    for key, value in row.data.items():
        amount = float(value) if isinstance(value, bool) else value
        if is_number(amount) and amount >= 0 and (name := intervals_habit(key)):
            yield Habit(day, name, amount, is_tag=key not in _RATINGS, where=row.where)
