"""Windows of training load, within one source's series and through the day of each row."""

from collections.abc import Callable

import polars as pl

from domains.signals.heart import spread_30d, z_30d
from sources import rolling
from sources.merge.load import LOAD
from sources.merge.series import within_series

DAILY = pl.col("value")
_LONGEST_BREAK_DAYS = 14


def to_yesterday(
    clean: pl.DataFrame, series: pl.DataFrame, windows: Callable[[pl.LazyFrame], pl.LazyFrame]
) -> pl.DataFrame:
    """Each day gets the windows that ended the day before."""
    through = within_series(clean, series, [LOAD], lambda days: windows(_with_weeks(days)))
    return through.with_columns(pl.exclude("date").shift(1))


def _with_weeks(days: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `week`, 7 days' load, and `usual`: the median of the 8 weeks before the last 4."""
    weeks = pl.concat_list(pl.col("week").shift(7 * back) for back in range(4, 12))
    on_a_break = rolling.streak(DAILY.fill_null(0) == 0) > _LONGEST_BREAK_DAYS
    return (
        days.with_columns(
            week=(7 * rolling.mean(DAILY, 7, needs=5)).round(9),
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


def at_least(divisor: pl.Expr, floor: pl.Expr) -> pl.Expr:
    """An unknown divisor stays unknown; an unknown floor is no floor."""
    return pl.when(floor > divisor).then(floor).otherwise(divisor)


def weekly_load(days: pl.LazyFrame) -> pl.LazyFrame:
    week, baseline, usual = pl.col("week"), pl.col("baseline"), pl.col("usual")
    return days.with_columns(
        baseline=(7 * rolling.mean(DAILY, 21, needs=15)).shift(7).round(9), **spread_30d(DAILY)
    ).select(
        "date",
        trailing_7d_training_load=week,
        training_load_baseline=baseline,
        usual_weekly_load=usual,
        training_load_ratio_vs_baseline=rolling.ratio(week, at_least(baseline, usual)),
        load_z_30d=z_30d(DAILY),
        load_is_estimated=pl.col("key").str.ends_with(":trimp"),
    )
