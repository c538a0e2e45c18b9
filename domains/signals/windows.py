"""Baselines, streaks and rolling sums, as they stood on each morning."""

import polars as pl

from domains.settings import DomainSettings
from domains.signals import heart, load, totals
from domains.signals.nights import nights
from sources.merge.series import unpacked


def windows(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    """`clean` holds every calendar day from the first evidence on."""
    series = unpacked(clean)
    hrv = heart.hrv(clean, series, settings)
    by_date = (
        hrv,
        heart.resting_hr(clean, series, settings),
        heart.hr_recovery(clean),
        load.to_yesterday(clean, series, load.weekly_load),
    )
    slept = hrv.hstack(clean.select("sleep_hours", "sleep_start", "sleep_awake_min"))
    return pl.concat(
        [
            clean.select("date"),
            *(frame.drop("date") for frame in by_date),
            nights(slept.lazy(), settings).collect(engine="in-memory"),
            _totals(clean, settings),
        ],
        how="horizontal",
    ).with_columns(pl.col("hrv_baseline_readings", "resting_hr_spike_days").fill_null(0))


def _totals(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    counts = totals.day_counts() | {"high_stress_streak_days": totals.high_stress_streak(settings)}
    sums = totals.running(settings) | totals.strength(settings)
    return clean.select(**counts).shift(1, fill_value=0).hstack(clean.select(**sums).shift(1))
