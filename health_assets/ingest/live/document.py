"""Stored evidence in the form that health-agent-infra's `pull` prints, and `hai clean` reads."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from health_assets.base.home import Home
from health_assets.pipeline.refresh import fresh_store

SERIES_DAYS = 14
# The document's name for a series: our column, and the key of its value.
SERIES = {
    "resting_hr": ("resting_hr", "bpm"),
    "hrv": ("hrv_rmssd_ms", "rmssd_ms"),
    "training_load": ("acute_load", "load"),
}
_DAILY_ROW = {
    "steps": "steps",
    "resting_hr": "resting_hr",
    "health_hrv_value": "hrv_rmssd_ms",
    "all_day_stress": "stress_score",
    "body_battery": "body_battery",
    "sleep_score_overall": "sleep_score",
    "acute_load": "acute_load",
    "chronic_load": "chronic_load",
}


def evidence_document(home: Home, day: date, history_days: int | None = None) -> dict[str, object]:
    first = day - timedelta(SERIES_DAYS if history_days is None else history_days)
    with fresh_store(home) as store:
        rows = store.rows(
            "SELECT * FROM clean WHERE date BETWEEN ? AND ? ORDER BY date", first, day
        )
    today = rows[-1] if rows and rows[-1]["date"] == day else {}
    hours = today.get("sleep_hours")
    sleep = {"record_id": f"sleep_{day}", "duration_hours": round(hours, 2)} if hours else None
    series = {name: _series(rows, name, *parts) for name, parts in SERIES.items()}
    return {"sleep": sleep, **series, "raw_daily_row": _daily_row(today)}


def _series(
    rows: Sequence[Mapping[str, object]], name: str, column: str, key: str
) -> list[dict[str, object]]:
    return [
        {"date": row["date"], key: row[column], "record_id": f"{name}_{row['date']}"}
        for row in rows
        if row[column] is not None
    ]


def _daily_row(today: Mapping[str, object]) -> dict[str, object] | None:
    values = {theirs: today.get(ours) for theirs, ours in _DAILY_ROW.items()}
    awake_min = today.get("sleep_awake_min")
    values["sleep_awake_sec"] = awake_min * 60 if isinstance(awake_min, int | float) else None
    known = any(value is not None for value in values.values())
    return {"date": today["date"], **values} if known else None
