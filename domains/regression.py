"""Regression on days that are not independent.

The errors are a run of good or bad days (first-order autoregressive) plus the noise of each
reading. How strong and how long those runs are is unknown, so the estimate is averaged over a
grid of both, weighted by restricted likelihood. Nothing is random: the same days give the same
answer.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MIN_FREEDOM = 5
# Each pair is a run's day-to-day correlation, and the share of the variance that runs have.
_CARRY, _SHARE = np.array(
    [(0.0, 0.0), (0.15, 1.0), (0.3, 1.0), (0.45, 1.0)]
    + [(c, s) for c in (0.6, 0.72, 0.82, 0.9, 0.97) for s in (0.2, 0.4, 0.6, 0.8, 0.92, 1.0)]
).T
_NORMAL = NormalDist()


def regress(
    days: NDArray[np.intp], values: Floats, done: Floats, calendar: Floats
) -> tuple[Floats, Floats, int]:
    """The effect and standard error of each column of `done`, on the readings and on their
    normal scores, and the degrees of freedom. `calendar` is a `basis` for what is taken out.

    The error is NaN where the calendar leaves nothing of the column to test.
    """
    count = done.shape[1]
    freedom = len(days) - calendar.shape[1] - 2
    if freedom < _MIN_FREEDOM:
        return np.full((count, 2), np.nan), np.full((count, 2), np.nan), freedom
    responses = np.column_stack([values - values.mean(), _normal_scores(values)])
    unlogged = np.isnan(done)
    gappy = np.flatnonzero(unlogged.any(axis=0))
    columns = np.column_stack([responses, np.nan_to_num(done), unlogged[:, gappy]])
    left, log_volume = _residuals(days, calendar, columns)
    y, x, u = left[..., :2], left[..., 2 : 2 + count], left[..., 2 + count :]
    xx, xy = _dot(x, x), x.swapaxes(1, 2) @ y
    yy = np.repeat(_dot(y, y)[:, None], count, axis=1)
    # Unlogged days get a mean of their own, so they count as neither with nor without.
    uu, ux, uy = _dot(u, u) + 1e-9, _dot(u, x[..., gappy]), u.swapaxes(1, 2) @ y
    xx[:, gappy] -= ux**2 / uu
    xy[:, gappy] -= (ux / uu)[..., None] * uy
    yy[:, gappy] -= uy**2 / uu[..., None]
    # The first model has no runs, so its sum of squares counts the days that tell anything.
    testable = xx[0] >= 1
    information = np.where(testable, xx, 1)[..., None]
    effect = xy / information
    misfit = np.maximum(yy - effect * xy, 1e-12)
    evidence = -(freedom * np.log(misfit) + np.log(information) + log_volume[:, None, None]) / 2
    weight = np.exp(evidence - evidence.max(axis=0))
    mean = np.average(effect, axis=0, weights=weight)
    variance = misfit / freedom / information + (effect - mean) ** 2
    error = np.sqrt(np.average(variance, axis=0, weights=weight))
    return mean, np.where(testable[:, None], error, np.nan), freedom


def basis(terms: Floats) -> Floats:
    """Orthonormal columns that span `terms`."""
    columns, sizes, _ = np.linalg.svd(terms, full_matrices=False)
    return np.asarray(columns[:, sizes > 1e-8])


def _residuals(days: NDArray[np.intp], calendar: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """Under each model of the runs: `columns` less runs and calendar, and the log determinants."""
    white, log_volume = _whiten(days, np.column_stack([calendar, columns]))
    terms, rest = white[..., : calendar.shape[1]], white[..., calendar.shape[1] :]
    gram = terms.swapaxes(1, 2) @ terms
    fitted = terms @ np.linalg.solve(gram, terms.swapaxes(1, 2) @ rest)
    return rest - fitted, log_volume + np.linalg.slogdet(gram)[1]


def _whiten(days: NDArray[np.intp], columns: Floats) -> tuple[Floats, Floats]:
    """What each day adds to the days before it: a Kalman filter, which steps over gaps exactly."""
    white = np.empty((len(_CARRY), *columns.shape))
    spreads = np.empty((len(days), len(_CARRY)))
    run, doubt = np.zeros((len(_CARRY), columns.shape[1])), _SHARE
    for row, carry in enumerate(_CARRY ** np.diff(days, prepend=days[0])[:, None]):
        run *= carry[:, None]
        doubt = _SHARE + carry**2 * (doubt - _SHARE)
        spreads[row] = spread = doubt + 1 - _SHARE
        white[:, row] = surprise = columns[row] - run
        gain = doubt / spread
        run += gain[:, None] * surprise
        doubt = doubt * (1 - gain)
    return white / np.sqrt(spreads.T)[..., None], np.log(spreads).sum(axis=0)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("mdc,mdc->mc", left, right))


def _normal_scores(values: Floats) -> Floats:
    _, group, ties = np.unique(values, return_inverse=True, return_counts=True)
    shares = (ties.cumsum() - ties / 2) / len(values)
    return np.array([_NORMAL.inv_cdf(share) for share in shares])[group]


def p_value(t: float, freedom: int) -> float:
    """Two-sided, by Wallace's normal approximation to Student's t."""
    z = _wallace(freedom) * math.sqrt(freedom * math.log1p(t * t / freedom))
    return math.erfc(z / math.sqrt(2))


def critical_t(freedom: int) -> float:
    z = _NORMAL.inv_cdf(0.975) / _wallace(freedom)
    return math.sqrt(freedom * math.expm1(z * z / freedom))


def _wallace(freedom: int) -> float:
    return (8 * freedom + 1) / (8 * freedom + 3)


def difference(one: Floats, other: Floats) -> tuple[float, float, float]:
    """The mean of `one` less that of `other`, and the ends of its 95% interval, by Welch."""
    errors = np.array([each.var(ddof=1) / len(each) for each in (one, other)])
    spread = (errors**2 / [len(one) - 1, len(other) - 1]).sum()
    freedom = int(errors.sum() ** 2 / spread) if spread else 1
    gap, reach = one.mean() - other.mean(), critical_t(max(freedom, 1)) * math.sqrt(errors.sum())
    return float(gap), float(gap - reach), float(gap + reach)
