"""The weekly score. Silence in the daily log means "as usual" here, and nowhere else."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import polars as pl

from sources.sessions import monday_of
from synthesis.rubric import Proportional, Rubric, Steps

SIGNALS_READ = (
    *("deep_work_hours", "energy_level", "mental_load", "spend", "caffeine_cutoff"),
    *("sleep_hours", "own_poor_nights", "own_sleep_debt_hours"),
    *("energy_self_report", "manual_stress_score", "status_unwell", "easy_days_back"),
)
# Saying how one is must not cost points that silence would keep.
_NOT_PENALISED = (
    *("status_unwell", "back_from_unwell", "status_injured"),
    *("injured_session", "injured_running", "injured_lifting"),
    *("check_in_sore", "check_in_low_energy"),
    "after_big_day",  # One training day in ten is a big one, however well the week went.
)
# One fever trips all of these, so together they cost what one breaker does. Gravest first.
_OF_VITALS = (
    *("body_under_strain", "vitals_far_out", "vitals_out_of_range"),
    *("hrv_recovery_alert", "hrv_under_usual", "resting_hr_over_usual"),
)
_WEEKDAYS = 5
_UNWELL = pl.col("status_unwell").fill_null(False)
_IS_WEEKDAY = pl.col("date").dt.weekday() <= _WEEKDAYS


@dataclass(frozen=True)
class Criterion:
    name: str
    reading: float
    points: float
    max_points: float
    assumed_share: float = 0.0


@dataclass(frozen=True)
class Adjustment:
    points: float
    reason: str


@dataclass(frozen=True)
class Dimension:
    name: str
    weight: float
    base: float
    assumed_share: float
    adjustment: float
    adjustment_reason: str | None
    criteria: tuple[Criterion, ...]


@dataclass(frozen=True)
class Week:
    """With nothing recorded, `score` and `base` are None: assumptions alone earn no score.

    `measured_score` leaves out all that `score` assumes. `measured` holds its criteria, in points
    of the score, each weighted by the share of the week that was recorded.
    """

    week_start: date
    week_end: date
    days_counted: int
    score: float | None = None
    base: float | None = None
    penalties: float = 0.0
    adjustments: float = 0.0
    assumed_share: float | None = None
    breakers: tuple[str, ...] = ()
    dimensions: tuple[Dimension, ...] = ()
    measured_score: float | None = None
    measured: tuple[Criterion, ...] = ()
    nights: int = 0
    mean_sleep_hours: float | None = None
    days_unwell: int = 0


def adjustment_limit(rubric: Rubric, dimension: str) -> float:
    return round(float(getattr(rubric.weights, dimension)) * rubric.max_adjustment_share, 6)


def score_week(
    signals: pl.DataFrame,
    breakers: pl.DataFrame,
    adjustments: Mapping[str, Adjustment],
    rubric: Rubric,
    through: date,
) -> Week:
    """The week of `through`, from its Monday to that day. Days unwell are left out."""
    monday = monday_of(through)
    span = (monday, monday + timedelta(6), through.weekday() + 1)
    calendar = pl.DataFrame({"date": pl.date_range(monday, through, eager=True)})
    days = calendar.join(signals, on="date", how="left", maintain_order="left")
    names = _penalised(breakers, days)
    nights, mean_hours, unwell = days.select(
        pl.count("sleep_hours"), mean=pl.mean("sleep_hours").round(2), unwell=_UNWELL.sum()
    ).row(0)
    week = Week(*span, nights=nights, mean_sleep_hours=mean_hours, days_unwell=unwell)
    # Sleep debt is a running sum, so after a day unwell it holds that day's night.
    debt = pl.when(~_UNWELL.cum_max()).then("own_sleep_debt_hours")
    before_illness = debt.forward_fill() if unwell else debt
    days = _with_check_ins(days.with_columns(before_illness).filter(~_UNWELL), rubric)
    totals = days.select(**_totals(rubric)).row(0, named=True)
    if not totals["recorded"]:
        return week
    dimensions = tuple(
        _dimension(name, criteria, adjustments.get(name), rubric)
        for name, criteria in _criteria(totals, rubric).items()
    )
    base = round(sum(part.base for part in dimensions), 1)
    penalties = round(rubric.breaker_penalty * len(names), 1)
    adjusted = round(sum(part.adjustment for part in dimensions), 1)
    assumed = round(sum(part.assumed_share * part.weight for part in dimensions) / 100, 2)
    known = _criteria(totals | days.select(**_logged(rubric)).row(0, named=True), rubric)
    measured = tuple(item for part in dimensions for item in _measured(part, known[part.name]))
    most = sum(item.max_points for item in measured)

    def total(points: float) -> float:
        return round(min(100.0, max(0.0, points - penalties + adjusted)), 1)

    own = total(100 * sum(item.points for item in measured) / most) if most else None
    return replace(
        week,
        score=total(base),
        base=base,
        penalties=penalties,
        adjustments=adjusted,
        assumed_share=assumed,
        breakers=names,
        dimensions=dimensions,
        measured_score=own if assumed else total(base),
        measured=measured,
    )


def _penalised(breakers: pl.DataFrame, days: pl.DataFrame) -> tuple[str, ...]:
    """No alarm costs points during an illness, or on the easy days after it."""
    well = days.filter(~_UNWELL, pl.col("easy_days_back").fill_null(0) == 0)
    counted = breakers.join(well, on="date", how="semi", maintain_order="left").filter(
        pl.col("state") != "lifted", ~pl.col("breaker").is_in(_NOT_PENALISED)
    )
    tripped = counted["breaker"].unique(maintain_order=True).to_list()
    repeats = [name for name in _OF_VITALS if name in tripped][1:]
    return tuple(name for name in tripped if name not in repeats)


def _with_check_ins(days: pl.DataFrame, rubric: Rubric) -> pl.DataFrame:
    """Where the daily log is silent, the check-in speaks. Stress, out of 5, is the mental load."""
    energy = pl.col("energy_self_report").replace_strict(
        dict(rubric.check_in_energy), default=None, return_dtype=pl.Float64
    )
    return days.with_columns(
        pl.col("energy_level").fill_null(energy),
        pl.col("mental_load").fill_null(2 * pl.col("manual_stress_score")),
    )


def _logged(rubric: Rubric) -> dict[str, pl.Expr]:
    """The totals that silence would dilute, over the days that were logged."""
    work = pl.col("deep_work_hours")
    return {
        "weekdays": (work.is_not_null() & _IS_WEEKDAY).sum().clip(1),
        "deep_work_hours": work.sum(),
        **{name: pl.col(name).mean().fill_null(0) for name in ("energy_level", "mental_load")},
        "caffeine_cutoff": (pl.col("caffeine_cutoff") <= rubric.caffeine.by).mean().fill_null(0),
    }


def _measured(part: Dimension, criteria: Sequence[Criterion]) -> Iterator[Criterion]:
    scale = part.weight / sum(item.max_points for item in criteria)
    for item in criteria:
        if share := scale * (1 - item.assumed_share):
            points, most = (round(share * each, 4) for each in (item.points, item.max_points))
            yield replace(item, points=points, max_points=most)


def _totals(rubric: Rubric) -> dict[str, pl.Expr]:
    usual, weekday = rubric.assumed, _IS_WEEKDAY
    work, sleep = pl.col("deep_work_hours"), pl.col("sleep_hours")
    logged = ("energy_level", "mental_load", "spend", "caffeine_cutoff")
    return {
        "recorded": pl.any_horizontal(pl.col(*logged).is_not_null(), work.is_not_null()).any()
        | sleep.is_not_null().any(),
        "weekdays": weekday.sum(),
        "deep_work_hours": work.fill_null(weekday * usual.weekday_deep_work_hours).sum(),
        "deep_work_hours_assumed": work.filter(weekday | work.is_not_null())
        .is_null()
        .mean()
        .fill_null(1),
        "energy_level": pl.col("energy_level").fill_null(usual.energy_level).mean(),
        "mental_load": pl.col("mental_load").fill_null(usual.mental_load).mean(),
        "spend": pl.col("spend").sum(),
        "caffeine_cutoff": (pl.col("caffeine_cutoff") <= rubric.caffeine.by).fill_null(True).mean(),
        **{f"{name}_assumed": pl.col(name).is_null().mean() for name in logged},
        "poor_nights": pl.when(sleep.count() > 0).then((pl.col("own_poor_nights") > 0).sum()),
        "sleep_debt_hours": pl.col("own_sleep_debt_hours").last(),
        "sleep_sd_hours": sleep.std(),
    }


def _criteria(totals: Mapping[str, float], rubric: Rubric) -> dict[str, list[Criterion]]:
    def earned(name: str, share: float, most: float) -> list[Criterion]:
        points = most * min(1.0, max(0.0, share))
        assumed = totals.get(f"{name}_assumed", 0.0)
        return [Criterion(name, round(totals[name], 2), round(points, 4), most, round(assumed, 4))]

    def rising(name: str, scale: Proportional, due: float = 1) -> list[Criterion]:
        return earned(name, totals[name] / (scale.full_at * due) if due else 1, scale.points)

    def stepped(name: str, steps: Steps) -> list[Criterion]:
        if totals[name] is None:
            return []
        points, most = (
            steps.points[bisect_left(steps.up_to, round(totals[name], 9))],
            max(steps.points),
        )
        return earned(name, points / most, most)

    spend, habits = rubric.spend, []
    if spend.budget:
        share = (spend.zero_at_ratio - totals["spend"] / spend.budget) / (spend.zero_at_ratio - 1)
        habits = earned("spend", share, spend.points)
    return {
        "output": rising("deep_work_hours", rubric.deep_work_hours, totals["weekdays"] / _WEEKDAYS),
        "health": rising("energy_level", rubric.energy_level)
        + stepped("poor_nights", rubric.poor_nights)
        + stepped("sleep_debt_hours", rubric.sleep_debt_hours),
        "mental": stepped("mental_load", rubric.mental_load),
        "habits": habits
        + earned("caffeine_cutoff", totals["caffeine_cutoff"], rubric.caffeine.points)
        + stepped("sleep_sd_hours", rubric.sleep_sd_hours),
    }


def _dimension(
    name: str, criteria: Sequence[Criterion], adjustment: Adjustment | None, rubric: Rubric
) -> Dimension:
    weight, most = getattr(rubric.weights, name), sum(item.max_points for item in criteria)
    # The limit may have been lowered since the adjustment was made.
    limit = adjustment_limit(rubric, name)
    return Dimension(
        name,
        weight,
        base=round(weight * sum(item.points for item in criteria) / most, 1),
        assumed_share=round(sum(i.assumed_share * i.max_points for i in criteria) / most, 2),
        adjustment=min(limit, max(-limit, adjustment.points)) if adjustment else 0.0,
        adjustment_reason=adjustment.reason if adjustment else None,
        criteria=tuple(criteria),
    )
