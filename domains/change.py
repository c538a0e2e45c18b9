"""Whether a measure differs between two periods by more than the person's own noise."""

import math

import numpy as np

from domains.regression import Floats, basis, p_value, regress

MIN_READINGS = 8
# For each of three shapes. They overlap, so together they cry wolf less than three times as often.
_CHANCE = 0.025
_WEEKDAYS_FROM_READINGS = 24
_MOST_POINTS = 120


def changed(earlier: Floats, before: Floats, now: Floats) -> bool | None:
    """The arrays are consecutive days, and NaN is unknown. None if there are too few readings.

    `earlier` only teaches how noisy the measure is. Fitness comes by degrees and a cold at once,
    so the change may be a step between the periods, a slope through both, or one through `now`.
    """
    if (count := len(before) + len(now)) > _MOST_POINTS:
        size = 7 * math.ceil(count / 7 / _MOST_POINTS)
        return _tested(earlier[:0], _means(before[::-1], size)[::-1], _means(now, size), size)
    return _tested(earlier, before, now, 1)


def _tested(earlier: Floats, before: Floats, now: Floats, days_apart: int) -> bool | None:
    """`days_apart` matters: a run of good days fades far more between weeks than between days."""
    values = np.concatenate([earlier, before, now])
    days = np.flatnonzero(~np.isnan(values))
    if len(days) < MIN_READINGS or np.isnan(before).all() or np.isnan(now).all():
        return None
    if not (rise := np.nanmean(now) - np.nanmean(before)) or not np.ptp(values[days]):
        return False
    since = (days - len(earlier) - len(before) + 1).astype(float)
    shapes = np.column_stack([2.0 * (since > 0), since, since.clip(0)])
    shapes[days < len(earlier)] = np.nan
    by_weekday = days_apart == 1 and len(days) >= _WEEKDAYS_FROM_READINGS
    calendar = basis(np.eye(7)[days % 7] if by_weekday else np.ones((len(days), 1)))
    effects, errors, freedom = regress(days * days_apart, values[days], shapes, calendar)
    # Ranks must agree with the readings, so that one wild day cannot make a change.
    t = np.nan_to_num(np.sign(rise) * effects / errors).min(axis=1).max()
    return bool(t > 0 and p_value(float(t), freedom) <= _CHANCE)


def _means(values: Floats, size: int) -> Floats:
    """Of each `size` days. Days left over join none, since part of a week is unlike a whole one."""
    whole = np.ma.masked_invalid(values[: len(values) // size * size].reshape(-1, size))
    return np.asarray(whole.mean(axis=1).filled(np.nan))
