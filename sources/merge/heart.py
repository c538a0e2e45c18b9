"""The person's own maximum heart rate, from their runs and rides."""

import polars as pl

_WINDOW = "730d"
_WORKOUTS_NEEDED = 6
# A peak beyond these is a sensor's fault.
_HIGHEST_BPM, _MOST_ABOVE_AVERAGE_BPM = 220, 75
# A new peak counts only once another workout has come this close to it.
_CONFIRMED_WITHIN_BPM = 5
# Someone who never goes hard shows no maximum, but their usual workout lies well under it.
_USUAL_SHARE = 0.82
# Load needs some maximum from the first workout. A sudden change would look like a spike in load.
_ASSUMED_BPM, _PEAKS_TO_SETTLE = 190, 30


def highest_hr(workouts: pl.DataFrame) -> pl.DataFrame:
    """`highest_hr` on each date with a heart rate, from that day and the two years before.

    `peaks` counts the workouts so far that recorded their highest heart rate.
    """
    peak, average, stated = pl.col("peak"), pl.col("average_hr"), pl.col("max_hr")
    is_sound = (stated <= _HIGHEST_BPM) & (
        (stated - average).fill_null(0) <= _MOST_ABOVE_AVERAGE_BPM
    )
    earlier = peak.rolling_max_by("date", _WINDOW, closed="left")
    confirmed = pl.when(peak <= earlier + _CONFIRMED_WITHIN_BPM).then(peak)
    usual = average.rolling_median_by("date", "365d")
    seen = pl.max_horizontal(confirmed.rolling_max_by("date", _WINDOW), usual / _USUAL_SHARE)
    return (
        workouts.filter(pl.col("sport").is_in(["run", "ride"]))
        .select("date", average, stated, peak=pl.coalesce(pl.when(is_sound).then(stated), average))
        .drop_nulls("peak")
        .sort("date")
        .select(
            "date", highest_hr=seen.clip(upper_bound=_HIGHEST_BPM).round(), peaks=stated.cum_count()
        )
        .slice(_WORKOUTS_NEEDED - 1)
        .unique("date", keep="last", maintain_order=True)
    )


def max_hr_for_load(
    days: pl.DataFrame, workouts: pl.DataFrame, stated: float | None
) -> pl.DataFrame:
    """Adds `own_max_hr` to each day: the stated one, else one that settles on the person's own."""
    settled = (pl.col("peaks") / _PEAKS_TO_SETTLE).clip(0, 1)
    own = _ASSUMED_BPM + settled * (pl.col("highest_hr") - _ASSUMED_BPM)
    known = highest_hr(workouts).select("date", own_max_hr=own)
    value = pl.lit(stated) if stated else pl.col("own_max_hr").fill_null(_ASSUMED_BPM)
    return days.sort("date").join_asof(known.sort("date"), on="date").with_columns(own_max_hr=value)
