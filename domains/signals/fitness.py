"""Fitness, fatigue and form, by intervals.icu's formula. They describe training, no more."""

import math
from functools import partial

from domains.signals.model import Days, Expr, Signal

FITNESS_DAYS, FATIGUE_DAYS = 42, 7
# A few days without a load leave the means where they were. After this many they are unknown,
# and the rest of the gap counts as a break.
_UNKNOWN_FOR_DAYS = 7
FIRST_WEEK_DAYS, _FIRST_WEEKS_DAYS = 7, 28

_mean = partial(
    Signal, category="workouts", reads=("training_load", "acute_load", "chronic_load"), over="load"
)


def carried(d: Days, load: Expr, days: int, stated: Expr) -> Expr:
    """Each day keeps e^(-1/days) of the day before, and takes the rest from its own load.

    It starts from the mean load of the first four weeks, as far as they have gone, since a person
    trained before the record began. The first of each run of `stated` values is a new start.
    """
    keeps = math.exp(-1 / days)
    steps = load.cum_count().cast(float)
    # Polars starts its mean at the first load, so that start is taken out again.
    mean = load.ewm_mean(alpha=1 - keeps, adjust=False, ignore_nulls=True).forward_fill()
    from_zero = mean - load.drop_nulls().first() * keeps**steps
    starts = stated.is_not_null() & stated.shift().is_null()
    offset = d.only_if(starts, stated - from_zero).forward_fill()
    since = steps - d.only_if(starts, steps).forward_fill()
    so_far = load.cum_sum() / steps.clip(FIRST_WEEK_DAYS)
    first_weeks = d.only_if(steps <= _FIRST_WEEKS_DAYS, so_far).forward_fill()
    return from_zero + (offset * keeps**since).fill_null(first_weeks * keeps**steps)


def _of_load(days: int, stated: str, d: Days) -> Expr:
    lost = (d.streak(d.value.is_null()) > _UNKNOWN_FOR_DAYS) & (d.value.cum_count() > 0)
    load = d.value.fill_null(d.only_if(lost, d.pl.lit(0.0)))
    return d.only_if(~lost, carried(d, load, days, d[stated])).round(2)


_fitness = partial(_of_load, FITNESS_DAYS, "stated_fitness")
_fatigue = partial(_of_load, FATIGUE_DAYS, "stated_fatigue")

FITNESS = {
    "fitness": _mean("42-day exponential mean of load", "", _fitness, "your fitness is {}"),
    "fatigue": _mean("7-day exponential mean of load", "", _fatigue, "your fatigue is {}"),
    "form": _mean(
        "Fitness less fatigue",
        "",
        lambda d: (_fitness(d) - _fatigue(d)).round(2),
        "your form is {}",
    ),
}
