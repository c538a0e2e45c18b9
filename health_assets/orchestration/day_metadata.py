"""What Dagster shows for each asset and day. Only the columns named here reach its history."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import date, timedelta

import dagster as dg
import polars as pl
from dagster._core.definitions.metadata import RawMetadataValue

from domains.vocabulary import DOMAIN_NAMES
from health_assets.orchestration.resources import HomeResource
from health_assets.pipeline.model import Asset
from health_assets.plans import text
from health_assets.plans.document import Override, Plan, build
from health_assets.plans.reading import DAY_TABLES, assemble
from health_assets.reports import vitals
from health_assets.store.database import Row, open_store
from synthesis.rulebook import rulebook

Frames = Mapping[str, pl.DataFrame]
Metadata = dict[str, RawMetadataValue]
ByDay = dict[date, Metadata]

_ISSUED = "SELECT date, document FROM current_plans WHERE date BETWEEN ? AND ?"
# Of an asset with a row a day. Dagster plots the numbers over the partitions.
_SHOWN = {
    "clean": ("sleep_hours", "hrv_rmssd_ms", "hrv_sdnn_ms", "resting_hr", "training_load"),
    "windows": ("rolling_7d_sleep_debt", "hrv_baseline", "resting_hr_baseline"),
    "acwr": ("acwr_coupled", "acwr_uncoupled", "acwr_ewma"),
    "snapshot": ("sleep_hours", "hrv_ms", "resting_hr", "acwr_ratio"),
    **dict.fromkeys(DOMAIN_NAMES, ("status", "score", "action", "confidence")),
}


def day_metadata(stage: Asset, home: HomeResource, frames: Frames) -> ByDay:
    """`frames` holds the stage's own and its inputs'."""
    if not stage.partitioned:
        return {}
    first, last = home.days.first, home.days.last
    frame = _own_days(home, frames[stage.name])
    rows = Counter(frame["date"])
    days = (first + timedelta(ahead) for ahead in range((last - first).days + 1))
    found: ByDay = {day: {"dagster/partition_row_count": rows[day]} for day in days}
    for row in frame.select("date", *_SHOWN.get(stage.name, ())).iter_rows(named=True):
        day = row.pop("date")
        found[day] |= {column: value for column, value in row.items() if value is not None}
    if more := _MORE.get(stage.name):
        for day, values in more(home, frames).items():
            found[day] |= values
    return found


def plan_metadata(plan: Plan) -> Metadata:
    named = {"day": str(plan.date), "verdict": plan.verdict, "daily_plan_id": plan.daily_plan_id}
    shown = {name: value for name, value in named.items() if value}
    return shown | {"plan": dg.MetadataValue.md(text.markdown(plan))}


def _charts(home: HomeResource, frames: Frames) -> ByDay:
    """Those of the Today page. For the run's last day only, so that a backfill stays small."""
    days = frames["snapshot"].filter(pl.col("date") <= home.days.last).tail(vitals.DAYS)
    if (picture := vitals.picture(days.select(vitals.COLUMNS).to_dicts())) is None:
        return {}
    source = f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
    charts = dg.MetadataValue.md(f"![The {vitals.DAYS} days to this one]({source})")
    return {home.days.last: {"charts": charts}}


def _plans(home: HomeResource, frames: Frames) -> ByDay:
    """The plan shown for each day: the issued one, unless this run is about to issue another."""
    span = (home.days.first, home.days.last)
    with open_store(home.folder) as store:
        overrides = store.entries("override", *span)
        issued = [] if home.days.issues else store.rows(_ISSUED, *span)
    plans = {row["date"]: Plan.from_json(row["document"]) for row in issued}
    snapshots, lines, *others = (_rows_by_day(home, frames[name]) for name in DAY_TABLES)
    rules = rulebook(home.run.settings).to_dicts()
    for day in snapshots.keys() - plans.keys():
        proposals, breakers, synthesis = (rows[day] for rows in others)
        morning = (snapshots[day][0], lines[day][0])
        aside = [build(Override, entry.data) for entry in overrides if entry.date == day]
        plans[day] = assemble(*morning, proposals, breakers, synthesis, rules, aside)
    return {day: plan_metadata(plan) for day, plan in plans.items()}


_MORE: dict[str, Callable[[HomeResource, Frames], ByDay]] = {
    "snapshot": _charts,
    "synthesis": _plans,
}


def _own_days(home: HomeResource, frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(pl.col("date").is_between(home.days.first, home.days.last))


def _rows_by_day(home: HomeResource, frame: pl.DataFrame) -> dict[date, list[Row]]:
    rows = defaultdict(list)
    for row in _own_days(home, frame).to_dicts():
        rows[row["date"]].append(row)
    return rows
