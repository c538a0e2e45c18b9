"""The files that Fitbit has always exported. Sleep is in local time; steps and exercise in UTC."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial

from sources.fields import FIELDS
from sources.files import amounts
from sources.files.cells import Column
from sources.files.reader import Context, Member
from sources.files.table import Layout
from sources.fitbit.family import STAGES, Family, daily_kind, json_kind, measured, table_kind
from sources.items import load, objects
from sources.mappings import Item, as_wall_time, scaled, utc_as_local
from sources.nights import Sleep, staged
from sources.records import Day, Record, Rejection, Sport, Workout
from sources.sports import indoors, sport_named
from sources.units import KG_PER_LB

_MONTH_FIRST = re.compile(r"(\d\d)/(\d\d)/(\d\d)(?: (\d\d):(\d\d):(\d\d))?")
# An activity's name is translated, and its number is not.
_TREADMILL = 20049
_SPORTS: dict[object, Sport] = {90009: "run", _TREADMILL: "run", 90013: "walk"}


def _moment(written: str) -> datetime | None:
    with suppress(ValueError):
        if found := _MONTH_FIRST.fullmatch(written):
            month, day, year, hour, minute, second = map(int, found.groups("0"))
            return datetime(2000 + year, month, day, hour, minute, second)
    return as_wall_time(written)


def _dated(
    member: Member, key: str, notes: list[Record], skip_if_zero: bool = False
) -> Iterator[tuple[datetime, Item]]:
    rows, rejections = objects(load(member), member.file_name)
    notes += rejections
    for item in rows:
        if skip_if_zero and item.get("value") == "0":
            continue
        if moment := _moment(item.text(key)):
            yield moment, item
        else:
            notes.append(Rejection(item.where, key, item.text(key)[:40], "must be a date"))


def _sleeps(family: Family, member: Member, context: Context) -> list[Record]:
    notes: list[Record] = []
    for day, item in _dated(member, "dateOfSleep", notes):
        main = item.get("mainSleep")
        family.sleeps[str(item.get("logId") or item.where)] = Sleep(
            as_wall_time(item.get("startTime")),
            as_wall_time(item.get("endTime")),
            scaled(item.get("minutesAsleep"), 1 / 60),
            nap=not main if isinstance(main, bool) else None,
            awake_min=item.get("minutesAwake"),
            where=item.where,
            day=day.date(),
            stages=staged(item.get("levels", "summary", stage, "minutes") for stage in STAGES),
        )
    return notes


def _steps(family: Family, member: Member, context: Context) -> list[Record]:
    notes: list[Record] = []
    minutes = []
    for utc, item in _dated(member, "dateTime", notes, skip_if_zero=True):
        if (count := str(item.get("value"))).isdecimal() and len(count) < 7:
            minutes.append(("", utc, float(count)))
        else:
            notes.append(Rejection(item.where, "steps", count[:40], "must be a whole number"))
    family.add_steps(minutes)
    return notes


def _daily(
    evidence: str,
    key: str,
    path: tuple[str, ...],
    family: Family,
    member: Member,
    context: Context,
    factor: float = 1,
) -> list[Record]:
    notes: list[Record] = []
    found = sorted(_dated(member, key, notes), key=lambda pair: pair[1].text("time"))
    for day, item in found:
        # Resting heart rate is padded with zeros, into the future too.
        if value := item.get(*path):
            family.days.append(Day(day.date(), {evidence: scaled(value, factor, 2)}, item.where))
    return notes


def _exercise(family: Family, member: Member, context: Context) -> list[Record]:
    notes: list[Record] = []
    for utc, item in _dated(member, "startTime", notes):
        distance, spelling = item.number("distance"), item.text("distanceUnit")
        unit = amounts.unit_named(spelling, "distance_m")
        if distance and not unit:
            notes.append(Rejection(item.where, "distanceUnit", spelling[:40], "is not one we know"))
        family.workouts[utc] = Workout(
            utc_as_local(utc, family.zone),
            _SPORTS.get(item.number("activityTypeId")) or sport_named(item.text("activityName")),
            duration_s=scaled(item.get("activeDuration") or item.get("duration"), 1 / 1000, 3),
            distance_m=amounts.converted(distance, unit, "distance_m")
            if distance and unit
            else None,
            average_hr=item.get("averageHeartRate"),
            elevation_gain_m=item.get("elevationGain"),  # in metres, on an imperial account too
            indoor=item.number("activityTypeId") == _TREADMILL
            or indoors(item.text("activityName")),
            where=item.where,
        )
    return notes


def _scores(family: Family, rows: list[Item]) -> None:
    for row in rows:
        score = Day(row["woke"], {"sleep_score": measured(row, "score")}, row.where)
        family.scores[row["sleep"] or row.where] = score


def _temperatures(family: Family, rows: list[Item]) -> None:
    # A long nap has one too. The longest sleep comes last, and so stands.
    for row in sorted(rows, key=lambda row: measured(row, "samples") or 0):
        family.days.append(Day(row["woke"], {"skin_temp_c": measured(row, "celsius")}, row.where))


_SCORES = Layout(
    {
        "sleep": Column(("sleep_log_entry_id",), "text", required=True),
        "woke": Column(("timestamp",), "day", required=True, is_local=True),
        "score": Column(("overall_score",), required=True, like=FIELDS["sleep_score"]),
    }
)
_TEMPERATURES = Layout(
    {
        "woke": Column(("sleep_end",), "day", required=True, is_local=True),
        "celsius": Column(("nightly_temperature",), required=True, like=FIELDS["skin_temp_c"]),
        "samples": Column(("temperature_samples",)),
    }
)
_VO2MAX = "filteredDemographicVO2Max"
KINDS = (
    json_kind(_sleeps, {"dateOfSleep", "minutesAsleep"}),
    json_kind(_exercise, {"logId", "activityName", "activityTypeId"}),
    json_kind(_steps, {"dateTime", "value"}, "steps-*"),
    json_kind(
        partial(_daily, "resting_hr", "dateTime", ("value", "value")),
        {"dateTime", "value"},
        "resting_heart_rate-*",
    ),
    json_kind(partial(_daily, "vo2max", "dateTime", ("value", _VO2MAX)), {"dateTime", _VO2MAX}),
    # In pounds, on a metric account too.
    json_kind(
        partial(_daily, "weight_kg", "date", ("weight",), factor=KG_PER_LB),
        {"logId", "weight", "date"},
        "weight-*",
    ),
    table_kind(_SCORES, _scores),
    table_kind(_TEMPERATURES, _temperatures),
    daily_kind("hrv_rmssd_ms", "rmssd", beside="nremhr"),
    daily_kind("respiratory_rate", "daily_respiratory_rate"),
    daily_kind("spo2_pct", "average_value", beside="lower_bound"),
    daily_kind("training_readiness", "readiness_score_value", dated="date"),
)
