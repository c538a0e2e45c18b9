"""`hai clean`: storing a document that `hai pull` printed, and the day's evidence as then held."""

import logging
from collections.abc import Iterator
from datetime import date

from checks.evidence import PullDocument
from health_assets import clock
from health_assets.home import Home
from health_assets.ledger import intakes
from health_assets.pipeline.refresh import refresh
from health_assets.plans.reading import decoded
from health_assets.pulling.document import SERIES
from health_assets.reference.evidence import readings
from health_assets.store import raw
from health_assets.store.database import Row, Store, open_store
from sources.feeds import Feed
from sources.frames import collect
from sources.records import Day, Rejection

# A script's document is newer than an import of the database that the same script once filled.
FEED = Feed("reference", "evidence_json", rank=40, editable=True)
log = logging.getLogger(__name__)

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


def store_document(home: Home, document: PullDocument, day: date) -> list[Rejection]:
    """What our own `hai pull` printed is stored already, under its true source."""
    batch = collect(FEED, _days(document, day), clock.today(home))
    with open_store(home) as store:
        if given := document.manual_readiness:
            answers = (given.soreness, given.energy, given.planned_session_type, given.active_goal)
            held = store.entries("readiness", day, day)
            if not held or list(held[-1].data["values"].values()) != list(filter(None, answers)):
                intakes.record_readiness(intakes.Submitter(home, day), *answers)
        if document.syncs is not None:
            return []
        raw.add(home, batch)
    for bad in batch.rejections:
        log.warning("%s: %s of %s was left out: %s.", bad.where, bad.field, bad.value, bad.reason)
    return batch.rejections


def cleaned(store: Store, day: date, user_id: str) -> Row:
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


def _days(document: PullDocument, day: date) -> Iterator[Day]:
    pull = document.pull
    for name, (column, key) in SERIES.items():
        for point in getattr(pull, name):
            yield Day(point.day, {column: point.get(key)}, f"{name} on {point.day}")
    if row := pull.raw_daily_row:
        values = readings(row.get)
        yield Day(day, {k: v for k, v in values.items() if v is not None}, "raw_daily_row")
    if pull.sleep:
        yield Day(day, {"sleep_hours": pull.sleep.get("duration_hours")}, "sleep")
