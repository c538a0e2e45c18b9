"""The wearable rows and the activities, as a source's records."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from health_assets.ingest.reference_db import rows
from health_assets.ingest.reference_db.database import Tables
from sources.feeds import Feed
from sources.fields import Value
from sources.garmin.daily_summary_csv import NO_BODY_BATTERY, readings
from sources.intervals_icu.records import activity
from sources.mappings import Item
from sources.records import Day, Record

FEED = Feed("reference", "state_db")


def records(tables: Tables, zone: ZoneInfo) -> Iterator[Record]:
    """Of a day's records, the later value wins."""
    # A night with no stages has its length only in the derived table.
    for night in tables.of(rows.AcceptedSleep):
        yield _day(night, {"sleep_hours": night.get("sleep_hours")})
    for day in tables.of(rows.AcceptedRecovery):
        yield _day(day, {"resting_hr": day.get("resting_hr"), "hrv_rmssd_ms": day.get("hrv_ms")})
    pulls = sorted(tables.of(rows.Wearable), key=lambda row: row.ingested_at)
    for row in {row.as_of_date: row for row in pulls}.values():
        yield _day(row, readings(Item(row.model_extra)))
        if row.get("body_battery") is not None:
            yield NO_BODY_BATTERY
    for done in tables.of(rows.Activity):
        yield from activity(Item(_as_intervals_icu(done, zone), done.where))


def _day(row: rows.Readings, values: dict[str, Value | None]) -> Day:
    return Day(row.as_of_date, values, row.where)


def _as_intervals_icu(row: rows.Activity, zone: ZoneInfo) -> dict[str, object]:
    """The table holds that service's activities under other names."""
    return {
        "start_date_local": row.get("start_date_local") or _local_start(row, zone),
        "type": row.get("activity_type"),
        "moving_time": row.get("moving_time_s"),
        "elapsed_time": row.get("elapsed_time_s"),
        "distance": row.get("distance_m"),
        "average_heartrate": row.get("average_hr"),
        "max_heartrate": row.get("max_hr"),
        "total_elevation_gain": row.get("total_elevation_gain_m"),
        "icu_training_load": row.get("icu_training_load"),
        "icu_hr_zone_times": row.hr_zone_times_s_json,
    }


def _local_start(row: rows.Activity, zone: ZoneInfo) -> str:
    """The stored day stands, as it was the local one wherever the person then was."""
    try:
        start = datetime.fromisoformat(str(row.get("start_date_utc")))
        clock = start.replace(tzinfo=start.tzinfo or UTC).astimezone(zone).time()
    except (ValueError, OverflowError):
        clock = datetime.min.time()
    return datetime.combine(row.as_of_date, clock).isoformat()
