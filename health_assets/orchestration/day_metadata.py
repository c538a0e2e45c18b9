"""What Dagster shows for each asset and day. Only the columns named here reach its history."""

from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any

import dagster as dg
import polars as pl
from dagster._core.definitions.metadata import RawMetadataValue

from domains.vocabulary import DOMAIN_NAMES
from health_assets.base import clock
from health_assets.orchestration.resources import HomeResource
from health_assets.pipeline.lifts import with_lifts
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Asset
from health_assets.plans import text
from health_assets.plans.account import VERDICT_WORDS
from health_assets.plans.document import Plan, build
from health_assets.plans.reading import DAY_TABLES, assemble
from health_assets.reports import vitals
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from synthesis.advice.model import Advised
from synthesis.morning.records import Override
from synthesis.rulebook import rulebook

Frames = Mapping[str, pl.DataFrame]
Metadata = dict[str, RawMetadataValue]
ByDay = dict[date, Metadata]

_ISSUED = "SELECT date, document FROM current_plans WHERE date BETWEEN ? AND ?"
_OVERTAKEN = "\n\nThis is the plan as issued. From your data as it is now, the call would be: {}."
# Of an asset with a row a day. Dagster plots the numbers over the partitions.
_SHOWN = {
    "clean": ("sleep_hours", "hrv_rmssd_ms", "hrv_sdnn_ms", "resting_hr", "training_load"),
    "windows": ("rolling_7d_sleep_debt", "hrv_baseline", "resting_hr_baseline"),
    "acwr": ("acwr_coupled", "acwr_uncoupled", "acwr_ewma"),
    "snapshot": ("sleep_hours", "hrv_ms", "resting_hr", "acwr_ratio"),
    **dict.fromkeys(DOMAIN_NAMES, ("status", "score", "action", "confidence")),
}


def day_metadata(stage: Asset, home: HomeResource, about_to_issue: bool) -> ByDay:
    if not stage.partitioned:
        return {}
    first, last = home.days.first, home.days.last
    frame = home.frames[stage.name].filter(pl.col("date").is_between(first, last))
    rows = Counter(frame["date"])
    found: ByDay = {day: {"dagster/partition_row_count": rows[day]} for day in home.days.each()}
    for row in frame.select("date", *_SHOWN.get(stage.name, ())).iter_rows(named=True):
        day = row.pop("date")
        found[day] |= {column: value for column, value in row.items() if value is not None}
    more = _charts(home) if stage.name == "snapshot" else {}
    more = _plans(home, about_to_issue) if stage.name == "synthesis" else more
    if stage.name == "advice":
        by_day = groupby(map(Advised.of, frame.to_dicts()), lambda row: row.date)
        more = {day: _sessions(list(own)) for day, own in by_day}
    return {day: values | more.get(day, {}) for day, values in found.items()}


def plan_metadata(plan: Plan, note: str = "") -> Metadata:
    named = {"day": str(plan.date), "verdict": plan.verdict, "daily_plan_id": plan.daily_plan_id}
    shown = {name: value for name, value in named.items() if value}
    words = {"plan": dg.MetadataValue.md(text.markdown(plan) + note)}
    return shown | _sessions(plan.advice) | words


def _sessions(rows: Sequence[Advised]) -> Metadata:
    """No title: it is the person's own text."""
    names = ("session_id", "sport", "intensity", "minutes", "distance_m", "load", "change")
    listed = [{name: getattr(row, name) for name in names} for row in rows]
    return {"sessions": dg.MetadataValue.json(listed)}


def _charts(home: HomeResource) -> ByDay:
    """Those of the Today page. For the run's last day only, so that a backfill stays small."""
    days = home.frames["snapshot"].filter(pl.col("date") <= home.days.last).tail(vitals.DAYS)
    if (picture := vitals.picture(days.select(vitals.COLUMNS).to_dicts())) is None:
        return {}
    source = f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
    charts = dg.MetadataValue.md(f"![The {vitals.DAYS} days to this one]({source})")
    return {home.days.last: {"charts": charts}}


def plans_of(
    store: Store, settings: Settings, frames: Frames, days: Collection[date]
) -> dict[date, Plan]:
    """What the frames of `DAY_TABLES` say for each of these days that they hold."""
    overrides = store.entries("override", min(days), max(days))
    wanted = pl.col("date").is_in(list(days))
    rows = {day: {name: list[Any]() for name in DAY_TABLES} for day in days}
    for name in DAY_TABLES:
        for row in frames[name].filter(wanted).to_dicts():
            rows[row["date"]][name].append(row)
    rules, plans = rulebook(settings).to_dicts(), {}
    for day, own in rows.items():
        snapshot, thresholds, *others = own.values()
        aside = [build(Override, entry.data) for entry in overrides if entry.date == day]
        if snapshot:
            proposals, breakers, synthesis, advice = others
            decided = (proposals, breakers, synthesis, advice)
            plan = assemble(snapshot[0], thresholds[0], *decided, rules, aside)
            # A range issues nothing, and shows no lifts.
            rows_of_it = with_lifts(store, plan.advice) if len(days) == 1 else plan.advice
            plans[day] = replace(plan, units=settings.profile.units, advice=rows_of_it)
    return plans


def shown_plans(store: Store, settings: Settings, frames: Frames, days: Collection[date]) -> ByDay:
    """Each day's issued plan, with the readings as corrected since; else what the frames say."""
    plans = plans_of(store, settings, frames, days)
    shown = {}
    for day, document in store.db.execute(_ISSUED, [min(days), max(days)]).fetchall():
        if day in days:
            issued, now = Plan.from_json(document), plans.pop(day, None)
            if now and not issued.stands_for(now, clock.today(store.home)):
                call = VERDICT_WORDS[now.verdict or "no_call"]
                shown[day] = plan_metadata(issued, _OVERTAKEN.format(call))
            else:
                shown[day] = plan_metadata(issued.with_readings_of(now) if now else issued)
    return shown | {day: plan_metadata(plan) for day, plan in plans.items()}


def _plans(home: HomeResource, about_to_issue: bool) -> ByDay:
    days, settings = home.days.each(), home.run.settings
    with home.store() as store:
        home.frames.update(run_stages(store, home.run, *DAY_TABLES, given=home.frames))
        if not about_to_issue:
            return shown_plans(store, settings, home.frames, days)
        plans = plans_of(store, settings, home.frames, days)
    return {day: plan_metadata(plan) for day, plan in plans.items()}
