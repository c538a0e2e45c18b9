"""Records that a newer copy no longer has. They stay in their feed's file, so as to come back."""

import polars as pl

from health_assets.store import copies

REMOVED = "removed"
# The import that removed it, or `UNDONE` once the person has asked for it back.
REMOVED_AT, UNDONE = "removed:at", ""
_WAS = "removed:kind"


def split(rows: pl.DataFrame, lacking: pl.Series, at: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows less those items, and the items as `REMOVED` rows."""

    def is_lacking(field: str = "") -> pl.Expr:
        return copies.item_id(field).is_in(lacking.implode())

    fields = copies.day_fields(rows)
    parts = [(name, column) for name in fields for column in (name, f"{name}{copies.EDITION}")]
    parts = [(name, column) for name, column in parts if column in rows.columns]
    stays = rows.filter(~is_lacking()).with_columns(
        pl.when(~is_lacking(name)).then(column).alias(column) for name, column in parts
    )
    gone = rows.with_columns(
        pl.when(is_lacking(name)).then(column).alias(column) for name, column in parts
    ).filter(is_lacking() | _has_any(fields))
    gone = gone.with_columns(
        pl.col("kind").alias(_WAS), pl.lit(at).alias(REMOVED_AT), kind=pl.lit(REMOVED)
    )
    return without_empty_days(stays), gone.drop("fresh", "reach", strict=False)


def as_records(rows: pl.DataFrame) -> pl.DataFrame:
    """`REMOVED` rows as they were, each still with its `REMOVED_AT`."""
    blank = pl.DataFrame(schema=dict.fromkeys((_WAS, REMOVED_AT), pl.String))
    rows = pl.concat([rows.filter(kind=REMOVED), blank], how="diagonal")
    return rows.with_columns(kind=_WAS).drop(_WAS)


def ids(records: pl.DataFrame) -> pl.Series:
    return copies.items(records.with_columns(fresh=False), copies.day_fields(records))["item"]


def without_empty_days(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter((pl.col("kind") != "day") | _has_any(copies.day_fields(rows)))


def _has_any(fields: list[str]) -> pl.Expr:
    return pl.any_horizontal(pl.lit(False), *(pl.col(name).is_not_null() for name in fields))
