"""The wearable rows and the activities, as a source's records."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from health_assets.ingest.reference_db import rows
from health_assets.ingest.reference_db.database import Tables
from sources.feeds import Feed
from sources.fields import Value
from sources.garmin.values import skin_temperature
from sources.intervals_icu.records import activity
from sources.nights import staged
from sources.records import Day, Hint, Record

FEED = Feed("reference", "state_db")

# `distance_m` and the intensity minutes cover the whole day, so they say nothing of running.
_COLUMNS = {
    "steps": "steps",
    "resting_hr": "resting_hr",
    "hrv_rmssd_ms": "health_hrv_value",
    "stress_score": "all_day_stress",
    "sleep_score": "sleep_score_overall",
    "respiratory_rate": "avg_sleep_respiration",
    "spo2_pct": "health_spo2_value",
    "acute_load": "acute_load",
    "chronic_load": "chronic_load",
}
_STAGES = ("sleep_deep_sec", "sleep_rem_sec", "sleep_light_sec")


def records(tables: Tables, zone: ZoneInfo) -> Iterator[Record]:
    """Of a day's records, the later value wins."""
    # A night with no stages has its length only in the derived table.
    for night in tables.of(rows.AcceptedSleep):
        yield _day(night, {"sleep_hours": night.get("sleep_hours")})
    for day in tables.of(rows.AcceptedRecovery):
        yield _day(day, {"resting_hr": day.get("resting_hr"), "hrv_rmssd_ms": day.get("hrv_ms")})
    pulls = sorted(tables.of(rows.Wearable), key=lambda row: row.ingested_at)
    for row in {row.as_of_date: row for row in pulls}.values():
        yield _day(row, readings(row.get))
        if row.get("body_battery") is not None:
            yield Hint("Its body battery is not the value on waking, so it was left out.")
    for done in tables.of(rows.Activity):
        yield from activity(_as_intervals_icu(done, zone), f"{done.table} row {done.row_number}")


def _day(row: rows.Readings, values: dict[str, Value | None]) -> Day:
    return Day(row.as_of_date, values, f"{row.table} row {row.row_number}")


def readings(get: Callable[[str], Any]) -> dict[str, Value | None]:
    """A day's wearable row, read through `get`, as our fields."""
    values = {name: get(column) for name, column in _COLUMNS.items()}
    values |= skin_temperature(get("health_skin_temp_c_value"))
    if values["stress_score"] in (-1, -2):  # Garmin's marks for "not measured"
        values["stress_score"] = None
    stages = [get(stage) for stage in _STAGES if get(stage) is not None]
    if all(isinstance(seconds, int | float) for seconds in stages) and sum(stages):
        values["sleep_hours"] = round(sum(stages) / 3600, 2)
        values |= staged(map(get, _STAGES), 1 / 60)
        if isinstance(awake_s := get("sleep_awake_sec"), int | float):
            values["sleep_awake_min"] = round(awake_s / 60, 2)
    return values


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
