"""A domain's rows, as `hai state read` prints them."""

import json
from datetime import date

from domains.signals.normal import figure
from health_assets.ledger import memory
from health_assets.plans import records
from health_assets.plans.document import Plan
from health_assets.store.database import Store
from sources.feeds import TYPED

# A row's key, then the evidence column behind it.
_DAILY = {
    "recovery": {
        "resting_hr": "resting_hr",
        "hrv_ms": "coalesce(hrv_rmssd_ms, hrv_sdnn_ms)",
        "training_load": "training_load",
        "acute_load": "acute_load",
        "chronic_load": "chronic_load",
        "acwr_ratio": "acute_load / nullif(chronic_load, 0)",
        "training_readiness_component_mean_pct": "training_readiness",
    },
    "running": {
        "total_distance_m": "run_distance_m",
        "total_duration_s": "run_duration_s",
        "vigorous_intensity_min": "run_vigorous_min",
        "session_count": "_runs",
    },
    "sleep": {
        "sleep_hours": "sleep_hours",
        "sleep_awake_min": "sleep_awake_min",
        "sleep_score_overall": "sleep_score",
        "sleep_start_ts": "sleep_start",
        "sleep_end_ts": "sleep_end",
    },
    "stress": {
        "garmin_all_day_stress": "stress_score",
        "manual_stress_score": "manual_stress_score",
        "body_battery": "body_battery",
    },
    "gym": {
        "total_volume_kg_reps": "strength_volume_kg",
        "session_count": "_gym_sessions",
    },
    "nutrition": {
        "calories": "calories_kcal",
        **{name: name for name in ("protein_g", "carbs_g", "fat_g", "hydration_l", "meals_count")},
    },
}
_IMPORTED_SETS = """
SELECT date, session AS session_id, exercise AS exercise_name,
    row_number() OVER (PARTITION BY date, session, exercise ORDER BY rowid) AS set_number,
    round(weight_kg, 3) AS weight_kg, reps, warm_up AS warmup, source
FROM sets WHERE source <> ? AND date BETWEEN ? AND ? ORDER BY date, rowid
"""


def read(
    store: Store, domain: str, first: date, last: date, user_id: str
) -> list[dict[str, object]]:
    """The store must be fresh. A day with nothing on record has no row."""
    domain = "gym" if domain == "strength" else domain
    if domain in _DAILY:
        rows = _daily(store, domain, first, last)
    else:
        rows = _LISTED[domain](store, first, last) if domain in _LISTED else []
    return [row | {"user_id": row.get("user_id") or user_id} for row in rows]


def _daily(store: Store, domain: str, first: date, last: date) -> list[dict[str, object]]:
    keys = _DAILY[domain]
    columns = ", ".join(f"{column} AS {key}" for key, column in keys.items())
    query = f"SELECT date AS as_of_date, {columns} FROM clean WHERE date BETWEEN ? AND ? ORDER BY 1"
    # A day of rest holds zeros, and is no session.
    has_data = bool if domain in ("running", "gym") else lambda value: value is not None
    rows = [r for r in store.rows(query, first, last) if any(has_data(r[key]) for key in keys)]
    return _with_sets(store, rows, first, last) if domain == "gym" else rows


def _with_sets(
    store: Store, rows: list[dict[str, object]], first: date, last: date
) -> list[dict[str, object]]:
    """Typed sets come from the journal, which has their ids and RPE."""
    held: dict[object, list[dict[str, object]]] = {}
    for entry in store.entries("gym", first, last):
        session = {"session_id": entry.data["session_id"]}
        held.setdefault(entry.date, []).extend(session | item for item in entry.data["sets"])
    for item in store.rows(_IMPORTED_SETS, TYPED, first, last):
        held.setdefault(item.pop("date"), []).append(item)

    def summary(sets: list[dict[str, object]]) -> dict[str, object]:
        return {
            "total_sets": len(sets) or None,
            "total_reps": sum(figure(item, "reps") or 0 for item in sets) or None,
            "exercises": sorted(
                {str(item["exercise_name"]) for item in sets if item["exercise_name"]}
            ),
            "sets": sets,
        }

    return [row | summary(held.get(row["as_of_date"], [])) for row in rows]


def _notes(store: Store, first: date, last: date) -> list[dict[str, object]]:
    return [
        {"note_id": e.id, "as_of_date": e.date, "recorded_at": e.recorded_at, **e.data}
        | {"ingest_actor": e.actor}
        for e in store.entries("note", first, last)
    ]


def _recommendations(store: Store, first: date, last: date) -> list[dict[str, object]]:
    query = "SELECT document FROM current_plans WHERE date BETWEEN ? AND ? ORDER BY date"
    plans = (Plan.from_json(row["document"]) for row in store.rows(query, first, last))
    payloads = (records.recommendation_json(p, item) for p in plans for item in p.recommendations)
    return [payload | {"payload_json": json.dumps(payload, default=str)} for payload in payloads]


def _reviews(store: Store, first: date, last: date) -> list[dict[str, object]]:
    return [
        entry.data | {"outcome_id": entry.id, "for_date": entry.date}
        for entry in store.entries("outcome", first, last)
    ]


def _goals(store: Store, first: date, last: date) -> list[dict[str, object]]:
    held = memory.held_on(store, last, "")["entries"]
    return [entry for entry in held if entry["category"] == "goal"]


_LISTED = {
    "notes": _notes,
    "recommendations": _recommendations,
    "reviews": _reviews,
    "goals": _goals,
}
