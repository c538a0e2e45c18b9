"""Garmin's account export: the JSON files under DI_CONNECT, known by name or by their keys."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from fnmatch import fnmatch
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from sources.errors import InputError
from sources.feeds import Feed
from sources.files.reader import Context, GroupReader, Member, ReadFile
from sources.garmin import values
from sources.items import Item, each, keys_in, load
from sources.mappings import scaled
from sources.records import Day, Record, Workout

# Each kind's file name, and keys that give a renamed file away. In the order of reading: the
# daily summaries hold the UTC offsets that the nights lack.
_KINDS: dict[str, tuple[str, set[str]]] = {
    "summaries": ("udsfile_*.json", {"calendarDate", "includesWellnessData"}),
    "sleep": ("*_sleepdata.json", {"sleepStartTimestampGMT", "sleepWindowConfirmationType"}),
    "weights": ("*_userbiometrics.json", {"metaData", "userSetNullForWeight"}),
    "activities": ("*_summarizedactivities.json", {"summarizedActivitiesExport"}),
    "hrv": ("*_healthstatusdata.json", {"calendarDate", "metrics", "type", "value"}),
    "readiness": ("trainingreadinessdto_*.json", set()),
    "load": ("metricsacutetrainingload_*.json", {"calendarDate", "dailyTrainingLoadAcute"}),
}


def _kind(member: Member) -> str | None:
    if member.file_name.startswith("._"):  # macOS's shadow of a file
        return None
    name, keys = member.file_name.lower(), keys_in(member, b"[")
    named = (kind for kind, (pattern, _) in _KINDS.items() if fnmatch(name, pattern))
    shown = (kind for kind, (_, telling) in _KINDS.items() if telling and keys >= telling)
    return next(named, None) or next(shown, None)


def _each(members: Sequence[Member]) -> Iterator[tuple[Member, ReadFile]]:
    offsets: dict[date, timedelta] = {}
    kinds = {member: _kind(member) for member in members}
    for kind in _KINDS:
        read = partial(_read, kind, offsets)
        yield from ((member, read) for member in members if kinds[member] == kind)


def _read(
    kind: str, offsets: dict[date, timedelta], member: Member, context: Context
) -> Iterator[Record]:
    rows = load(member)
    if not isinstance(rows, list):
        raise InputError("It holds no list of records. Download it again.")
    return _Export(context.zone, offsets).records(kind, rows)


@dataclass
class _Export:
    zone: ZoneInfo
    offsets: dict[date, timedelta]

    def records(self, kind: str, rows: list[Any]) -> Iterator[Record]:
        if kind == "readiness":
            return values.readiness(rows)
        readers = {"summaries": self._summary, "sleep": self._night, "weights": _weight}
        readers |= {"activities": _activities, "hrv": _hrv, "load": _load}
        return each(rows, kind, readers[kind])

    def _summary(self, item: Item) -> Iterator[Record]:
        local, utc = (values.moment(item.get(f"wellnessStartTime{z}")) for z in ("Local", "Gmt"))
        if local and utc and abs(local - utc) < timedelta(days=1):
            self.offsets[local.date()] = local - utc
        stress = item.first("type", "TOTAL", "allDayStress", "aggregatorList")
        battery = (
            item.first("bodyBatteryStatType", stat, "bodyBattery", "bodyBatteryStatList")
            for stat in ("SLEEPEND", "HIGHEST")
        )
        found = {
            "steps": values.steps(item),
            # `restingHeartRate` is a seven-day mean here.
            "resting_hr": values.measured(item.get("currentDayRestingHeartRate")),
            "stress_score": values.measured(stress.get("averageStressLevel")),
            "body_battery": values.first_known(*(stat.get("statsValue") for stat in battery)),
        }
        return values.day(item, found)

    def _night(self, item: Item) -> Iterator[Record]:
        start, end = self._window(item)
        found = values.night(item, start, end)
        if found and end and item.get("calendarDate") is None:
            yield Day(end.date(), found, item.where)
        else:
            yield from values.day(item, found)

    def _window(self, item: Item) -> tuple[datetime | None, datetime | None]:
        """In the day's own offset when away. At home the zone is right on clock-change days too."""
        start, end = (values.moment(item.get(f"sleep{z}TimestampGMT")) for z in ("Start", "End"))
        if start and end:
            with suppress(OverflowError):
                home = [utc.replace(tzinfo=UTC).astimezone(self.zone) for utc in (start, end)]
                dated = values.moment(item.get("calendarDate")) or home[1]
                offset = self.offsets.get(dated.date())
                if offset is not None and all(offset != one.utcoffset() for one in home):
                    return start + offset, end + offset
                return home[0].replace(tzinfo=None), home[1].replace(tzinfo=None)
        return None, None


def _weight(item: Item) -> Iterator[Record]:
    weight_kg = values.kilograms(item.get("weight", "weight"))
    return values.day(item, {"weight_kg": weight_kg}, "metaData", "calendarDate")


def _hrv(item: Item) -> Iterator[Record]:
    found = item.first("type", "HRV", "metrics").get("value")
    return values.day(item, {"hrv_rmssd_ms": values.measured(found)})


def _load(item: Item) -> Iterator[Record]:
    acute, chronic = item.get("dailyTrainingLoadAcute"), item.get("dailyTrainingLoadChronic")
    return values.day(item, {"acute_load": acute, "chronic_load": chronic})


def _activities(item: Item) -> Iterator[Record]:
    return each(item.get("summarizedActivitiesExport"), "activities", _activity)


def _activity(item: Item) -> Iterator[Record]:
    """Distances are in centimetres and times in milliseconds."""
    if item.get("parent") is True:  # a multisport event, whose legs are listed too
        return
    start = values.moment(item.get("startTimeLocal"))
    if start is None:
        yield values.undated(item, "startTimeLocal")
        return
    yield Workout(
        start,
        values.sport_of(item.text("activityType")),
        duration_s=scaled(item.get("duration"), 1 / 1000, 3),
        distance_m=scaled(item.get("distance"), 1 / 100, 2),
        average_hr=item.get("avgHr"),
        load=item.get("activityTrainingLoad"),
        vigorous_min=values.vigorous_min(item, units_per_s=1000),
        where=item.where,
    )


READER = GroupReader(
    "Garmin account export",
    Feed("garmin", "account_export", rank=20),
    lambda member: _kind(member) is not None,
    _each,
)
