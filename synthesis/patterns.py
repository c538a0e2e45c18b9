"""Which habits go with better or worse mornings.

Each pair of habit and outcome is a regression with terms for the weekday and for slow drift.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from domains.regression import Floats, basis, critical_t, p_value, regress

MIN_DAYS = 5
FALSE_DISCOVERY_RATE = 0.05

_DRIFT_KNOT_DAYS = 90


@dataclass(frozen=True)
class Estimate:
    """The mean with the habit less that without, in the outcome's unit, and its 95% interval."""

    habit: str
    outcome: str
    effect: float
    low: float
    high: float
    effect_sd: float
    p_value: float
    days_with: int
    days_without: int


@dataclass(frozen=True)
class Untested:
    habit: str
    outcome: str
    days_with: int
    days_without: int

    @property
    def too_rare(self) -> bool:
        """If not, the habit cannot be told from the calendar, or the outcome never varies."""
        return min(self.days_with, self.days_without) < MIN_DAYS


@dataclass(frozen=True)
class Search:
    tested: list[Estimate]
    findings: list[Estimate]
    untested: list[Untested]


def search(
    habits: Mapping[str, Floats],
    outcomes: Mapping[str, Floats],
    rate: float = FALSE_DISCOVERY_RATE,
) -> Search:
    """Arrays hold the same consecutive days: a habit as 1 or 0, an outcome as the next morning's.

    NaN is unknown.
    """
    pairs = [pair for name, values in outcomes.items() for pair in _pairs(habits, name, values)]
    tested = sorted((p for p in pairs if isinstance(p, Estimate)), key=lambda p: p.p_value)
    # Benjamini and Hochberg's step-up rule.
    passing = [n for n, pair in enumerate(tested, 1) if pair.p_value <= rate * n / len(tested)]
    untested = [pair for pair in pairs if isinstance(pair, Untested)]
    return Search(tested, tested[: max(passing, default=0)], untested)


def above_median(values: Floats) -> Floats:
    """A metric as a habit. If most days are at its highest, those are the days with it."""
    if not (known := values[~np.isnan(values)]).size:
        return values
    middle = np.median(known)
    above = values > middle if known.max() > middle or known.min() == middle else values == middle
    return np.where(np.isnan(values), np.nan, above)


def _pairs(habits: Mapping[str, Floats], outcome: str, values: Floats) -> list[Estimate | Untested]:
    days = np.flatnonzero(~np.isnan(values))
    counts = {
        name: Untested(name, outcome, int((done[days] == 1).sum()), int((done[days] == 0).sum()))
        for name, done in habits.items()
    }
    pairs: dict[str, Estimate | Untested] = dict(counts)
    names = [name for name, count in counts.items() if not count.too_rare]
    if not names or np.ptp(values[days]) == 0:
        return list(pairs.values())
    done = np.column_stack([habits[name][days] for name in names])
    effects, errors, freedom = regress(days, values[days], done, _calendar(days))
    spread = float(values[days].std(ddof=1))
    for name, effect, error in zip(names, effects, errors, strict=True):
        if np.isfinite(error).all():
            # Ranks must agree with the readings, so that one wild night cannot make a finding.
            chance = p_value(float(np.abs(effect / error).min()), freedom)
            mean, reach = float(effect[0]), float(error[0]) * critical_t(freedom)
            count = counts[name]
            pairs[name] = Estimate(
                *(name, outcome, mean, mean - reach, mean + reach, mean / spread, chance),
                *(count.days_with, count.days_without),
            )
    return list(pairs.values())


def _calendar(days: NDArray[np.intp]) -> Floats:
    """An orthonormal basis for the weekdays and for a drift that bends once a season."""
    knots = np.linspace(days[0], days[-1], round((days[-1] - days[0]) / _DRIFT_KNOT_DAYS) + 2)
    drift = [np.interp(days, knots, peak) for peak in np.eye(len(knots))]
    return basis(np.column_stack([np.eye(7)[days % 7], *drift]))
