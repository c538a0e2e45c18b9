"""Windows over day totals. Each is written through its own row; `windows` moves it a day on."""

import polars as pl

from domains.settings import DomainSettings
from sources import rolling
from sources.merge.columns import GROUP_VOLUMES, GYM_SESSIONS, RUNS


def day_counts() -> dict[str, pl.Expr]:
    """Days with data. These are 0, not unknown, when there are none."""
    ran, lifted = pl.col(RUNS) > 0, pl.col(GYM_SESSIONS) > 0
    stress = pl.col("stress_score", "manual_stress_score", "body_battery")
    return {
        "run_days_28d": rolling.count(ran, 28),
        "strength_days_28d": rolling.count(lifted, 28),
        "nutrition_days_28d": rolling.known(pl.col("calories_kcal"), 28),
        "running_history_days": _so_far(ran),
        "strength_history_days": _so_far(lifted),
        "stress_history_days": _so_far(pl.any_horizontal(stress.is_not_null())),
    }


def _so_far(happened: pl.Expr) -> pl.Expr:
    return happened.fill_null(False).cast(pl.Int64).cum_sum()


def high_stress_streak(settings: DomainSettings) -> pl.Expr:
    high = settings.policy.stress.r_sustained_stress_min_score
    return rolling.streak(pl.col("stress_score") >= high)


def running(settings: DomainSettings) -> dict[str, pl.Expr]:
    distance, vigorous = pl.col("run_distance_m"), pl.col("run_vigorous_min")
    ran = pl.col(RUNS) > 0
    hard = (vigorous >= settings.signals.hard_run_min).cast(pl.Int64)
    # Rest days alone cannot say that a week of runs without heart-rate zones held no hard one.
    judged = (rolling.count(ran, 7) == 0) | (rolling.count(ran & vigorous.is_not_null(), 7) > 0)
    return {
        "weekly_mileage_m": rolling.total(distance, 7),
        "weekly_mileage_baseline_m": (7 * rolling.mean(distance, 28, needs=7)).round(6),
        "recent_hard_session_count_7d": pl.when(judged).then(hard.rolling_sum(7, min_samples=1)),
        "activity_count_14d": pl.col(RUNS).rolling_sum(14, min_samples=1),
    }


def strength(settings: DomainSettings) -> dict[str, pl.Expr]:
    volume, sessions = pl.col("strength_volume_kg").fill_null(0), pl.col(GYM_SESSIONS).fill_null(0)
    month = sessions.rolling_sum(28, min_samples=1)
    ratio = rolling.ratio(rolling.total(volume, 7), rolling.total(volume, 28) / 4, 3)
    heavy_kg = settings.signals.heavy_volume_kg
    return {
        "volume_ratio_7d_vs_28d_week_mean": pl.when(sessions.cum_sum().shift(27) > 0).then(ratio),
        "sessions_last_7d": pl.when(month > 0).then(sessions.rolling_sum(7, min_samples=1)),
        "sessions_last_28d": pl.when(month > 0).then(month),
        **{
            f"days_since_heavy_{group}": _days_since(pl.col(column) >= heavy_kg)
            for group, column in GROUP_VOLUMES.items()
        },
    }


def _days_since(happened: pl.Expr) -> pl.Expr:
    """Null unless it happened within 28 days."""
    last = pl.when(happened).then("date").forward_fill(limit=27)
    return (pl.col("date") - last).dt.total_days()
