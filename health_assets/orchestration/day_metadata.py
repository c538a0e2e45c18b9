"""What Dagster shows for each asset and day. Only the columns named here reach its history."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import dagster as dg
import polars as pl

from domains.vocabulary import DOMAIN_NAMES
from health_assets.orchestration.run_state import RunState
from health_assets.plans import text
from health_assets.plans.document import Plan
from health_assets.plans.reading import DAY_TABLES, assemble
from health_assets.store.database import Row
from health_assets.web import vitals
from synthesis.rulebook import rulebook

Metadata = dict[date, dict[str, Any]]

# Of an asset with a row a day. Dagster plots the numbers over the partitions.
_SHOWN = {
    "clean": ("sleep_hours", "hrv_rmssd_ms", "hrv_sdnn_ms", "resting_hr", "training_load"),
    "windows": ("rolling_7d_sleep_debt", "hrv_baseline", "resting_hr_baseline"),
    "acwr": ("acwr_coupled", "acwr_uncoupled", "acwr_ewma"),
    "snapshot": ("sleep_hours", "hrv_ms", "resting_hr", "acwr_ratio"),
    **dict.fromkeys(DOMAIN_NAMES, ("status", "score", "action", "confidence")),
    "synthesis": ("verdict",),
}


def day_metadata(state: RunState, name: str) -> Metadata:
    frame, run = state.own_days(state.frames[name]), state.run
    rows = Counter(frame["date"])
    days = (run.first + timedelta(ahead) for ahead in range((run.last - run.first).days + 1))
    found: Metadata = {day: {"dagster/partition_row_count": rows[day]} for day in days}
    for row in frame.select("date", *_SHOWN.get(name, ())).iter_rows(named=True):
        day = row.pop("date")
        found[day] |= {column: value for column, value in row.items() if value is not None}
    if name == "snapshot":
        found[run.last] |= _charts(state)
    if name == "synthesis":
        for day, plan in _plans(state):
            found[day]["plan"] = dg.MetadataValue.md(text.markdown(plan))
    return found


def _charts(state: RunState) -> dict[str, dg.MetadataValue[str]]:
    """Those of the Today page. For the run's last day only, so that a backfill stays small."""
    days = state.frames["snapshot"].filter(pl.col("date") <= state.run.last).tail(vitals.DAYS)
    if (picture := vitals.picture(days.select(vitals.COLUMNS).to_dicts())) is None:
        return {}
    source = f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
    return {"charts": dg.MetadataValue.md(f"![The {vitals.DAYS} days to this one]({source})")}


def _plans(state: RunState) -> Iterator[tuple[date, Plan]]:
    """From the run's own frames, without overrides or rationales: both are people's text."""
    snapshots, *others = (_rows_by_day(state, name) for name in DAY_TABLES)
    rules = rulebook(state.run.settings).to_dicts()
    for day, (snapshot,) in snapshots.items():
        proposals, breakers, synthesis = (rows[day] for rows in others)
        proposals = [row | {"rationale": []} for row in proposals]
        yield day, assemble(snapshot, proposals, breakers, synthesis, rules)


def _rows_by_day(state: RunState, name: str) -> dict[date, list[Row]]:
    rows = defaultdict(list)
    for row in state.own_days(state.frames[name]).to_dicts():
        rows[row["date"]].append(row)
    return rows
