"""The circuit breakers: which have tripped on each day, and with what force."""

import json
from collections.abc import Mapping

import polars as pl

from synthesis.breaker_settings import Breaker, limiting
from synthesis.exits import exit_text
from synthesis.limits import COMPARE, NO_TEXT, sentence, shown
from synthesis.overrides import is_overridden, with_overridden_causes
from synthesis.settings import Lift, SynthesisSettings

SCHEMA = pl.Schema(
    {
        "date": pl.Date(),
        **dict.fromkeys(("breaker", "state", "authority", "cause", "metric"), pl.String()),
        "reading": pl.Float64(),
        "operator": pl.String(),
        "threshold": pl.Float64(),
        **dict.fromkeys(
            ("lifted_by", "ceilings", "recommended_ceilings", "advice", "exit"), pl.String()
        ),
    }
)


def breakers(
    snapshot: pl.DataFrame, overrides: pl.DataFrame, settings: SynthesisSettings
) -> pl.DataFrame:
    """A row for each date and tripped breaker, in the order of the settings."""
    declared = settings.enabled_breakers()
    stops = (_trips(breaker) for breaker in declared.values() if breaker.authority == "hard_stop")
    stopped = pl.any_horizontal(pl.lit(False), *stops).fill_null(False)
    days = (
        with_overridden_causes(snapshot.lazy(), overrides)
        .with_columns(lifted_by=pl.when(~stopped).then(_lift(settings.synthesis.lift)))
        .collect()
        .lazy()
    )
    tripped = (_rows(days, name, breaker, settings) for name, breaker in declared.items())
    rows = pl.concat([pl.LazyFrame(schema=SCHEMA), *tripped])
    return rows.sort("date", maintain_order=True).collect()


def _trips(breaker: Breaker) -> pl.Expr:
    trips: pl.Expr = COMPARE[breaker.operator](pl.col(breaker.metric), breaker.value)
    return trips


def _lift(lift: Lift) -> pl.Expr:
    """The reading that lifts the day's liftable breakers, in words; else null."""
    hrv, baseline = pl.col("hrv_ms"), pl.col("hrv_baseline")
    ratio = (hrv / baseline).round(9)
    lifts = (
        (ratio > lift.hrv_ratio_above)
        & (pl.col("hrv_baseline_readings") >= lift.min_baseline_readings)
        & ((pl.col("hrv_kind") == "sdnn") | (pl.col("hrv_above_red_line_ms") > 0))
    )
    share = sentence(shown(100 * ratio, 0), "% of your baseline of ", shown(baseline, 1), " ms")
    return pl.when(lifts).then(sentence("HRV of ", shown(hrv, 1), " ms, ", share))


def _state(breaker: Breaker) -> pl.Expr:
    if breaker.authority == "advisory":
        return pl.lit("advisory")
    if breaker.authority == "hard_stop":
        return pl.lit("enforced")
    lifted = pl.col("lifted_by").is_not_null() & (breaker.authority == "liftable")
    return (
        pl.when(is_overridden(breaker.cause))
        .then(pl.lit("overridden"))
        .when(lifted)
        .then(pl.lit("lifted"))
        .otherwise(pl.lit("enforced"))
    )


def _rows(
    days: pl.LazyFrame, name: str, breaker: Breaker, settings: SynthesisSettings
) -> pl.LazyFrame:
    state = pl.col("state")
    ceilings = _as_json(breaker.binding_ceilings())
    return (
        days.filter(_trips(breaker))
        .with_columns(state=_state(breaker), exit=exit_text(breaker, settings))
        .select(
            "date",
            breaker=pl.lit(name),
            state=state,
            authority=pl.lit(breaker.authority),
            cause=pl.lit(breaker.cause),
            metric=pl.lit(breaker.metric),
            reading=pl.col(breaker.metric).cast(pl.Float64),
            operator=pl.lit(breaker.operator),
            threshold=pl.lit(breaker.value, pl.Float64),
            lifted_by=pl.when(state == "lifted").then("lifted_by"),
            ceilings=pl.when(state == "enforced")
            .then(ceilings)
            .when(state == "lifted")
            .then(_as_json(limiting(breaker.lifted_ceilings))),
            recommended_ceilings=pl.when(state.is_in(["lifted", "advisory"])).then(ceilings),
            advice=pl.lit(breaker.advice or None, pl.String),
            exit="exit",
        )
    )


def _as_json(ceilings: Mapping[str, str]) -> pl.Expr:
    return pl.lit(json.dumps(ceilings)) if ceilings else NO_TEXT
