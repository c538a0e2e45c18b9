"""An override sets aside a cause for a day: one alarm, one override."""

import polars as pl


def with_overridden_causes(days: pl.LazyFrame, overrides: pl.DataFrame) -> pl.LazyFrame:
    causes = (
        overrides.lazy()
        .group_by("date")
        .agg(overridden_causes=pl.col("cause").cast(pl.String).unique().sort())
    )
    return days.join(causes, on="date", how="left", maintain_order="left").with_columns(
        pl.col("overridden_causes").fill_null(pl.lit([], pl.List(pl.String)))
    )


def is_overridden(cause: str | pl.Expr) -> pl.Expr:
    return pl.col("overridden_causes").list.contains(cause).fill_null(False)
