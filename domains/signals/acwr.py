"""The acute:chronic workload ratio in its three forms, each through the day before."""

from functools import partial

import polars as pl

from domains.settings import DomainSettings
from domains.signals.load import DAILY, at_least, to_yesterday
from sources import rolling
from sources.merge.columns import source_of
from sources.merge.load import LOAD
from sources.merge.series import unpacked

_ACUTE_DAYS, _CHRONIC_DAYS = 7, 28
_FORMS = {
    "coupled": ("acute", "chronic"),
    "uncoupled": ("acute", "earlier"),
    "ewma": ("acute_ewma", "chronic_ewma"),
}


def acwr(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    """`acwr_ratio` is what the rules read."""
    series = unpacked(clean)
    ratios = to_yesterday(clean, series, partial(_ratios, settings.acwr_method))
    return ratios.with_columns(pl.col("acwr_ratio").fill_null(_vendors_ratio(clean, series)))


def _ratios(method: str, days: pl.LazyFrame) -> pl.LazyFrame:
    def form(acute: str, chronic: pl.Expr) -> pl.Expr:
        return pl.when("enough").then(rolling.ratio(pl.col(acute), chronic, 3))

    acute, chronic = _FORMS[method]
    return days.with_columns(
        acute=rolling.mean(DAILY, _ACUTE_DAYS),
        chronic=rolling.mean(DAILY, _CHRONIC_DAYS),
        earlier=rolling.mean(DAILY, _CHRONIC_DAYS - _ACUTE_DAYS).shift(_ACUTE_DAYS),
        acute_ewma=_ewma(_ACUTE_DAYS),
        chronic_ewma=_ewma(_CHRONIC_DAYS),
        enough=(DAILY.cum_count().shift(_CHRONIC_DAYS - 1) > 0)
        & (rolling.known(DAILY, _ACUTE_DAYS) >= 5)
        & (rolling.known(DAILY, _CHRONIC_DAYS) >= 21)
        & (rolling.count(DAILY > 0, _CHRONIC_DAYS) >= 4),
    ).select(
        "date",
        *(form(top, pl.col(low)).alias(f"acwr_{name}") for name, (top, low) in _FORMS.items()),
        acwr_ratio=form(acute, at_least(pl.col(chronic), pl.col("usual") / 7)),
    )


def _ewma(span_days: int) -> pl.Expr:
    """Williams 2017: it starts at the first load, which is Polars' `adjust=False`."""
    return DAILY.ewm_mean(span=span_days, adjust=False, ignore_nulls=True).forward_fill()


def _vendors_ratio(clean: pl.DataFrame, series: pl.DataFrame) -> pl.Series:
    """A source's own acute over chronic load, if it gave no daily load in those 28 days."""
    daily = series.filter(field=LOAD).select(
        "date", source=pl.col("key").str.split(":").list.first(), daily=True
    )
    own = rolling.ratio(pl.col("acute_load"), pl.col("chronic_load"), 3)
    stated = clean.select(
        "date", own=own, source=source_of("acute_load"), other=source_of("chronic_load")
    ).join_asof(
        daily, on="date", by="source", tolerance=f"{_CHRONIC_DAYS - 1}d", check_sortedness=False
    )
    usable = pl.col("daily").is_null() & (pl.col("source") == pl.col("other"))
    return stated.select(pl.when(usable).then("own").shift(1)).to_series()
