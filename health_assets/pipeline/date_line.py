"""After a flight west over the date line, this morning's readings and check-in are dated tomorrow.

They count for today as well, until their own date comes again. Nothing stored is changed.
"""

from datetime import date, timedelta

import polars as pl

from health_assets.ledger.kinds import giving

_KIND = pl.col("kind")


def readings_through(records: pl.DataFrame, last: date, today: date) -> pl.DataFrame:
    """No reading can be imported ahead of its day, so one dated tomorrow is this morning's."""
    is_reading = (_KIND == "day") & (pl.col("feed") != "calendar")
    return _through(records, is_reading, last, today)


def entries_through(entries: pl.DataFrame, last: date, today: date) -> pl.DataFrame:
    """A status that was planned for tomorrow stays there. One's own lifts count on every day."""
    stated_on = pl.col("data").str.json_path_match("$.stated_on")
    is_lived = _KIND.is_in([*giving("values"), "override"]) | (stated_on > pl.lit(str(today)))
    lifts, others = entries.filter(_KIND == "exercise"), entries.filter(_KIND != "exercise")
    return pl.concat([_through(others, is_lived, last, today), lifts]).sort("date", "seq")


def _through(rows: pl.DataFrame, is_lived: pl.Expr, last: date, today: date) -> pl.DataFrame:
    if last == today:
        ahead = is_lived & (pl.col("date") == today + timedelta(1))
        rows = rows.with_columns(date=pl.when(ahead).then(today).otherwise("date"))
    return rows.filter(pl.col("date") <= last)
