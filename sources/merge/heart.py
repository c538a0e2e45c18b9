"""The person's own maximum heart rate, from their runs and rides."""

import polars as pl

_WINDOW = "730d"
# A peak beyond these is a sensor's fault.
_HIGHEST_BPM, _MOST_ABOVE_AVERAGE_BPM = 220, 75
# A new peak counts only once another workout has come this close to it.
_CONFIRMED_WITHIN_BPM = 5
# Someone who never goes hard shows no maximum, but their usual workout lies well under it.
_USUAL_SHARE = 0.82


def highest_hr(workouts_needed: int = 6) -> pl.Expr:
    """For workouts in date order, from each one's day and the two years before."""
    counts = pl.when(pl.col("sport").is_in(["run", "ride"]))
    average, stated = counts.then("average_hr"), counts.then("max_hr")
    above = (stated - average).fill_null(0)
    is_sound = (stated <= _HIGHEST_BPM) & (above <= _MOST_ABOVE_AVERAGE_BPM)
    peak = pl.coalesce(pl.when(is_sound).then(stated), average)
    earlier = peak.rolling_max_by("date", _WINDOW, closed="left")
    confirmed = pl.when(peak <= earlier + _CONFIRMED_WITHIN_BPM).then(peak)
    usual = average.rolling_median_by("date", "365d")
    seen = pl.max_horizontal(confirmed.rolling_max_by("date", _WINDOW), usual / _USUAL_SHARE)
    return pl.when(peak.cum_count() >= workouts_needed).then(seen.clip(0, _HIGHEST_BPM).round())
