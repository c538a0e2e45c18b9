"""Baselines, streaks and rolling sums, as they stood on each morning."""

import polars as pl

from domains.settings import DomainSettings
from domains.signals.baselines import SET_ASIDE, against_usual
from domains.signals.days import Days
from domains.signals.declared import SIGNALS
from domains.signals.energy import energy
from domains.signals.expressions import expressions
from domains.signals.model import Series
from domains.signals.nutrition import fully_logged_kcal
from sources import rolling
from sources.merge.columns import HR_RECOVERIES, source_of
from sources.merge.load import LOAD
from sources.merge.series import unpacked, within_series

_VALUE = pl.col("value")
_LONGEST_BREAK_DAYS = 14
_RECOVERIES_NEEDED = 10
_HAS_OUR_FORMULA = "intervals_icu"


def windows(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    """`clean` holds every calendar day from the first evidence on."""
    days, series = Days(settings), unpacked(clean)
    overs = dict.fromkeys(s.over for s in SIGNALS.values() if isinstance(s.over, Series))
    parts = [_of_series(clean, series, over.fields, expressions(days, over)) for over in overs]
    parts.append(of_load(clean, series, expressions(days, "load")))
    own = pl.concat((part.drop("date") for part in parts), how="horizontal")
    weighed = energy(clean.select("date", "weight_kg", eaten_kcal=fully_logged_kcal(days)))
    return (
        # A metric of the daily log may have the name of one of these.
        clean.with_columns(*own, *weighed, *against_usual(clean, series, settings))
        .lazy()
        .join(_hr_recovery(clean).lazy(), on="date", how="left", maintain_order="left")
        .select("date", *own.columns, **expressions(days, "windows"))
        .with_columns(pl.col("hrv_baseline_readings", "resting_hr_spike_days").fill_null(0))
        .collect(engine="in-memory")
    )


def _of_series(
    clean: pl.DataFrame, series: pl.DataFrame, fields: tuple[str, ...], signals: dict[str, pl.Expr]
) -> pl.DataFrame:
    set_aside = clean.select(set_aside=SET_ASIDE)

    def computed(days: pl.LazyFrame) -> pl.LazyFrame:
        known = days.with_columns(*set_aside, baseline=rolling.baseline(_VALUE))
        return known.select("date", **signals)

    return within_series(clean, series, fields, computed)


def of_load(clean: pl.DataFrame, series: pl.DataFrame, signals: dict[str, pl.Expr]) -> pl.DataFrame:
    """Each day gets the windows that ended the day before."""

    def computed(days: pl.LazyFrame) -> pl.LazyFrame:
        days = days.join(_stated_means(clean), on="date", how="left", maintain_order="left")
        stated = pl.when(pl.col("key") == f"{_HAS_OUR_FORMULA}:own").then(pl.col("^stated_.*$"))
        return with_weeks(days.with_columns(stated)).select("date", **signals)

    through = within_series(clean, series, [LOAD], computed)
    return through.with_columns(pl.exclude("date").shift(1))


def _stated_means(clean: pl.DataFrame) -> pl.LazyFrame:
    """Other vendors' acute and chronic loads are of another formula, and on another scale."""
    stated = (
        pl.when(source_of(field) == _HAS_OUR_FORMULA).then(field).alias(name)
        for name, field in (("stated_fitness", "chronic_load"), ("stated_fatigue", "acute_load"))
    )
    return clean.lazy().select("date", *stated)


def with_weeks(days: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `week`, 7 days' load, and `usual`: the median of the 8 weeks before the last 4."""
    weeks = pl.concat_list(pl.col("week").shift(7 * back) for back in range(4, 12))
    on_a_break = rolling.streak(_VALUE.fill_null(0) == 0) > _LONGEST_BREAK_DAYS
    return (
        days.with_columns(
            week=(7 * rolling.mean(_VALUE, 7, needs=5)).round(9),
            # After a long break the old weeks are no longer what the body is used to.
            had_break=rolling.count(on_a_break, 28 - _LONGEST_BREAK_DAYS) > 0,
        )
        .with_columns(weeks=weeks.list.drop_nulls())
        .with_columns(
            usual=pl.when(~pl.col("had_break") & (pl.col("weeks").list.len() >= 4)).then(
                pl.col("weeks").list.median()
            )
        )
    )


def _hr_recovery(clean: pl.DataFrame) -> pl.DataFrame:
    """The last fall of the day before, and the share of all falls so far that lie under it."""
    falls = clean.select("date", fall=HR_RECOVERIES).drop_nulls().explode("fall")
    so_far = max(falls.height, _RECOVERIES_NEEDED)
    place = pl.col("fall").rolling_rank(so_far, min_samples=_RECOVERIES_NEEDED)
    return falls.select(
        pl.col("date") + pl.duration(days=1),
        hr_recovery_bpm="fall",
        hr_recovery_rank=((place - 0.5) / pl.col("fall").cum_count()).round(3),
    ).unique("date", keep="last")
