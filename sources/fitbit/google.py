"""The tables in the `*_GoogleData` folders of recent exports. Their moments are in UTC."""

from datetime import UTC, datetime, timedelta

from sources.fields import FIELDS, WORKOUT_FIELDS
from sources.files.cells import Column
from sources.files.table import Layout
from sources.fitbit.family import Family, daily_kind, measured, table_kind
from sources.mappings import Item, offset_of, scaled, utc_as_local, utc_at_offset
from sources.nights import Sleep
from sources.records import Day, Workout
from sources.sports import indoors, sport_named

_SOURCE = "data source"
_TIMESTAMP = {"utc": Column(("timestamp",), "moment", required=True)}


def _local(family: Family, utc: datetime, offset: str | None) -> datetime:
    return utc_at_offset(utc, offset_of(offset), family.zone)


def _sleeps(family: Family, rows: list[Item]) -> None:
    for row in rows:
        family.sleeps[row["id"] or row.where] = Sleep(
            _local(family, row["start"], row.get("start_offset")),
            _local(family, row["end"], row.get("end_offset")),
            scaled(row["asleep_min"], 1 / 60),
            awake_min=row.get("awake_min"),
            where=row.where,
        )


def _stages(family: Family, rows: list[Item]) -> None:
    for row in rows:
        start, end = utc_as_local(row["start"], UTC), utc_as_local(row["end"], UTC)
        stretch = row.text("stage").lower(), (end - start) / timedelta(minutes=1)
        family.stages.setdefault(row["id"] or "", {})[start] = stretch


def _scores(family: Family, rows: list[Item]) -> None:
    for row in rows:
        score = {"sleep_score": scaled(measured(row, "score"), 1, 0)}
        family.scores[row["id"] or row.where] = Day(
            _local(family, row["end"], row.get("end_offset")).date(), score, row.where
        )


def _exercises(family: Family, rows: list[Item]) -> None:
    for row in rows:
        start, end = utc_as_local(row["start"], UTC), utc_as_local(row["end"], UTC)
        family.workouts[start] = Workout(
            _local(family, row["start"], row.get("start_offset")),
            sport_named(row["name"] or ""),
            duration_s=(end - start) / timedelta(seconds=1),
            distance_m=measured(row, "typed_mm", 1 / 1000) or measured(row, "mm", 1 / 1000),
            average_hr=measured(row, "hr"),
            max_hr=measured(row, "max_hr"),
            elevation_gain_m=measured(row, "climb_mm", 1 / 1000),
            indoor=indoors(row["name"]),
            where=row.where,
        )


def _steps(family: Family, rows: list[Item]) -> None:
    family.add_steps(
        (row["device"] or "", utc_as_local(row["utc"], UTC), row["steps"])
        for row in rows
        if not FIELDS["steps"].problem(row["steps"]) and row["steps"]
    )


def _weights(family: Family, rows: list[Item]) -> None:
    for row in sorted(rows, key=lambda row: utc_as_local(row["utc"], UTC)):
        day = _local(family, row["utc"], row.get("utc_offset")).date()
        family.days.append(Day(day, {"weight_kg": measured(row, "grams", 1 / 1000)}, row.where))


_SLEEPS = Layout(
    {
        "id": Column(("sleep_id",), "text", required=True),
        "start": Column(("sleep_start",), "moment", required=True),
        "start_offset": Column(("start_utc_offset",), "text"),
        "end": Column(("sleep_end",), "moment", required=True),
        "end_offset": Column(("end_utc_offset",), "text", required=True),
        "asleep_min": Column(("minutes_asleep",), required=True),
        "awake_min": Column(("minutes_awake",)),
    }
)
_STAGES = Layout(
    {
        "id": Column(("sleep_id",), "text", required=True),
        "stage": Column(("sleep_stage_type",), "text", required=True),
        "start": Column(("sleep_stage_start",), "moment", required=True),
        "end": Column(("sleep_stage_end",), "moment", required=True),
    }
)
_SCORES = Layout(
    {
        "id": Column(("sleep_id",), "text", required=True),
        "end": Column(("score_time",), "moment", required=True),
        "end_offset": Column(("score_utc_offset",), "text"),
        "score": Column(("overall_score",), required=True, like=FIELDS["sleep_score"]),
    }
)
_EXERCISES = Layout(
    {
        "start": Column(("exercise_start",), "moment", required=True),
        "start_offset": Column(("utc_offset",), "text", required=True),
        "end": Column(("exercise_end",), "moment", required=True),
        "name": Column(("activity_name",), "text", required=True),
        "mm": Column(("tracker_total_distance_mm",)),
        "typed_mm": Column(("manually_logged_total_distance_mm",)),
        "hr": Column(("tracker_avg_heart_rate",), like=WORKOUT_FIELDS["average_hr"]),
        "max_hr": Column(("tracker_peak_heart_rate",), like=WORKOUT_FIELDS["max_hr"]),
        "climb_mm": Column(("tracker_total_altitude_mm",)),
    }
)
_STEPS = Layout(
    _TIMESTAMP
    | {
        "steps": Column(("steps",), required=True, like=FIELDS["steps"]),
        "device": Column((_SOURCE,), "text", required=True),
    }
)
_WEIGHTS = Layout(_TIMESTAMP | {"grams": Column(("weight grams",), required=True)})
KINDS = (
    table_kind(_SLEEPS, _sleeps),
    table_kind(_STAGES, _stages),
    table_kind(_SCORES, _scores),
    table_kind(_EXERCISES, _exercises),
    table_kind(_STEPS, _steps, "steps_*"),
    table_kind(_WEIGHTS, _weights),
    daily_kind("hrv_rmssd_ms", "average heart rate variability milliseconds"),
    daily_kind("skin_temp_c", "nightly temperature celsius"),
    daily_kind("training_readiness", "score", beside="readiness level"),
    # The tables of single samples have these columns too.
    daily_kind("resting_hr", "beats per minute", name="daily_resting_heart_rate*"),
    daily_kind("respiratory_rate", "breaths per minute", name="daily_respiratory_rate*"),
    daily_kind("spo2_pct", "average percentage", beside="lower bound percentage"),
)
