"""Garmin's account export: the JSON files under DI_CONNECT, known by name or by their keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from fnmatch import fnmatch
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from sources.errors import InputError
from sources.feeds import Feed
from sources.files.reader import Context, GroupReader, Member, ReadFile
from sources.garmin import values
from sources.items import each, keys_in, load, objects, undated
from sources.mappings import Item, scaled, utc_as_local, utc_at_offset
from sources.nights import nights
from sources.records import Record, Workout

# Each kind's file name, and keys that give a renamed file away. In the order of reading: the
# daily summaries hold the UTC offsets that the nights lack, and the weights' file holds the runs'
# thresholds.
_KINDS: dict[str, tuple[str, set[str]]] = {
    "summaries": ("udsfile_*.json", {"calendarDate", "includesWellnessData"}),
    "sleep": ("*_sleepdata.json", {"sleepStartTimestampGMT", "sleepWindowConfirmationType"}),
    "weights": ("*_userbiometrics.json", {"metaData", "userSetNullForWeight"}),
    "activities": ("*_summarizedactivities.json", {"summarizedActivitiesExport"}),
    "hrv": ("*_healthstatusdata.json", {"calendarDate", "metrics", "type", "value"}),
    "readiness": ("trainingreadinessdto_*.json", set()),
    "load": ("metricsacutetrainingload_*.json", {"calendarDate", "dailyTrainingLoadAcute"}),
}
_HEALTH_METRICS = {"hrv_rmssd_ms": "HRV", "respiratory_rate": "RESPIRATION", "spo2_pct": "SPO2"}


_THRESHOLD_IS_NEW = timedelta(days=28)


def _kind(member: Member) -> str | None:
    if member.file_name.startswith("._"):  # macOS's shadow of a file
        return None
    name, keys = member.file_name.lower(), keys_in(member, b"[")
    named = (kind for kind, (pattern, _) in _KINDS.items() if fnmatch(name, pattern))
    shown = (kind for kind, (_, telling) in _KINDS.items() if telling and keys >= telling)
    return next(named, None) or next(shown, None)


def _each(members: Sequence[Member]) -> Iterator[tuple[Member, ReadFile]]:
    export = _Export()
    kinds = {member: _kind(member) for member in members}
    for kind in _KINDS:
        read = partial(export.read, kind)
        yield from ((member, read) for member in members if kinds[member] == kind)


@dataclass
class _Export:
    """Keeps what one kind of file holds for another. A threshold is a heart rate and a speed."""

    offsets: dict[date, timedelta] = field(default_factory=dict)
    thresholds: dict[datetime, tuple[float | None, float | None]] = field(default_factory=dict)

    def read(self, kind: str, member: Member, context: Context) -> Iterator[Record]:
        rows = load(member)
        if not isinstance(rows, list):
            raise InputError("It holds no list of records. Download it again.")
        if kind == "readiness":
            return values.readiness(rows)
        if kind == "sleep":
            return self._nights(rows, context.zone)
        readers = {"summaries": self._summary, "weights": self._biometrics}
        readers |= {"activities": self._activities, "hrv": _health_status, "load": _load}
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

    def _nights(self, rows: object, zone: ZoneInfo) -> Iterator[Record]:
        found, rejections = objects(rows, "sleep")
        yield from rejections
        sleeps = []
        for item in found:
            dated = values.moment(item.get("calendarDate"))
            for sleep in values.sleeps(item, partial(self._local, item, zone)):
                if dated or (sleep.end and item.get("calendarDate") is None):
                    sleeps.append(sleep)
                else:
                    yield undated(item, "calendarDate")
        yield from nights(sleeps)

    def _local(self, item: Item, zone: ZoneInfo, utc: datetime) -> datetime:
        dated = values.moment(item.get("calendarDate")) or utc_as_local(utc, zone)
        return utc_at_offset(utc, self.offsets.get(dated.date()), zone)

    def _biometrics(self, item: Item) -> Iterator[Record]:
        # Garmin misspells the first key here, and gives a tenth of the speed in metres a second.
        bpm = item.number("lactateThresholdHearRate") or item.number("lactateThresholdHeartRate")
        speed = scaled(item.number("lactateThresholdSpeed"), 10, 3)
        if (bpm or speed) and (since := values.moment(item.get("metaData", "calendarDate"))):
            self.thresholds[since] = (bpm or None, speed or None)
        weight_kg = values.kilograms(item.get("weight", "weight"))
        found = {"weight_kg": weight_kg, "vo2max": item.get("vo2MaxRunning")}
        return values.day(item, found, "metaData", "calendarDate")

    def _activities(self, item: Item) -> Iterator[Record]:
        for record in each(item.get("summarizedActivitiesExport"), "activities", _activity):
            if isinstance(record, Workout) and record.sport == "run":
                # Only the runs soon after it take a threshold, so that an old one lapses.
                due = sorted(since for since in self.thresholds if since <= record.start)
                if due and record.start - due[-1] <= _THRESHOLD_IS_NEW:
                    bpm, speed = self.thresholds[due[-1]]
                    record = replace(record, vendor_threshold_hr=bpm, vendor_threshold_m_s=speed)
            yield record


def _health_status(item: Item) -> Iterator[Record]:
    def metric(name: str) -> Any:
        return item.first("type", name, "metrics").get("value")

    found = {field: values.measured(metric(name)) for field, name in _HEALTH_METRICS.items()}
    return values.day(item, found | values.skin_temperature(metric("SKIN_TEMP_C")))


def _load(item: Item) -> Iterator[Record]:
    acute, chronic = item.get("dailyTrainingLoadAcute"), item.get("dailyTrainingLoadChronic")
    return values.day(item, {"acute_load": acute, "chronic_load": chronic})


def _activity(item: Item) -> Iterator[Record]:
    """Distances are in centimetres and times in milliseconds."""
    if item.get("parent") is True:  # a multisport event, whose legs are listed too
        return
    yield from values.activity(
        item,
        item.text("activityType"),
        duration_s=scaled(item.get("duration"), 1 / 1000, 3),
        distance_m=scaled(item.get("distance"), 1 / 100, 2),
        average_hr=item.get("avgHr"),
        max_hr=item.get("maxHr"),
        elevation_gain_m=scaled(item.get("elevationGain"), 1 / 100, 1),
        vigorous_min=values.vigorous_min(item, units_per_s=1000),
    )


READER = GroupReader(
    "Garmin account export", Feed("garmin", "account_export", rank=20), _kind, _each
)
