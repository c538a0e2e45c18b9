"""The day's evidence, under the keys that `hai clean` prints."""

from datetime import date

from health_assets.pipeline.refresh import refresh
from health_assets.plans.reading import decoded
from health_assets.store.database import Store

_EVIDENCE = (
    *("sleep_hours", "resting_hr", "hrv_ms", "trailing_7d_training_load"),
    *("soreness_self_report", "energy_self_report", "planned_session_type"),
)
_SUMMARY = (
    *("sleep_hours", "resting_hr", "resting_hr_baseline", "resting_hr_ratio_vs_baseline"),
    *("resting_hr_spike_days", "hrv_ms", "hrv_baseline", "hrv_ratio_vs_baseline"),
    *("trailing_7d_training_load", "training_load_baseline", "training_load_ratio_vs_baseline"),
    "body_battery",
)
_RENAMED = {
    "garmin_acwr_ratio": "acwr_ratio",
    "all_day_stress": "garmin_all_day_stress",
    "training_readiness_component_mean_pct": "training_readiness_pct",
}


def cleaned(store: Store, day: date, user_id: str) -> dict[str, dict[str, object]]:
    refresh(store, reach=day)
    signals = decoded(store.rows("SELECT * FROM snapshot WHERE date = ?", day)[0])
    named, check_ins = {"as_of_date": day, "user_id": user_id}, store.entries("readiness", day, day)
    evidence = {name: signals[name] for name in _EVIDENCE} | {
        "active_goal": signals["goal_domain"],
        "manual_readiness_submission_id": check_ins[-1].id if check_ins else None,
        "optional_context_note_ids": [note.id for note in store.entries("note", day, day)],
    }
    summary = {name: signals[_RENAMED.get(name, name)] for name in (*_SUMMARY, *_RENAMED)}
    return {"cleaned_evidence": named | evidence, "raw_summary": named | summary}
