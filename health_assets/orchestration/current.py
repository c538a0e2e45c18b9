"""Keeps the plans that Dagster shows current, though commands and pages change them without a run.

A day whose plan has changed gets a new materialization of `synthesis`, which belongs to no run.
"""

import json
from datetime import date

import dagster as dg

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.orchestration.day_metadata import Metadata, plan_metadata, shown_plans
from health_assets.orchestration.days import ISSUED_PLAN
from health_assets.pipeline.checks import first_failure
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans.reading import DAY_TABLES, issued_plan
from health_assets.settings.load import load_settings
from health_assets.store import stamp, tables
from health_assets.store.database import Store

_CURSOR = "hai/plans_shown"
_SHOWS_PLANS = dg.AssetKey("synthesis")
_MADE = dg.DagsterEventType.ASSET_MATERIALIZATION
_ISSUED = "SELECT date, daily_plan_id || issued_at FROM current_plans ORDER BY seq DESC LIMIT 366"
_DAY_DIGESTS = 'SELECT date, bit_xor(hash(t)) FROM "{}" AS t GROUP BY date'


def keep_current(home: Home, instance: dg.DagsterInstance) -> None:
    """Looks only at the days whose rows, issued plan or materialization have changed since."""
    cursors = instance.daemon_cursor_storage
    with fresh_store(home) as store:
        seen = json.loads(cursors.get_cursor_values({_CURSOR}).get(_CURSOR, "{}"))
        made = instance.get_latest_storage_id_by_partition(_SHOWS_PLANS, _MADE)
        state = repr((stamp.saved(store), max(made.values(), default=0)))
        if seen.get("state") == state or first_failure(store, clock.today(home)):
            return
        issued = dict(store.db.execute(_ISSUED).fetchall())
        rows = [dict(store.db.execute(_DAY_DIGESTS.format(n)).fetchall()) for n in DAY_TABLES]
        marks = {
            str(day): f"{made.get(str(day))} {issued.get(day)} {sum(r.get(day, 0) for r in rows)}"
            for day in {*issued, *map(date.fromisoformat, made)}
        }
        days = [date.fromisoformat(day) for day, mark in marks.items() if seen.get(day) != mark]
        _report(store, instance, days)
        if newest := next((issued_plan(store, day) for day in issued), None):
            _report_changed(instance, dg.AssetKey(ISSUED_PLAN), None, plan_metadata(newest))
        cursors.set_cursor_values({_CURSOR: json.dumps({"state": state, **marks})})


def _report(store: Store, instance: dg.DagsterInstance, days: list[date]) -> None:
    if days:
        frames = {name: tables.read(store, name, min(days), max(days)) for name in DAY_TABLES}
        for day, shown in shown_plans(store, load_settings(store.home), frames, days).items():
            _report_changed(instance, _SHOWS_PLANS, day.isoformat(), shown)


def _report_changed(
    instance: dg.DagsterInstance, asset: dg.AssetKey, partition: str | None, shown: Metadata
) -> None:
    event = dg.AssetMaterialization(asset, "Changed outside a run.", shown, partition)
    wanted = dg.AssetRecordsFilter(asset, [partition] if partition else None)
    newest = (each.asset_materialization for each in instance.fetch_materializations(wanted, 1)[0])
    # An issued plan never changes, so its id says all.
    compared = "plan" if partition else "daily_plan_id"
    if not any(each and each.metadata.get(compared) == event.metadata[compared] for each in newest):
        instance.report_runless_asset_event(event)
