"""The tables of `hai export`, and their file formats."""

import io
import json
from collections.abc import Callable
from dataclasses import asdict
from datetime import date

import polars as pl

from health_assets.ledger.kinds import INTAKES
from health_assets.plans.reading import advice_between
from health_assets.store import tables
from health_assets.store.database import Store
from health_assets.store.journal import Entry
from synthesis.advice.rows import SCHEMA as ADVICE

# A spreadsheet runs a cell that starts so. The daily CSV's reader takes the apostrophe off again.
_FORMULA = r"^('*[-=+@\t\r])"
_PLANS = """
SELECT * EXCLUDE (position) FROM (
    SELECT date, verdict, domain, action, confidence, 'issued' AS origin, daily_plan_id,
        recommendation_id, review_event_id, recommendations.rowid AS position
    FROM recommendations JOIN current_plans USING (daily_plan_id, date)
    UNION ALL BY NAME
    SELECT date, verdict, domain, action, confidence, 'reconstructed' AS origin, rowid AS position
    FROM synthesis WHERE date NOT IN (SELECT date FROM issued_plans)
) WHERE date BETWEEN ? AND ? ORDER BY date, position
"""
_OUTCOME = {
    **dict.fromkeys(("domain", "recommendation_id", "review_event_id"), pl.String()),
    **dict.fromkeys(("followed_recommendation", "self_reported_improvement"), pl.Boolean()),
    "completed": pl.Boolean(),
    "intensity_delta": pl.String(),
    "duration_minutes": pl.Float64(),
    **dict.fromkeys(("pre_energy_score", "post_energy_score"), pl.Int64()),
    "disagreed_firing_ids": pl.List(pl.String),
    **dict.fromkeys(("free_text", "re_linked_from_recommendation_id", "recorded_at"), pl.String()),
}


def table(store: Store, name: str, first: date, last: date) -> pl.DataFrame:
    return TABLES[name](store, first, last)


def as_csv(frame: pl.DataFrame) -> bytes:
    lists = pl.col(pl.List(pl.String)).list.join("; ")
    guarded = pl.col(pl.String).str.replace(_FORMULA, "'${1}")
    # A cell cannot nest, so steps and lifts are JSON in it.
    nested = [name for name, dtype in frame.schema.items() if dtype.is_nested()]
    as_json = (
        pl.Series(name, [json.dumps(value) for value in frame[name].to_list()], pl.String)
        for name in nested
        if frame.schema[name] != pl.List(pl.String)
    )
    cells = frame.with_columns(lists).with_columns(as_json).with_columns(guarded)
    return cells.write_csv(datetime_format="%Y-%m-%dT%H:%M:%S").encode()


def as_parquet(frame: pl.DataFrame) -> bytes:
    content = io.BytesIO()
    frame.write_parquet(content)
    return content.getvalue()


def _stored(name: str) -> Callable[[Store, date, date], pl.DataFrame]:
    """A column that starts with an underscore is for the next stage alone."""
    return lambda store, *days: tables.read(store, name, *days).select(pl.exclude("^_.*$"))


def _calendar(store: Store, first: date, last: date) -> pl.DataFrame:
    planned = tables.read(store, "calendar", first, last).filter(state="planned")
    return planned.drop("state", "until", "named_type")


def _zones(store: Store, first: date, last: date) -> pl.DataFrame:
    """A row for each date, sport and zone, with that day's predictions beside it."""
    predicted = {
        f"predicted_{name}_s": pl.col("predictions")
        .list.get(place, null_on_oob=True)
        .struct["seconds"]
        for place, name in enumerate(("5k", "10k", "half", "marathon"))
    }
    days = tables.read(store, "zones", first, last).filter(pl.col("zones").list.len() > 0)
    return days.select("date", "zones", **predicted).explode("zones").unnest("zones")


def _advice(store: Store, first: date, last: date) -> pl.DataFrame:
    return pl.DataFrame(map(asdict, advice_between(store, first, last)), schema=ADVICE)


def _plans(store: Store, first: date, last: date) -> pl.DataFrame:
    return pl.DataFrame(store.db.sql(_PLANS, params=[first, last]))


def _intakes(store: Store, first: date, last: date) -> pl.DataFrame:
    query = (
        "SELECT date, kind, entry_id AS submission_id, superseded, supersedes, recorded_at, "
        "actor AS ingest_actor, data ->> 'text' AS text, data FROM entry_history "
        "WHERE list_contains(?, kind) AND date BETWEEN ? AND ? ORDER BY date, seq"
    )
    return pl.DataFrame(store.db.sql(query, params=[INTAKES, first, last]))


def _outcomes(store: Store, first: date, last: date) -> pl.DataFrame:
    def row(entry: Entry) -> dict[str, object]:
        # What is no JSON boolean is unknown; the outcomes check is what reports it.
        values = {
            name: None if kind == pl.Boolean and not isinstance(value, bool) else value
            for name, kind in _OUTCOME.items()
            for value in [entry.data.get(name)]
        }
        return {"date": entry.date, "outcome_id": entry.id, **values}

    schema = {"date": pl.Date(), "outcome_id": pl.String(), **_OUTCOME}
    rows = [row(entry) for entry in store.entries("outcome", first, last)]
    return pl.DataFrame(rows, schema=schema, strict=False).sort("date", maintain_order=True)


TABLES: dict[str, Callable[[Store, date, date], pl.DataFrame]] = {
    "evidence": _stored("clean"),
    "signals": _stored("snapshot"),
    "plans": _plans,
    "advice": _advice,
    "breakers": _stored("breakers"),
    "intakes": _intakes,
    "outcomes": _outcomes,
    "insights": _stored("insights"),
    "thresholds": _stored("thresholds"),
    "sets": _stored("sets"),
    "workouts": _stored("workouts"),
    "calendar": _calendar,
    "zones": _zones,
}
