"""Load from heart rate: Banister's TRIMP, between the person's own resting and maximum rates."""

import polars as pl

from sources.merge.heart import highest_hr
from sources.settings import Profile

_ASSUMED_RESTING_HR = 60
# Banister 1991: minutes * x * factor * e^(exponent * x), x being the share of heart-rate reserve.
_CONSTANTS = {"male": (0.64, 1.92), "female": (0.86, 1.67)}
# Someone who seems to have less than the lowest has only trained gently.
_LOWEST_MAX_HR = 160
_FIRST_WORKOUTS, _WORKOUTS_TO_LEARN = 5, 30


def _own_max_hr(profile: Profile) -> pl.Expr:
    if profile.own_max_hr:
        return pl.lit(profile.max_hr)
    # It leaves the default by small steps, since a jump in scale would read as a jump in load.
    seen = pl.col("max_hr").cum_count().cast(pl.Int64)
    learnt = ((seen - _FIRST_WORKOUTS) / _WORKOUTS_TO_LEARN).clip(0, 1)
    apart = highest_hr().clip(_LOWEST_MAX_HR) - profile.max_hr
    return profile.max_hr + (learnt * apart).fill_null(0)


def trimp(profile: Profile) -> pl.Expr:
    """For workouts in date order, each with that date's resting `baseline`."""
    factor, exponent = _CONSTANTS[profile.sex or "male"]
    resting = pl.col("baseline").fill_null(_ASSUMED_RESTING_HR)
    reserve = _own_max_hr(profile) - resting
    share = pl.when(reserve > 0).then((pl.col("average_hr") - resting) / reserve).clip(0, 1)
    return pl.col("duration_s") / 60 * share * factor * (share * exponent).exp()
