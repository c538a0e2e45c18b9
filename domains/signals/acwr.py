"""The acute:chronic workload ratio in its three forms, each through the day before."""

import polars as pl

from domains.settings import DomainSettings
from domains.signals.days import Days
from domains.signals.expressions import expressions
from domains.signals.load import CHRONIC_DAYS
from domains.signals.windows import of_load
from sources import rolling
from sources.merge.columns import source_of
from sources.merge.load import LOAD
from sources.merge.series import unpacked


def acwr(clean: pl.DataFrame, settings: DomainSettings) -> pl.DataFrame:
    """`acwr_ratio` is what the rules read."""
    ratios = of_load(clean, unpacked(clean), expressions(Days(settings), "acwr"))
    return ratios.with_columns(pl.col("acwr_ratio").fill_null(_vendors_ratio(clean)))


def _vendors_ratio(clean: pl.DataFrame) -> pl.Series:
    """A source's own acute over chronic load, if it gave no daily load in those 28 days."""
    daily = clean.select("date", source=source_of(LOAD), daily=True).drop_nulls()
    own = rolling.ratio(pl.col("acute_load"), pl.col("chronic_load"), 3)
    stated = clean.select(
        "date", own=own, source=source_of("acute_load"), other=source_of("chronic_load")
    ).join_asof(
        daily, on="date", by="source", tolerance=f"{CHRONIC_DAYS - 1}d", check_sortedness=False
    )
    usable = pl.col("daily").is_null() & (pl.col("source") == pl.col("other"))
    return stated.select(pl.when(usable).then("own").shift(1)).to_series()
