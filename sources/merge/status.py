"""The person's status on each day, from what they and their vendors said."""

from datetime import date

import polars as pl

from sources.feeds import TYPED
from sources.merge.coverage import BY_AGENT
from sources.status import COLUMNS, LASTING, PLANNED_AS, STATUSES, Spell, spells

_STATUS = pl.col("status")
# Only the journal's records have these. The rest count as said before anything typed.
_TYPED_ONLY = {"stated_on": pl.Date(), "said_order": pl.Int64(), "only": pl.String()}
_SPELL = {
    "status": pl.String(),
    **dict.fromkeys(("first", "last", "stated_on"), pl.Date()),
    **dict.fromkeys(("sport", "source", "only"), pl.String()),
}


def spells_in(records: pl.DataFrame) -> list[Spell]:
    """Records of days ahead count too, if they are given."""
    absent = {n: pl.lit(None, kind) for n, kind in _TYPED_ONLY.items() if n not in records.columns}
    planned = pl.col("planned_session_type").str.strip_chars().str.to_lowercase()
    is_day, is_typed = pl.col("kind") == "day", pl.col("source") == TYPED
    said = (
        records.lazy()
        .with_columns(**absent)
        .select(
            *("sport", "source", *_TYPED_ONLY),
            status=pl.when(is_day)
            .then(planned.replace_strict(PLANNED_AS, default=None, return_dtype=pl.String))
            .otherwise("kind"),
            first="date",
            last=pl.when(is_day).then("date").otherwise("status_until"),
            planned=is_day,
            by_agent=BY_AGENT,
        )
        .filter(_STATUS.is_in(LASTING) | (is_typed & _STATUS.is_in(STATUSES)))
        # An export may hold open what the same vendor's API has since closed. An agent's may not.
        .group_by(pl.exclude("last"))
        .agg(pl.col("last").max())
        .with_columns(stated_on=pl.when(pl.col("last").is_null()).then(_first_stated()))
        .sort("said_order", "first", "status", "source", "planned", "last")
        .drop("said_order", "by_agent")
    )
    return spells(Spell(**row) for row in said.collect().to_dicts())


def status_days(records: pl.DataFrame, last: date) -> pl.DataFrame:
    """A row for each day through `last` of which something is said."""
    rows = pl.DataFrame([vars(spell) for spell in spells_in(records)], schema=_SPELL)
    lasts = _STATUS.is_in(LASTING)
    end = pl.when(lasts).then(pl.min_horizontal("last", pl.lit(last))).otherwise("first")
    stated, day = pl.col("stated_on"), pl.col("date")
    last_stated = pl.when(stated <= day).then(stated).max().over("date", "status", "sport")
    sports = pl.col("sport").filter(_STATUS == "injured")
    gravity = _STATUS.replace_strict(LASTING, range(len(LASTING)), default=None)
    return (
        rows.lazy()
        .with_columns(date=pl.date_ranges("first", end))
        .explode("date")
        .with_columns(
            age=pl.when(stated.is_not_null()).then((day - last_stated).dt.total_days().fill_null(0))
        )
        .sort(gravity, "source", nulls_last=True)
        .group_by("date")
        .agg(
            **{f"status_{status}": _holds(status) for status in LASTING},
            status_period_start=pl.when((_STATUS == "period").any()).then(True),
            injured_sports=sports.drop_nulls().unique().sort(),
            status_injury_unnamed=pl.when(sports.is_null().any()).then(True),
            status_stated_days_ago=pl.col("age").max(),
            status_source=pl.col("source").filter(lasts).first(),
        )
        .with_columns(_named_sports())
        .select("date", *COLUMNS)
        .collect()
    )


def _first_stated() -> pl.Expr:
    return pl.max_horizontal("first", "stated_on")


def _holds(status: str) -> pl.Expr:
    covered = pl.col("only").fill_null(status) == status
    well = (_STATUS == "well") & pl.col("sport").is_null() & covered
    return pl.when((_STATUS.eq(status)).any()).then(True).when(well.any()).then(False)


def _named_sports() -> pl.Expr:
    sports = pl.col("injured_sports")
    return pl.when(sports.list.len() > 0).then(sports).alias("injured_sports")
