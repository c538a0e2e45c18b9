"""Sleep over several nights. The poor-night rule also reads the HRV signals."""

import polars as pl

from domains.settings import DomainSettings
from domains.signals.heart import spread_30d, z_30d
from domains.signals.settings import SignalSettings
from sources import rolling

_hours = pl.col("sleep_hours")


def nights(days: pl.LazyFrame, settings: DomainSettings) -> pl.LazyFrame:
    lines = settings.signals
    short = _hours < settings.policy.sleep.r_chronic_deprivation_hours
    missed = (lines.baseline_hours - _hours).clip(0, lines.max_debt_per_night_hours)
    debt, good_nights = pl.col("debt"), pl.col("good_nights")
    return (
        days.with_columns(_hours.round(2), bedtime=_minutes_since_noon(pl.col("sleep_start")))
        .with_columns(
            debt=rolling.total(missed, 7).round(2),
            good_nights=rolling.streak(_hours >= lines.baseline_hours),
            **spread_30d(_hours),
        )
        .select(
            _hours,
            sleep_start_variance_minutes=rolling.deviation(pl.col("bedtime"), 14, 5).round(6),
            short_nights_last_7=short.cast(pl.Int64).rolling_sum(7, min_samples=1),
            short_sleep_streak_nights=rolling.streak(short),
            good_nights_streak=good_nights,
            rolling_7d_sleep_debt=debt,
            unrepaid_sleep_debt=debt * (good_nights < lines.debt_repaid_after_nights),
            consecutive_poor_sleep=rolling.streak(_is_poor(lines)),
            sleep_z_30d=z_30d(_hours),
        )
    )


def _minutes_since_noon(moment: pl.Expr) -> pl.Expr:
    shifted = moment - pl.duration(hours=12)
    return (shifted - shifted.dt.truncate("1d")).dt.total_seconds() / 60


def _is_poor(lines: SignalSettings) -> pl.Expr:
    restless = (
        (pl.col("sleep_awake_min") > lines.poor_night_awake_min)
        & (pl.col("hrv_ratio_vs_baseline") < lines.poor_night_hrv_ratio)
        & (pl.col("hrv_ms") < pl.col("hrv_normal_low_ms"))
    )
    return (_hours < lines.poor_night_hours) | restless
