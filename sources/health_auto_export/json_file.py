"""The JSON export: `{"data": {"metrics": [...], "workouts": [...]}}`."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from sources.fields import EARLIEST_DAY
from sources.files import amounts, dates
from sources.files.reader import Context, Member, Reader
from sources.health_auto_export import metrics, sleep
from sources.health_auto_export.metrics import Point, instant
from sources.health_auto_export.pieces import pieces
from sources.health_auto_export.translations import english_key
from sources.items import each, keys_in, load, objects, opening
from sources.mappings import Item, scaled
from sources.nights import Sleep
from sources.records import Columns, Hint, Record, Rejection, Workout
from sources.sleep_stages import Slept, Stretch, slept_days
from sources.sports import indoors, other_sports, sport_named

_OPENS = re.compile(rb'"data"\s*:\s*\{')
_STAGES = {
    "core": "AsleepCore",
    "deep": "AsleepDeep",
    "rem": "AsleepREM",
    "awake": "Awake",
    "asleep": "Asleep",
    "inbed": "InBed",
}
_SUMMED = ("totalSleep", "asleep", "awake", *sleep.STAGES)
_LONGEST_STRETCH_S = 24 * 3600


def _detect(member: Member) -> bool:
    has_lists = not keys_in(member, b"{").isdisjoint({"metrics", "workouts"})
    return has_lists and bool(_OPENS.search(opening(member.head)[:200]))


def _read(member: Member, context: Context) -> Iterator[Record]:
    data = Item(Item(load(member)).get("data"))
    notes: list[Record] = []
    listed = [
        (metric, list(_dated(metric, notes)))
        for metric in data.items("metrics")
        if metric.text("name") == "sleep_analysis" or metrics.field_of(metric.text("name"))
    ]
    asleep = [(m, points) for m, points in listed if m.text("name") == "sleep_analysis"]
    stretches, summaries = _sleep(asleep, context, notes)
    found = [*slept_days(stretches, context.zone), *sleep.assembled(summaries, context.zone)]
    notes += (one for one in found if isinstance(one, Rejection))
    slept = [one for one in found if isinstance(one, Slept)]
    days, kept = [one.day for one in slept], {}
    for metric, dated in listed:
        if field := metrics.field_of(metric.text("name")):
            points = [Point(at, one.get("qty"), one.text("source"), one.where) for at, one in dated]
            kept[field] = metrics.checked(field, metric.text("units"), points, notes)
            days += metrics.days(field, kept[field], slept, context.zone)
    cut = None
    if any(one.get("startDate") for _, points in asleep for _, one in points):
        ends = (_moment(one, "endDate") or at for _, points in listed for at, one in points)
        cut = sleep.cut_night(slept, min(end.date() for end in ends))
    # Each morning's file reaches back into yesterday, whose night an earlier file gave whole.
    if cut and not any(one.span and one.day.date > cut for one in slept):
        yield Hint(f"The night to {cut} may have begun before this file. Export yesterday too.")
        cut = None
    elif cut:
        yield Hint(f"The night to {cut} counts only with an earlier file, in which it may begin.")
    yield from notes
    yield from (day for day in days if not (day.date == cut and sleep.is_of_night(day)))
    yield from pieces(stretches, summaries, kept, context.zone, cut)
    yield from each(data.get("workouts"), "workouts", _workout)
    yield from map(Hint, other_sports(one.text("name") for one in data.items("workouts")))
    read = tuple(metric.text("name") for metric, _ in listed)
    names = (metric.text("name") for metric in data.items("metrics") if metric.items("data"))
    yield Columns(read, tuple(names))


def _moment(item: Item, key: str) -> datetime | None:
    """The hour is on the phone's own clock, which may be of twelve hours."""
    moment = dates.parse_moment(re.sub(r" (?=[-+]\d{4}$)", "", item.text(key)), None)
    return moment if moment and EARLIEST_DAY.year <= moment.year < 9000 else None


def _dated(metric: Item, notes: list[Record]) -> Iterator[tuple[datetime, Item]]:
    rows, rejections = objects(metric.get("data"), metric.text("name")[:40])
    notes += rejections
    for item in rows:
        if moment := _moment(item, "startDate") or _moment(item, "date"):
            yield moment, item
        else:
            notes.append(Rejection(item.where, "date", item.text("date")[:40], "must be a date"))


def _sleep(
    listed: Sequence[tuple[Item, list[tuple[datetime, Item]]]],
    context: Context,
    notes: list[Record],
) -> tuple[list[Stretch], list[Sleep]]:
    summaries, stretches, doubted = list[Sleep | Rejection](), list[Stretch](), set()
    for metric, (moment, item) in ((metric, one) for metric, points in listed for one in points):
        if item.get("value") is None:
            unit = amounts.unit_named(metric.text("units"), "sleep_hours") or amounts.HOURS
            hours = {key: scaled(item.get(key), unit.size / 3600) for key in _SUMMED}
            start, end = _moment(item, "sleepStart"), _moment(item, "sleepEnd")
            summaries += sleep.summary(hours, moment.date(), start, end, item.where)
            continue
        stage, end = _STAGES.get(english_key(item.text("value"))), _moment(item, "endDate")
        start_s, end_s = instant(moment, context.zone), instant(end or moment, context.zone)
        if stage is None:
            reason = "is no stage that we know; set the app to English, or summarise sleep"
            notes.append(Rejection(item.where, "value", item.text("value")[:40], reason))
            doubted.add((metrics.writer_of(item.text("source")), _night_of(start_s, context)))
        elif end is None or not 0 <= end_s - start_s <= _LONGEST_STRETCH_S:
            shown = item.text("endDate")[:40]
            notes.append(Rejection(item.where, "endDate", shown, "must follow the start"))
        else:
            zone, writer = (
                metrics.zone_at(end, context.zone),
                metrics.writer_of(item.text("source")),
            )
            stretches.append(Stretch(start_s, end_s, stage, zone, writer))
    # REM is so called in most languages, and alone would pass for a very short night.
    whole = [one for one in stretches if (one.writer, _night_of(one.start, context)) not in doubted]
    notes += (one for one in summaries if isinstance(one, Rejection))
    return whole, [one for one in summaries if isinstance(one, Sleep)]


def _night_of(instant_s: float, context: Context) -> date:
    return sleep.night_of(datetime.fromtimestamp(instant_s, context.zone))


def _workout(item: Item) -> Iterator[Record]:
    start, end = _moment(item, "start"), _moment(item, "end")
    if start is None:
        yield Rejection(item.where, "start", item.text("start")[:40], "must be a date and time")
        return
    duration_s = item.get("duration")
    if duration_s is None and end and (start.tzinfo is None) == (end.tzinfo is None):
        duration_s = (end - start) / timedelta(seconds=1)
    metres = {}
    for key, part in (("distance", "qty"), ("elevationUp", "qty"), ("elevation", "ascent")):
        length, spelling = item.number(key, part), item.text(key, "units")
        if length and (unit := amounts.unit_named(spelling, "distance_m")):
            metres[key] = amounts.converted(length, unit, "distance_m")
        elif length:
            yield Rejection(item.where, key, spelling[:40], "is in a unit that we do not know")
    yield Workout(
        start.replace(tzinfo=None),
        sport_named(item.text("name")),
        duration_s=duration_s,
        distance_m=metres.get("distance"),
        average_hr=item.get("avgHeartRate", "qty") or item.get("heartRate", "avg", "qty"),
        max_hr=item.get("maxHeartRate", "qty") or item.get("heartRate", "max", "qty"),
        elevation_gain_m=metres.get("elevationUp") or metres.get("elevation"),
        indoor=item.get("isIndoor") is True or indoors(item.text("name"), item.text("location")),
        where=item.where,
    )


READER = Reader("Health Auto Export JSON", metrics.FEED, _detect, _read)
