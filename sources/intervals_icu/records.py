"""intervals.icu's fields as evidence. The API and the CSV files use the same names."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from sources.habits import intervals_habits
from sources.items import undated
from sources.mappings import Item, as_date, as_wall_time, is_number, scaled, total
from sources.nights import staged
from sources.records import Day, Hint, Record, Rejection, Sport, Workout
from sources.sports import indoors, sport_of_type

# `stress`, `fatigue` and `soreness` are self-ratings from 1 to 4, so none is all-day stress.
WELLNESS_FIELDS = {
    "sleepSecs": "sleep_hours",
    "sleepScore": "sleep_score",
    "hrv": "hrv_rmssd_ms",
    "hrvSDNN": "hrv_sdnn_ms",
    "restingHR": "resting_hr",
    "readiness": "training_readiness",
    "respiration": "respiratory_rate",
    "spO2": "spo2_pct",
    "vo2max": "vo2max",
    "weight": "weight_kg",
    "steps": "steps",
    "ctlLoad": "training_load",
    "atl": "acute_load",
    "ctl": "chronic_load",
    "kcalConsumed": "calories_kcal",
    "protein": "protein_g",
    "carbohydrates": "carbs_g",
    "fatTotal": "fat_g",
    "hydrationVolume": "hydration_l",
}
STAGE_FIELDS = ("DeepSleep", "REMSleep", "LightSleep")
_STAGES_ADD_UP_WITHIN = 0.25
_CARRIED_FLAGS = {"tempRestingHR": "resting_hr", "tempWeight": "weight_kg"}
VIGOROUS_ZONE_COLUMNS = ("hr_z4_secs", "hr_z5_secs", "hr_z6_secs", "hr_z7_secs")

_SPORTS: dict[str, Sport] = {
    "run": "run",
    "ride": "ride",
    "cyclocross": "ride",
    "handcycle": "ride",
    "velomobile": "ride",
    "swim": "swim",
    "rowing": "row",
    "row": "row",
    "walk": "walk",
    "hike": "walk",
    "weighttraining": "strength",
}
STRAVA_HINT = (
    "Some workouts came from Strava, which lets intervals.icu pass on no details. They count as "
    "workouts of unknown load. Connect your watch to intervals.icu directly to get them in full."
)


def wellness(row: Item) -> Iterator[Record]:
    """One day. The API calls its date `id`."""
    written = row.data.get("date", row.get("id"))
    day = as_date(written)
    if day is None:
        yield Rejection(row.where, "date", str(written), "must be a date")
        return
    values = {field: row.get(key) for key, field in WELLNESS_FIELDS.items()}
    values["sleep_hours"] = scaled(values["sleep_hours"], 1 / 3600, 2)
    values |= {field: None for flag, field in _CARRIED_FLAGS.items() if row.get(flag) is True}
    yield Day(day, values | _stages(row), row.where)
    yield from intervals_habits(day, row)


def _stages(row: Item) -> dict[str, float]:
    """These are the person's own fields, with no stated unit: it is the one that adds up."""
    stages, asleep_s = [row.get(key) for key in STAGE_FIELDS], row.get("sleepSecs")
    if is_number(summed := total(stages)) and is_number(asleep_s):
        for unit_s in (1, 60, 3600):
            if math.isclose(summed * unit_s, asleep_s, rel_tol=_STAGES_ADD_UP_WITHIN):
                return staged(stages, unit_s / 60)
    return {}


def less_planned_load(found: Iterable[Record], today: date) -> Iterator[Record]:
    """Until a day is over, its loads count what is still planned. Done workouts give their own."""
    unknown = dict.fromkeys(("training_load", "acute_load", "chronic_load"))
    for record in found:
        if isinstance(record, Day) and record.date >= today:
            record = replace(record, values={**record.values, **unknown})
        yield record


def activity(row: Item) -> Iterator[Record]:
    start = as_wall_time(row.get("start_date_local"))
    if start is None:
        yield undated(row, "start_date_local", reason="must be a date and time")
        return
    if row.get("source") == "STRAVA" and row.get("type") is None:
        yield Hint(STRAVA_HINT)
    trusts_hr = row.get("icu_ignore_hr") is not True
    recovery = row.get("icu_hrr")
    recovery_bpm = recovery.get("hrr") if isinstance(recovery, Mapping) else row.get("icu_hrrc")
    sport = sport_of(row.get("type"))
    # Every account starts with an FTP, so it counts only on a ride that measured power.
    has_ftp = sport == "ride" and row.get("icu_average_watts")
    yield Workout(
        start,
        sport,
        duration_s=row.get("moving_time") or row.get("elapsed_time"),
        distance_m=row.get("distance"),
        average_hr=row.get("average_heartrate") if trusts_hr else None,
        load=row.get("icu_training_load"),
        vigorous_min=_vigorous_min(row) if trusts_hr else None,
        hr_recovery_bpm=recovery_bpm if trusts_hr else None,
        max_hr=row.get("max_heartrate") if trusts_hr else None,
        average_power_w=None if row.get("icu_ignore_power") else row.get("icu_average_watts"),
        elevation_gain_m=row.get("total_elevation_gain"),
        indoor=row.get("trainer") is True or indoors(row.get("type")),
        vendor_threshold_hr=row.get("lthr") or None,
        vendor_threshold_m_s=(row.get("threshold_pace") or None) if sport == "run" else None,
        vendor_ftp_w=(row.get("icu_ftp") or None) if has_ftp else None,
        where=row.where,
    )


def sport_of(activity_type: object) -> Sport:
    """Types end in their sport: TrailRun, VirtualRide, OpenWaterSwim."""
    name = str(activity_type).lower().replace(" ", "")
    found = (sport for ending, sport in _SPORTS.items() if name.endswith(ending))
    return next(found, sport_of_type(name))


def _vigorous_min(row: Item) -> Any:
    zones = row.get("icu_hr_zone_times")
    seconds = zones[3:] if isinstance(zones, list) else map(row.get, VIGOROUS_ZONE_COLUMNS)
    return scaled(total(seconds), 1 / 60, 2)
