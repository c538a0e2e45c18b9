"""The circuit breakers: which have tripped on each day, and with what force."""

import json
from collections.abc import Mapping

import polars as pl

from domains import lines
from domains.conditions import RACE_DAY, Compare, is_
from domains.vocabulary import BY_RACE_DAY, RACE_DAY_CAUSES
from synthesis.breaker_settings import Breaker, limiting
from synthesis.exits import REPAID_BY_NIGHTS, exit_text, nights_to_repay
from synthesis.limits import NO_TEXT, sentence, shown
from synthesis.overrides import is_overridden, with_overridden_causes
from synthesis.settings import SynthesisSettings

_TRIPPED = pl.Schema(
    {
        "date": pl.Date(),
        **dict.fromkeys(("breaker", "state", "authority", "cause", "metric"), pl.String()),
        "reading": pl.Float64(),
        "operator": pl.String(),
        "threshold": pl.Float64(),
        **dict.fromkeys(
            ("lifted_by", "ceilings", "recommended_ceilings", "advice", "exit"), pl.String()
        ),
        "origin": pl.String(),
    }
)
# What `_with_terms` adds.
SCHEMA = pl.Schema(
    {
        **_TRIPPED,
        "own_exit": pl.String(),
        "or_full_nights": pl.Int64(),
        "deep_work_hours": pl.Float64(),
    }
)
_LIFT = "synthesis.lift"
_OF_BASELINE = "hrv_ratio_vs_baseline"
LIFTS = (
    Compare(_OF_BASELINE, ">", f"{_LIFT}.hrv_ratio_above")
    & Compare("hrv_baseline_readings", ">=", f"{_LIFT}.min_baseline_readings")
    & (is_("hrv_kind", "sdnn") | Compare("hrv_above_red_line_ms", ">", 0))
)


def breakers(
    snapshot: pl.DataFrame,
    overrides: pl.DataFrame,
    settings: SynthesisSettings,
    thresholds: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each date and tripped breaker, in the order of the settings."""
    declared = settings.enabled_breakers()
    gauges = {name: trips(name, breaker) for name, breaker in declared.items()}
    stops = (gauges[n].expr(settings) for n, b in declared.items() if b.authority == "hard_stop")
    above_the_stop = ~pl.any_horizontal(pl.lit(False), *stops)
    keys = (gauge.setting for gauge in gauges.values())
    mornings = snapshot.hstack(lines.columns_of(snapshot, thresholds, keys, settings))
    days = (
        with_overridden_causes(mornings.lazy(), overrides)
        .with_columns(
            lifted_by=pl.when(LIFTS.expr(settings), above_the_stop).then(_lifting_reading()),
            races=RACE_DAY.expr(settings) & above_the_stop,
        )
        .collect()
        .lazy()
    )
    tripped = (_rows(days, name, breaker, settings) for name, breaker in declared.items())
    rows = pl.concat([pl.LazyFrame(schema=_TRIPPED), *tripped]).sort("date", maintain_order=True)
    return _with_terms(rows, days, settings).collect()


def _with_terms(
    rows: pl.LazyFrame, days: pl.LazyFrame, settings: SynthesisSettings
) -> pl.LazyFrame:
    """Lifts the breakers that ease no race, and adds the figures that an alarm is told with."""

    def declared(field: str) -> pl.Expr:
        values = {name: getattr(b, field) for name, b in settings.enabled_breakers().items()}
        known = {name: value for name, value in values.items() if value is not None}
        dtype = pl.String if field == "exit" else pl.Float64
        return pl.col("breaker").replace_strict(known, default=None, return_dtype=dtype)

    works = pl.any_horizontal(pl.col("deep_work_days_28d", "deep_work_hours") > 0)
    known = days.select("date", "races", works=works, nights=nights_to_repay(settings))
    holds = pl.col("state").is_in(["enforced", "lifted"])
    for_the_race = pl.when("races", holds, pl.col("cause").is_in(RACE_DAY_CAUSES))
    return (
        rows.join(known, on="date", maintain_order="left")
        .with_columns(
            state=for_the_race.then(pl.lit("lifted")).otherwise("state"),
            lifted_by=for_the_race.then(pl.lit(BY_RACE_DAY)).otherwise("lifted_by"),
            ceilings=for_the_race.then(NO_TEXT).otherwise("ceilings"),
            own_exit=declared("exit"),
            or_full_nights=pl.when(pl.col("metric").is_in(REPAID_BY_NIGHTS)).then("nights"),
            deep_work_hours=pl.when("works").then(declared("deep_work_hours")),
        )
        .select(pl.col(name).cast(dtype) for name, dtype in SCHEMA.items())
    )


def trips(name: str, breaker: Breaker) -> Compare:
    return Compare(breaker.metric, breaker.operator, f"circuit_breakers.{name}.value")


def _lifting_reading() -> pl.Expr:
    hrv, baseline = shown(pl.col("hrv_ms"), 1), shown(pl.col("hrv_baseline"), 1)
    share = shown(100 * pl.col(_OF_BASELINE), 0)
    return sentence("HRV of ", hrv, " ms, ", share, "% of your baseline of ", baseline, " ms")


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
    state, gauge = pl.col("state"), trips(name, breaker)
    record = gauge.record(settings)
    ceilings = _as_json(breaker.binding_ceilings())
    return (
        days.filter(gauge.expr(settings))
        .with_columns(state=_state(breaker), exit=exit_text(breaker, gauge, settings))
        .select(
            "date",
            breaker=pl.lit(name),
            state=state,
            authority=pl.lit(breaker.authority),
            cause=pl.lit(breaker.cause),
            metric=record["metric"],
            reading=record["reading"],
            operator=pl.lit(breaker.operator),
            threshold=record["threshold"],
            lifted_by=pl.when(state == "lifted").then("lifted_by"),
            ceilings=pl.when(state == "enforced")
            .then(ceilings)
            .when(state == "lifted")
            .then(_as_json(limiting(breaker.lifted_ceilings))),
            recommended_ceilings=pl.when(state.is_in(["lifted", "advisory"])).then(ceilings),
            advice=pl.lit(breaker.advice or None, pl.String),
            exit="exit",
            origin=record["origin"],
        )
    )


def _as_json(ceilings: Mapping[str, str]) -> pl.Expr:
    return pl.lit(json.dumps(ceilings)) if ceilings else NO_TEXT
