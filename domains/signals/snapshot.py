"""Every signal of a morning: the night just ended, and day totals through the day before."""

import polars as pl

from domains.registry import derived_signals
from domains.settings import DomainSettings
from domains.signals.declared import signals_of
from sources.feeds import DAILY_CSV, TYPED
from sources.fields import NUTRITION
from sources.merge.columns import FIELD_SOURCES, GROUP_VOLUMES, UNMATCHED_LIFTS, source_of

_TODAY = {
    "resting_hr": "resting_hr",
    "sleep_awake_min": "sleep_awake_min",
    "sleep_score_overall": "sleep_score",
    "training_readiness_pct": "training_readiness",
    "body_battery": "body_battery",
    "soreness_self_report": "soreness",
    "energy_self_report": "energy",
}
_YESTERDAY = {
    "body_battery_prev_day": "body_battery",
    "garmin_all_day_stress": "stress_score",
    "yesterday_vigorous_intensity_min": "run_vigorous_min",
    "yesterday_total_duration_s": "run_duration_s",
    "unmatched_exercise_count": UNMATCHED_LIFTS,
    "yesterday_field_sources": FIELD_SOURCES,
    **{f"yesterday_{group}_volume": column for group, column in GROUP_VOLUMES.items()},
}
_FOOD = {"calories": "calories_kcal"} | {
    name: name for name in ("protein_g", "carbs_g", "fat_g", "hydration_l", "meals_count")
}
_DAY_TOTALS = (
    *("stress_score", "steps", "training_load", "acute_load", "chronic_load"),
    *("run_distance_m", "run_duration_s", "run_vigorous_min", "strength_volume_kg"),
    *NUTRITION,
)
_PLAN_SOURCES = {TYPED: "check_in", "reference": "check_in", DAILY_CSV: "daily_csv"}


def snapshot(
    clean: pl.DataFrame, windows: pl.DataFrame, acwr: pl.DataFrame, settings: DomainSettings
) -> pl.DataFrame:
    """A row for each day that all three frames hold. `clean` has every calendar day."""
    declared = signals_of(settings)
    direct = clean.select(
        "date",
        *(pl.col(field).alias(name) for name, field in _TODAY.items()),
        *(pl.col(field).shift(1).alias(name) for name, field in _YESTERDAY.items()),
        *settings.log_fields(),
        **_plan(settings),
        **_provenance(),
        manual_stress_score=pl.coalesce(
            "manual_stress_score", pl.col("manual_stress_score").shift()
        ),
        goal_domain=pl.col("active_goal").forward_fill(),
    )
    return (
        direct.hstack(_food(clean, settings).shift(1))
        .join(windows, on="date", maintain_order="left")
        .join(acwr, on="date", maintain_order="left")
        .with_columns(
            pl.col("nutrition_part_logged").fill_null(False),
            pl.col("yesterday_field_sources").fill_null("{}"),
            sleep_duration="sleep_hours",
            load_ratio="acwr_ratio",
            **derived_signals(settings),
        )
        .select("date", *declared)
        .cast({name: signal.dtype for name, signal in declared.items()})
    )


def _food(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    """A part-logged diary is unknown, since it looks like a fast. What was typed always counts."""
    target = settings.classify.nutrition.targets.calorie_target_kcal or 0
    too_little = pl.col("calories_kcal") < round(target * settings.signals.part_logged_share, 9)
    unfinished = source_of("calories_kcal").ne_missing(TYPED) & (
        too_little | ~pl.col("diary_complete")
    )
    part_logged = pl.col("nutrition_part_logged")
    return clean.with_columns(nutrition_part_logged=unfinished.fill_null(False)).select(
        part_logged,
        *(
            pl.when(~part_logged | (source_of(field) == TYPED)).then(field).alias(name)
            for name, field in _FOOD.items()
        ),
    )


def _plan(settings: DomainSettings) -> dict[str, pl.Expr]:
    week = {number: plan for number, (_, plan) in enumerate(settings.week, start=1)}
    usual = pl.col("date").dt.weekday().replace_strict(week, return_dtype=pl.String)
    given = pl.col("planned_session_type")
    giver = source_of("planned_session_type").replace_strict(_PLAN_SOURCES, default="calendar")
    return {
        "planned_session_type": pl.coalesce(given, usual),
        "plan_source": pl.when(given.is_not_null())
        .then(giver)
        .when(usual.is_not_null())
        .then(pl.lit("week")),
    }


def _provenance() -> dict[str, pl.Expr]:
    """The day's own totals are no part of its morning, so they leave no trace here either."""
    morning = pl.col("sleep_hours", "hrv_rmssd_ms", "hrv_sdnn_ms", "resting_hr")
    read_on = pl.when(pl.any_horizontal(morning.is_not_null())).then("date")
    loaded_on = pl.when(pl.col("training_load").is_not_null()).then("date").shift(1)
    totals = f'"(?:{"|".join(_DAY_TOTALS)})":"[^"]+",?'
    return {
        "last_reading_date": pl.coalesce(read_on, loaded_on).forward_fill(),
        FIELD_SOURCES: pl.col(FIELD_SOURCES)
        .str.replace_all(totals, "")
        .str.replace(",}", "}", literal=True),
    }
