"""All that a companion's questions draw on, read in one go. None of it is anyone's free text."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

import duckdb

from health_assets.base.home import Home
from health_assets.reports import insights
from health_assets.settings.model import Settings
from health_assets.settings.sharing import ShareSettings
from health_assets.sharing.evidence import READINGS
from health_assets.sharing.gate import Reading
from synthesis.insight_kinds import PATTERN, Insight

_WORKOUTS_NEEDED = 10
# These categories bear on an insight only through its baselines, or through sleep debt.
_SCORES = ("recovery_score", "recovery_low")
_BEHIND = {"status": (*_SCORES, "short_sleep_streak", PATTERN), "naps": _SCORES}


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
    if not home.exists():
        return Facts(day)
    # Imported here, so that the companion's server is ready before Polars is.
    from health_assets.sharing.view import shared_tables

    with shared_tables(home, settings, day) as db:
        return _gather(db, settings.share, day)


def with_patterns(
    db: duckdb.DuckDBPyConnection, policy: ShareSettings, day: date, found: list[Insight]
) -> list[Insight]:
    if policy.categories.daily_log or policy.categories.habits:
        from health_assets.reports.patterns import shareable_patterns

        found = [*found, *shareable_patterns(db, day, policy)]
    return traced(policy, found)


def traced(policy: ShareSettings, found: list[Insight]) -> list[Insight]:
    """Each also names the shared categories behind it, so that switching one off withdraws it."""
    behind = {name: kinds for name, kinds in _BEHIND.items() if name in policy.shared()}
    return [
        replace(one, categories=[*one.categories, *(n for n in behind if one.kind in behind[n])])
        for one in found
    ]


def _gather(db: duckdb.DuckDBPyConnection, policy: ShareSettings, day: date) -> Facts:
    found = with_patterns(db, policy, day, insights.latest(db, day))
    nights = db.execute(
        "SELECT date, hrv_ms, series.field, series.key, hrv_z_30d FROM snapshot "
        "JOIN (SELECT date, unnest(_series) AS series FROM clean) USING (date) "
        "WHERE series.leads AND series.field = 'hrv_' || hrv_kind || '_ms' "
        "AND hrv_ms IS NOT NULL ORDER BY date"
    ).fetchall()
    today = None
    if policy.categories.plan:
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
    names = [(category, name) for category, names in READINGS.items() for name in names]
    newest = ", ".join(
        f"arg_max(date, if({n} IS NULL, NULL, date)), arg_max({n}, date)" for _, n in names
    )
    [row] = db.execute(f"SELECT {newest} FROM clean").fetchall()
    return [
        Reading(category, day, name, float(value))
        for (category, name), day, value in zip(names, row[::2], row[1::2], strict=True)
        if day
    ]
