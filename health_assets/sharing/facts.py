"""All that a companion's questions draw on, read in one go. None of it is anyone's free text."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import duckdb

from health_assets.base.home import Home
from health_assets.reports import insights
from health_assets.settings.model import Settings
from health_assets.sharing.gate import Reading
from health_assets.store import stamp
from health_assets.store.database import open_store
from sources.fields import SLEEP_STAGES
from synthesis.insight_kinds import Insight

# A vendor's scores and loads are left out: they are blends of several categories.
_READINGS = {
    "hrv": ("hrv_rmssd_ms", "hrv_sdnn_ms"),
    "resting_hr": ("resting_hr",),
    "sleep": ("sleep_hours", *SLEEP_STAGES),
    "temperature": ("skin_temp_c", "skin_temp_deviation_c"),
    "breathing": ("respiratory_rate",),
    "spo2": ("spo2_pct",),
    "naps": ("nap_hours",),
    "vo2max": ("vo2max",),
    "workouts": ("run_distance_m", "run_duration_s", "strength_volume_kg"),
    "weight": ("weight_kg",),
    "nutrition": ("calories_kcal", "protein_g", "carbs_g", "fat_g", "hydration_l"),
    "stress": ("stress_score", "manual_stress_score"),
    "status": ("status_unwell", "status_injured", "status_travelling", "status_period_start"),
    "daily_log": ("energy_level", "mental_load", "deep_work_hours", "spend", "single_transaction"),
}
_WORKOUTS_NEEDED = 10
_TABLES = ("pull", "clean", "snapshot", "insights", "synthesis", "calendar")


class Night(NamedTuple):
    """Readings compare only within one `column` and `source`."""

    date: date
    hrv_ms: float
    column: str
    source: str
    deviation_sd: float | None


class Workout(NamedTuple):
    id: str
    date: date
    hr_recovery_bpm: float
    rank: float | None


@dataclass(frozen=True)
class Facts:
    """Lists are oldest first."""

    day: date
    insights: list[Insight] = field(default_factory=list)
    nights: list[Night] = field(default_factory=list)
    workouts: list[Workout] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    verdict: str | None = None


def read_facts(home: Home, settings: Settings, day: date) -> Facts:
    """Stale tables are worked out in memory: storing them is left to the user's own commands."""
    if not home.exists():
        return Facts(day)
    with open_store(home) as store:
        saved = stamp.saved(store)
        if saved and saved.inputs == stamp.take(store, day).inputs:
            return _gather(store.db, settings, day)
    from health_assets.pipeline.loop import run_stages
    from health_assets.pipeline.model import Run

    frames = run_stages(home, Run(settings, day, day), *_TABLES)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        for name in _TABLES:
            db.register(name, frames[name])
        return _gather(db, settings, day)


def _gather(db: duckdb.DuckDBPyConnection, settings: Settings, day: date) -> Facts:
    found = insights.latest(db, day)
    if settings.share.categories.daily_log or settings.share.categories.habits:
        from health_assets.reports.patterns import shareable_patterns

        found += shareable_patterns(db, day, settings.share)
    nights = db.execute(
        "SELECT date, hrv_ms, series.field, series.key, hrv_z_30d FROM snapshot "
        "JOIN (SELECT date, unnest(_series) AS series FROM clean) USING (date) "
        "WHERE series.leads AND series.field = 'hrv_' || hrv_kind || '_ms' "
        "AND hrv_ms IS NOT NULL ORDER BY date"
    ).fetchall()
    verdict = db.execute("SELECT any_value(verdict) FROM synthesis WHERE date = ?", [day])
    [(today,)] = verdict.fetchall()
    readings = _readings(db) + _planned(db, day)
    return Facts(day, found, [Night(*row) for row in nights], _workouts(db), readings, today)


def _planned(db: duckdb.DuckDBPyConnection, day: date) -> list[Reading]:
    """Counts only: no title, and no sport."""
    [row] = db.execute(
        "SELECT min(date - $1) FILTER (intensity = 'race'), "
        "nullif(count(*) FILTER (date < $1 + 7), 0) FROM calendar "
        "WHERE state = 'planned' AND date >= $1 AND sport IS DISTINCT FROM 'rest'",
        [day],
    ).fetchall()
    counts = zip(("days_to_race", "sessions_next_7_days"), row, strict=True)
    return [Reading("calendar", day, name, float(n)) for name, n in counts if n is not None]


def _workouts(db: duckdb.DuckDBPyConnection) -> list[Workout]:
    """Ranked as the snapshot ranks them. That holds one a day, and today's only tomorrow."""
    rows = db.execute(
        "SELECT date, _hr_recoveries_bpm FROM clean "
        "WHERE _hr_recoveries_bpm IS NOT NULL ORDER BY date"
    ).fetchall()
    workouts: list[Workout] = []
    so_far: list[float] = []
    for day, falls in rows:
        for number, fall in enumerate(falls, 1):
            insort(so_far, fall)
            rank = (bisect_left(so_far, fall) + bisect_right(so_far, fall)) / 2 / len(so_far)
            name = f"workout_{day}_{number}" if number > 1 else f"workout_{day}"
            known = len(so_far) >= _WORKOUTS_NEEDED
            workouts.append(Workout(name, day, fall, round(rank, 3) if known else None))
    return workouts


def _readings(db: duckdb.DuckDBPyConnection) -> list[Reading]:
    """The newest of each."""
    names = [(category, name) for category, names in _READINGS.items() for name in names]
    newest = ", ".join(
        f"arg_max(date, if({n} IS NULL, NULL, date)), arg_max({n}, date)" for _, n in names
    )
    [row] = db.execute(f"SELECT {newest} FROM clean").fetchall()
    return [
        Reading(category, day, name, float(value))
        for (category, name), day, value in zip(names, row[::2], row[1::2], strict=True)
        if day
    ]
