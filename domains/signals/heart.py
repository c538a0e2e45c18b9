"""HRV and resting heart rate, each against the past of the device that measured it."""

from functools import partial

import polars as pl

from domains.settings import DomainSettings
from domains.signals.settings import SignalSettings
from sources import rolling
from sources.merge.columns import HR_RECOVERIES
from sources.merge.series import HRV_FIELDS, within_series

_VALUE = pl.col("value")
_BASELINE_DAYS = 14
_TREND_DAYS = 3
_RECOVERIES_NEEDED = 10


def spread_30d(value: pl.Expr) -> dict[str, pl.Expr]:
    """The columns that `z_30d` reads: the 30 days before, given 14 values."""
    return {
        "mean_30d": rolling.mean(value, 30, needs=14).shift(1),
        "sd_30d": rolling.deviation(value, 30, needs=14).shift(1),
    }


def z_30d(value: pl.Expr) -> pl.Expr:
    return rolling.ratio(value - pl.col("mean_30d"), pl.col("sd_30d"), 3)


def _normal_range(value: pl.Expr) -> dict[str, pl.Expr]:
    return {
        "mean_28d": rolling.mean(value, 28, needs=7).shift(1),
        "sd_28d": rolling.deviation(value, 28, needs=7).shift(1),
    }


_LOW, _HIGH = pl.col("mean_28d") - pl.col("sd_28d"), pl.col("mean_28d") + pl.col("sd_28d")


def hrv(clean: pl.DataFrame, series: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    return within_series(clean, series, HRV_FIELDS, partial(_hrv, settings.signals))


def _hrv(lines: SignalSettings, days: pl.LazyFrame) -> pl.LazyFrame:
    ln, baseline, low = pl.col("ln"), pl.col("baseline"), _LOW.exp().round(6)
    red_line = pl.when((pl.col("field") == "hrv_rmssd_ms") & baseline.is_not_null()).then(
        pl.min_horizontal(lines.hrv_red_line_ms, lines.hrv_red_line_ratio * baseline, low).round(6)
    )
    return (
        days.with_columns(ln=_VALUE.log(), baseline=rolling.baseline(_VALUE))
        .with_columns(**_normal_range(ln), **spread_30d(ln))
        .select(
            "date",
            hrv_ms=_VALUE,
            hrv_kind=pl.col("field").str.strip_prefix("hrv_").str.strip_suffix("_ms"),
            hrv_baseline=baseline,
            hrv_baseline_readings=rolling.known(_VALUE, _BASELINE_DAYS).shift(1, fill_value=0),
            hrv_ratio_vs_baseline=rolling.ratio(_VALUE, baseline),
            hrv_normal_low_ms=low,
            hrv_normal_high_ms=_HIGH.exp().round(6),
            hrv_red_line_ms=red_line,
            hrv_above_red_line_ms=(_VALUE - red_line).round(5),
            hrv_z_30d=z_30d(ln),
        )
    )


def resting_hr(clean: pl.DataFrame, series: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    spike_ratio = settings.classify.recovery.resting_hr_band.well_above_ratio
    return within_series(clean, series, ["resting_hr"], partial(_resting_hr, spike_ratio))


def _resting_hr(spike_ratio: float, days: pl.LazyFrame) -> pl.LazyFrame:
    baseline, step = pl.col("baseline"), _VALUE.diff().sign()
    # The baseline is the mean of 14 of these days, so they cannot all be well above it.
    first_not_raised = pl.coalesce(
        *(
            pl.when(((_VALUE.shift(back) / baseline).round(9) < spike_ratio).fill_null(True)).then(
                pl.lit(back, pl.Int64)
            )
            for back in range(_BASELINE_DAYS + 1)
        ),
        _BASELINE_DAYS + 1,
    )
    one_way = step.rolling_sum(_TREND_DAYS).abs() == _TREND_DAYS
    return days.with_columns(
        baseline=rolling.baseline(_VALUE), **_normal_range(_VALUE), **spread_30d(_VALUE)
    ).select(
        "date",
        resting_hr_baseline=baseline,
        resting_hr_ratio_vs_baseline=rolling.ratio(_VALUE, baseline),
        resting_hr_normal_low=_LOW.round(6),
        resting_hr_normal_high=_HIGH.round(6),
        resting_hr_spike_days=first_not_raised,
        resting_hr_z_30d=z_30d(_VALUE),
        resting_hr_trend_sd=rolling.ratio(_VALUE.diff(_TREND_DAYS) * one_way, pl.col("sd_30d"), 3),
    )


def hr_recovery(clean: pl.DataFrame) -> pl.DataFrame:
    """The last fall of the day before, and the share of all falls so far that lie under it."""
    falls = clean.select("date", fall=HR_RECOVERIES).drop_nulls().explode("fall")
    so_far = max(falls.height, _RECOVERIES_NEEDED)
    place = pl.col("fall").rolling_rank(so_far, min_samples=_RECOVERIES_NEEDED)
    ranked = falls.select(
        pl.col("date") + pl.duration(days=1),
        hr_recovery_bpm="fall",
        hr_recovery_rank=((place - 0.5) / pl.col("fall").cum_count()).round(3),
    ).unique("date", keep="last")
    return clean.select("date").join(ranked, on="date", how="left", maintain_order="left")
