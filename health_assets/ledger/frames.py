"""The journal as the frames that the stages read."""

import json
from collections.abc import Mapping, Sequence
from datetime import date

import polars as pl

from health_assets.ledger.kinds import giving
from health_assets.store.database import Store
from sources.feeds import TYPED
from sources.fields import Field
from sources.frames import dtypes

_TEXTS = pl.List(pl.String)
_Types = Mapping[str, pl.DataType | type[pl.DataType]]


def standing_entries(store: Store, last: date) -> pl.DataFrame:
    """The person's own lifts count on every day, whenever they were added."""
    return store.frame(
        "SELECT date, seq, kind, entry_id, actor, recorded_at, data FROM entry_history "
        "WHERE NOT superseded AND list_contains(?, kind) AND (date <= ? OR kind = 'exercise') "
        "ORDER BY date, seq",
        giving("values", "sets", "status", "data"),
        last,
    )


def issued_recommendations(store: Store, last: date) -> pl.DataFrame:
    """Without the review question, which may quote the user's reason for an override."""
    return store.frame(
        "SELECT * EXCLUDE (review_question), "
        "daily_plan_id NOT IN (SELECT daily_plan_id FROM current_plans) AS superseded "
        "FROM recommendations WHERE date <= ? ORDER BY date, rowid",
        last,
    )


def typed_records(intake: pl.DataFrame, fields: Mapping[str, Field]) -> pl.DataFrame:
    """What was typed, as a source's records: a row for each day, set and status."""
    types = dtypes(fields)
    moments = [name for name, field in fields.items() if field.kind == "moment"]
    values = pl.Struct(types | dict.fromkeys(moments, pl.String()))
    said_order = pl.col("seq").alias("said_order")
    days = (
        _decoded(intake, giving("values"), {"values": values}, said_order)
        .unnest("values")
        .with_columns(pl.when(pl.col("planned_session_type").is_not_null()).then("said_order"))
        .with_columns(pl.col(moments).str.to_datetime("%Y-%m-%dT%H:%M:%S", strict=False))
        .group_by("date", maintain_order=True)
        .agg(pl.all().drop_nulls().last())
        .with_columns(kind=pl.lit("day"))
    )
    lift = pl.Struct(
        {
            "exercise_name": pl.String,
            "weight_kg": pl.Float64,
            "reps": pl.Int64,
            "warmup": pl.Boolean,
        }
    )
    sets = (
        _decoded(intake, giving("sets"), {"session_id": pl.String, "sets": pl.List(lift)})
        .filter(pl.col("sets").list.len() > 0)
        .explode("sets")
        .unnest("sets")
        .rename({"session_id": "session", "exercise_name": "exercise", "weight_kg": "lifted_kg"})
        .with_columns(pl.col("warmup").fill_null(False), kind=pl.lit("set"))
    )
    said = dict.fromkeys(("status", "until", "sport", "stated_on", "only"), pl.String)
    statuses = (
        _decoded(intake, giving("status"), said, said_order)
        .rename({"status": "kind", "until": "status_until"})
        .with_columns(pl.col("status_until", "stated_on").str.to_date("%Y-%m-%d", strict=False))
    )
    return pl.concat([days, sets, statuses], how="diagonal").with_columns(
        source=pl.lit(TYPED), feed=pl.lit("journal"), feed_rank=pl.lit(0, pl.Int64)
    )


def agent_proposals(intake: pl.DataFrame) -> pl.DataFrame:
    shape: _Types = {
        **dict.fromkeys(("domain", "proposal_id", "action", "confidence"), pl.String),
        **dict.fromkeys(("rationale", "uncertainty"), _TEXTS),
    }
    # The detail has no fixed shape, so it stays JSON text.
    detail = pl.col("data").str.json_path_match("$.action_detail").alias("action_detail")
    proposals = _decoded(intake, ("proposal",), shape, detail)
    return proposals.unique(["date", "domain"], keep="last", maintain_order=True)


def overrides(intake: pl.DataFrame) -> pl.DataFrame:
    return _decoded(intake, ("override",), {"rule": pl.String, "cause": pl.String})


def reviews(issued: pl.DataFrame, intake: pl.DataFrame, synthesis: pl.DataFrame) -> pl.DataFrame:
    answers = ("followed_recommendation", "self_reported_improvement", "completed")

    def strict(data: str) -> dict[str, bool | None]:
        # Anything but a JSON boolean is unknown here; the outcomes check is what reports it.
        said = json.loads(data)
        return {key: said[key] if isinstance(said.get(key), bool) else None for key in answers}

    outcomes = _decoded(
        intake,
        ("outcome",),
        {"recommendation_id": pl.String},
        pl.col("entry_id").alias("outcome_id"),
        pl.col("data")
        .map_elements(strict, pl.Struct(dict.fromkeys(answers, pl.Boolean)))
        .alias("said"),
    ).unnest("said")
    latest = outcomes.drop("date").unique("recommendation_id", keep="last")
    now = synthesis.select("date", "domain", reconstructed_action="action")
    return issued.join(latest, on="recommendation_id", how="left", maintain_order="left").join(
        now, on=["date", "domain"], how="left", maintain_order="left"
    )


def _decoded(
    intake: pl.DataFrame, kinds: Sequence[str], shape: _Types, *more: pl.Expr
) -> pl.DataFrame:
    data = pl.col("data").str.json_decode(pl.Struct(shape))
    return intake.filter(pl.col("kind").is_in(kinds)).select("date", data, *more).unnest("data")
