"""Each measure's figure in two periods, and whether it changed by more than its own noise."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from typing import Literal

import numpy as np
import polars as pl

from domains.change import MIN_READINGS, changed
from domains.regression import Floats
from health_assets.reports.period.measures import (
    MEASURED_SHARE,
    MIN_DAYS,
    Measure,
    last_regular_day,
    measures,
)
from health_assets.reports.verdicts import verdicts
from health_assets.reports.weight import Weight, weight_on
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from sources.errors import InputError
from sources.fields import EARLIEST_DAY

Change = Literal["up", "down", "no clear change"]
By = Literal["week", "month"]

DEFAULT_DAYS = 28
# The days before both periods, which teach how noisy a measure is.
_EARLIER_DAYS = 84
# A period with under a fifth of the other's days on record is no match for it.
_MOST_LOPSIDED = 5
# What was done is counted exactly, so any difference of this share is told.
_PLAIN_SHARE = 0.1
_FIRST_HELD = "SELECT min(date) AS first FROM clean WHERE field_sources <> '{}'"


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def second_half(self) -> "Period":
        return Period(self.last - timedelta(max(self.days // 2, 1) - 1), self.last)

    def before(self) -> "Period":
        return Period(self.first - timedelta(self.days), self.first - timedelta(1))


@dataclass(frozen=True)
class Figure:
    """With too few days a figure is None. If `change` is, `needs` says what it takes.

    `at_least` says of `value`, `before` and each of `parts` whether it lacks a session's figure.
    """

    measure: Measure
    value: float | None
    days: int
    before: float | None
    days_before: int
    total: float | None
    change: Change | None
    needs: str | None
    parts: list[float | None]
    at_least: list[bool]

    def data(self) -> dict[str, object]:
        unit = f"{self.measure.unit} a week".strip() if self.is_weekly else self.measure.unit
        parts = list(map(self._rounded, self.parts))
        more = {"total": self._rounded(self.total), "needs": self.needs, "parts": parts}
        floors = zip(("at_least", "before_at_least"), self.at_least, strict=False)
        return {
            **({"unit": unit} if self.is_weekly else {}),
            "value": self._rounded(self.value),
            "days": self.days,
            "before": self._rounded(self.before),
            "days_before": self.days_before,
            "change": self.change,
            **{name: value for name, value in more.items() if value not in (None, [])},
            **{name: True for name, is_floor in floors if is_floor},
        }

    def _rounded(self, value: float | None) -> float | None:
        return None if value is None else round(value, self.measure.decimals + 1)

    @property
    def is_weekly(self) -> bool:
        return self.measure.figure == "weekly"


@dataclass(frozen=True)
class Report:
    """`parts` are the weeks or months that were asked for, cut to the period.

    `held` runs from the first day with any evidence to where the readings end. `untimed` is
    whether a session of the period has no time, even one in a sport that has no figure.
    `measures` are all of them, each with days that end on the period's last.
    """

    period: Period
    figures: list[Figure]
    verdicts: Counter[str]
    verdicts_before: Counter[str]
    weight: Weight | None
    parts: list[Period]
    held: Period | None
    measures: list[Measure]
    untimed: bool = False
    summary: str = ""
    fitter: str = ""

    def data(self) -> dict[str, object]:
        def span(period: Period) -> dict[str, date]:
            return {"from": period.first, "to": period.last}

        return {
            **span(self.period),
            "before": span(self.period.before()),
            "summary": self.summary,
            "fitter": self.fitter,
            "measures": {figure.measure.name: figure.data() for figure in self.figures},
            "verdicts": dict(self.verdicts),
            "verdicts_before": dict(self.verdicts_before),
            "weight": asdict(self.weight) if self.weight else None,
            "parts_from": [part.first for part in self.parts],
            "parts_days": [part.days for part in self.parts],
        }


def period_of(first: date | None, last: date | None, today: date) -> Period:
    """An end that is not given is today, or 28 days before the other."""
    end = max(min(last or today, today), EARLIEST_DAY)
    if first and first > (last := min(last or today, today)):
        why = "Swap --from and --to" if first <= today else "Give a --from of today or earlier"
        raise InputError(f"Not enough yet: there are no days from {first} to {last}. {why}.")
    return Period(max(first or end - timedelta(DEFAULT_DAYS - 1), EARLIEST_DAY), end)


def figures_of(store: Store, settings: Settings, period: Period, by: By | None = None) -> Report:
    """The store's tables must be fresh."""
    before, parts = period.before(), _parts(period, by)
    start = before.first - timedelta(_EARLIER_DAYS)
    measured = measures(store, settings, start, period.first, period.last)
    found = [_figure(measure, period, parts) for measure in measured]
    figures = [figure for figure in _with_fitness_judged(found, period) if figure.days]
    first, ends = store.rows(_FIRST_HELD)[0]["first"], last_regular_day(store, date.max)
    held = Period(first, ends) if first and ends else None
    if all(figure.value is None for figure in figures):
        return Report(period, [], Counter(), Counter(), None, [], held, measured)
    weighed = any(figure.measure.name in ("weight_kg", "calories_kcal") for figure in figures)
    return Report(
        period,
        figures,
        _verdicts(store, period),
        _verdicts(store, before),
        weight_on(store, settings, period.last) if weighed else None,
        parts,
        held,
        measured,
        untimed=any(each.at_least[0] for each in found if each.measure.unit == "h"),
    )


def _verdicts(store: Store, period: Period) -> Counter[str]:
    called = verdicts(store, period.first, period.last).values()
    return Counter(verdict for verdict in called if verdict and verdict != "no_call")


def _parts(period: Period, by: By | None) -> list[Period]:
    if by is None:
        return []
    days = pl.date_range(period.first, period.last, eager=True).to_frame("date")
    begins = pl.col("date").dt.truncate("1w" if by == "week" else "1mo").alias("part")
    spans = days.group_by(begins, maintain_order=True).agg(pl.min("date"), last=pl.max("date"))
    return [Period(first, last) for _, first, last in spans.rows()]


def _figure(measure: Measure, period: Period, parts: list[Period]) -> Figure:
    values = measure.values.to_numpy()
    _, before, now = _split(values, period)
    lacks = np.zeros(len(values)) if measure.lacking is None else measure.lacking.to_numpy()
    _, lacks_before, lacks_now = _split(lacks, period)
    if measure.unit == "km":
        # A distance that mostly was not measured says little, even as "at least".
        before, now = (
            each if _mostly_known(each, gaps) else each * np.nan
            for each, gaps in ((before, lacks_before), (now, lacks_now))
        )
    days, days_before = (int(np.isfinite(each).sum()) for each in (now, before))
    least = measure.min_days if period.days >= MIN_DAYS else MIN_DAYS
    value, earlier = (_value(measure, each, least) for each in (now, before))
    weekly = measure.figure == "weekly"
    if weekly and not any(round(each or 0, measure.decimals) for each in (value, earlier)):
        # A sport that was all but left alone in both periods gets no row.
        days = days if value is None and np.nansum(now) else 0
    change: Change | None = None
    least = max(least, max(days, days_before) // _MOST_LOPSIDED)
    if value is None or earlier is None or min(days, days_before) < least:
        needs: str | None = f"{least} days in each period"
    elif not (_mostly_known(now, lacks_now) and _mostly_known(before, lacks_before)):
        needs = "the time of more sessions"
    else:
        change, needs = _change(
            measure, period, value, earlier, plain=weekly or measure.unit == "s"
        )
    starts = ((part.first - period.first).days for part in parts)
    spans = [slice(at, at + part.days) for at, part in zip(starts, parts, strict=True)]
    return Figure(
        *(measure, value, days, earlier, days_before),
        _total(now) if weekly and value is not None else None,
        *(change, needs),
        [_part(measure, now[span], lacks_now[span]) for span in spans],
        [any(each) for each in (lacks_now, lacks_before, *(lacks_now[s] for s in spans))],
    )


def _mostly_known(values: Floats, lacks: Floats) -> bool:
    """Else a change may be one in what was measured, and not in what was done."""
    trained = np.logical_or(values > 0, lacks)
    return bool(lacks.sum() <= (1 - MEASURED_SHARE) * trained.sum())


def _part(measure: Measure, values: Floats, lacks: Floats) -> float | None:
    if measure.figure != "weekly":
        return _value(measure, values, 1)
    total = _total(values)
    return total if total or not lacks.any() else None


def _split(values: Floats, period: Period) -> list[Floats]:
    return np.split(values, [_EARLIER_DAYS, _EARLIER_DAYS + period.days])


def _value(measure: Measure, values: Floats, min_days: int) -> float | None:
    known = values[np.isfinite(values)]
    if len(known) < min_days:
        return None
    mean = known.mean()
    figures = {"mean": mean, "weekly": 7 * mean, "best": known.max(), "last": known[-1]}
    return float(figures[measure.figure])


def _total(values: Floats) -> float | None:
    return float(np.nansum(values)) if np.isfinite(values).any() else None


def _change(
    measure: Measure, period: Period, value: float, was: float, plain: bool = False
) -> tuple[Change | None, str | None]:
    """A `plain` change, as in a total or a prediction, needs no test against noise."""
    rise = value - was
    values = measure.values
    if measure.lacking is not None:
        values = values.set(measure.lacking, None)
    if measure.sources is not None:
        usual = measure.sources.tail(period.days).drop_nulls().mode().sort().first()
        values = values.set(measure.sources.ne_missing(usual), None)
    earlier, before, now = _split(values.to_numpy(), period)
    if np.isfinite(before).sum() < measure.min_days:
        return None, "the same device in both periods"
    if plain:
        if abs(rise) < max(measure.least, _PLAIN_SHARE * was * (measure.figure == "weekly")):
            return "no clear change", None
        return "up" if rise > 0 else "down", None
    # Months of steady loss or gain would pass for noise.
    if measure.drifts and np.isfinite([*before, *now]).sum() >= MIN_READINGS:
        earlier = earlier[:0]
    if (differs := changed(earlier, before, now)) is None:
        return None, f"{MIN_READINGS} days in all"
    same_way = rise * (np.nanmean(now) - np.nanmean(before)) > 0
    if not (differs and same_way and abs(rise) >= measure.least):
        return "no clear change", None
    return "up" if rise > 0 else "down", None


def _with_fitness_judged(figures: list[Figure], period: Period) -> list[Figure]:
    """Fitness is a running mean of load, so it has changed only if the load clearly has too."""
    by_name = {figure.measure.name: figure for figure in figures}
    fitness, load = by_name["fitness"], by_name["training_load"]
    if fitness.value is not None and fitness.before is not None:
        change, needs = None, load.needs
        if load.change and load.value is not None and load.before is not None:
            change, needs = _change(load.measure, period, load.value, load.before)
            rise = (fitness.value - fitness.before) * (1 if change == "up" else -1)
            change = change if rise >= fitness.measure.least else "no clear change"
        by_name["fitness"] = replace(fitness, change=change, needs=needs)
    if load.value is None:
        del by_name["fitness"]
    return list(by_name.values())
