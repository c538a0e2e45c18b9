"""A metric's points as days. The JSON and the CSV name the metrics alike, but for punctuation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import Any, NamedTuple

from sources.apple_health.samples import Sample
from sources.apple_health.vitals import NIGHTLY, nightly
from sources.errors import InputError
from sources.feeds import Feed
from sources.fields import FIELDS, NUTRITION
from sources.files import amounts
from sources.files.text import key_of
from sources.health_auto_export.translations import english_key
from sources.mappings import is_number
from sources.records import Day, Record, Rejection
from sources.sleep_stages import Slept, Writer

FEED = Feed("health_auto_export", "export")
_FIELDS = {
    key_of(name): field
    for name, field in {
        "heart_rate_variability": "hrv_sdnn_ms",
        "heart_rate_variability_rmssd": "hrv_rmssd_ms",
        "resting_heart_rate": "resting_hr",
        "step_count": "steps",
        "weight_body_mass": "weight_kg",
        "weight": "weight_kg",
        "respiratory_rate": "respiratory_rate",
        "blood_oxygen_saturation": "spo2_pct",
        "apple_sleeping_wrist_temperature": "skin_temp_c",
        "vo2_max": "vo2max",
        "dietary_energy": "calories_kcal",
        "protein": "protein_g",
        "carbohydrates": "carbs_g",
        "total_fat": "fat_g",
        "dietary_water": "hydration_l",
    }.items()
}
_EVENING = time(18)
TOTALS = ("steps", *NUTRITION)


class Point(NamedTuple):
    """`moment` is as written, with its offset if it has one."""

    moment: datetime
    value: Any
    source: str
    where: str


def field_of(metric: str) -> str | None:
    return _FIELDS.get(english_key(metric))


def zone_at(moment: datetime, home: tzinfo) -> tzinfo:
    """The home's zone, unless the phone was in another."""
    offset = moment.utcoffset()
    return home if offset in (None, moment.replace(tzinfo=home).utcoffset()) else timezone(offset)


def instant(moment: datetime, home: tzinfo) -> float:
    return moment.replace(tzinfo=moment.tzinfo or home).timestamp()


def writer_of(source: str) -> Writer:
    return Writer(source, "watch" in source.lower())


def checked(
    field: str, spelling: str, points: Sequence[Point], rejections: list[Record]
) -> list[Point]:
    """The possible points, in the field's own unit. The others join the `rejections`."""
    # A heart rate has one unit, whose name is translated.
    unit, kept = amounts.unit_named("bpm" if field == "resting_hr" else spelling, field), []
    if points and amounts.own_unit(field) and not unit:
        reason = "is in a unit that we do not know"
        rejections.append(Rejection(points[0].where, field, spelling[:40], reason))
        return []
    for point in points:
        value = point.value
        if is_number(value) and unit:
            value = amounts.converted(
                value, amounts.SHARE if _is_share(field, value) else unit, field
            )
        if value is None or (value == 0 and FIELDS[field].zero_is_unknown):
            continue
        if problem := FIELDS[field].problem(round(value, 0) if _is_steps(field, value) else value):
            rejections.append(Rejection(point.where, field, str(point.value)[:40], problem))
        else:
            kept.append(point._replace(value=value))
    if field == "steps":
        _refuse_weeks(by_day(field, kept))
    return kept


def days(field: str, kept: Sequence[Point], slept: Sequence[Slept], home: tzinfo) -> Iterator[Day]:
    """Points at midnight are whole days, under the date as written."""
    if field in NIGHTLY and any(point.moment.time() != time() for point in kept):
        starts = ((instant(one.moment, home), one) for one in kept)
        samples = [Sample(start, start, one.value, writer_of(one.source)) for start, one in starts]
        yield from nightly(field, samples, slept, zone_at(kept[-1].moment, home))
        return
    for day, its in by_day(field, kept).items():
        yield Day(day, {field: day_value(field, its)}, its[0].where)


def _is_share(field: str, value: float) -> bool:
    return field == "spo2_pct" and value <= 1


def _is_steps(field: str, value: object) -> bool:
    return field == "steps" and is_number(value)


def by_day(field: str, points: Iterable[Point]) -> dict[date, list[Point]]:
    found = defaultdict(list)
    for point in sorted(points, key=lambda point: point.moment.replace(tzinfo=None)):
        # A night's temperature is stamped with its bedtime.
        is_tomorrows = field == "skin_temp_c" and point.moment.time() >= _EVENING
        found[point.moment.date() + timedelta(is_tomorrows)].append(point)
    return found


def _refuse_weeks(by_day: Mapping[date, object]) -> None:
    gaps = {(later - day).days for day, later in pairwise(by_day)}
    if len(by_day) > 2 and (gaps == {7} or gaps <= {28, 29, 30, 31}):
        raise InputError(
            "Its values are those of weeks or months. In the app, group them by day or by hour."
        )


def day_value(field: str, points: Sequence[Point]) -> float:
    if field in NIGHTLY:  # two apps' values for a day: the same app's each day, and a watch's first
        points = sorted(points, key=lambda point: (writer_of(point.source).is_watch, point.source))
    if field not in TOTALS:
        return float(round(points[-1].value, 3))
    # Where the app has merged the devices, it joins their names. Otherwise they overlap.
    is_merged = field != "steps" or any("|" in point.source for point in points)
    slots: dict[tuple[int, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for point in dict.fromkeys(point._replace(where="") for point in points):
        slots[point.moment.hour, point.moment.minute * is_merged][point.source] += point.value
    return round(sum(max(slot.values()) for slot in slots.values()), 0 if field == "steps" else 2)
