"""The merge, from records to the `clean` table."""

from collections.abc import Mapping
from datetime import date

import polars as pl

from sources import rolling, status
from sources.feeds import TYPED
from sources.fields import FIELDS, Field
from sources.frames import dtypes
from sources.merge import columns, series
from sources.merge.coverage import BY_AGENT, covered_days
from sources.merge.days import source_days
from sources.merge.lifts import lift_totals
from sources.merge.load import LOAD, loads
from sources.merge.order import giver, pick
from sources.merge.sets import VOLUME
from sources.merge.status import status_days
from sources.merge.workouts import RUN_TOTALS, deduplicate, hr_recoveries, run_totals
from sources.settings import Merge, SourceSettings

_TOTALS = (*RUN_TOTALS, VOLUME)


def clean(
    records: pl.DataFrame, sets: pl.DataFrame, settings: SourceSettings, first: date, last: date
) -> pl.DataFrame:
    """A row for each day from `first`, or from the first record if earlier, through `last`."""
    fields, merge = settings.evidence_fields(), settings.merge
    covered = covered_days(records).filter(pl.col("date") <= last)
    records = records.rechunk().filter(pl.col("date") <= last)
    start = min(first, records.select(pl.col("date").min()).item() or first)
    calendar = pl.date_range(start, last, eager=True).to_frame("date")

    days = source_days(records, list(fields), merge)
    workouts = deduplicate(records, merge)
    readings = series.reading_series(days, records, merge)
    resting = series.within_series(calendar, readings, ["resting_hr"], _baseline)
    load = loads(days, workouts, covered, resting, settings.profile, merge)
    runs = run_totals(workouts.distinct, covered, merge)
    lifts = lift_totals(sets.filter(pl.col("date") <= last))

    given = [name for name in fields if days[name].count() and name not in (LOAD, *_TOTALS)]
    merged = calendar
    for part in (
        *pick(days, given, merge),
        *_totals(days, runs, lifts, merge),
        load.evidence,
        runs.select("date", columns.RUNS),
        lifts.drop("source", VOLUME),
        hr_recoveries(workouts.distinct),
        status_days(records, last),
        _agents_nights(records),
        series.packed(pl.concat([readings, load.series])),
    ):
        merged = merged.join(part, on="date", how="left", maintain_order="left")
    return _finished(merged, fields)


def _agents_nights(records: pl.DataFrame) -> pl.DataFrame:
    """An agent's night is admitted only where no source of the person's has one."""
    brought = records.select("date", "feed", "sleep_hours").filter(BY_AGENT).drop_nulls()
    return brought.select(pl.col("date").unique(), pl.lit(True).alias(columns.AGENTS_NIGHT))


def _baseline(days: pl.LazyFrame) -> pl.LazyFrame:
    return days.select("date", baseline=rolling.baseline(pl.col("value")))


def _totals(
    days: pl.DataFrame, runs: pl.DataFrame, lifts: pl.DataFrame, merge: Merge
) -> list[pl.DataFrame]:
    """Totals that a source states, against those that its records add up to."""
    stated = days.select("date", "source", *_TOTALS)
    any_stated = stated.filter(pl.any_horizontal(pl.col(*RUN_TOTALS) > 0))
    # A day that is merely covered does not deny a run that another source states.
    runs = runs.filter(
        (pl.col(columns.RUNS) > 0) | ~pl.col("date").is_in(any_stated["date"].implode())
    )
    offers = [stated, runs.drop(columns.RUNS), lifts.select("date", "source", VOLUME)]
    return pick(pl.concat(offers, how="diagonal"), _TOTALS, merge)


def _finished(merged: pl.DataFrame, fields: Mapping[str, Field]) -> pl.DataFrame:
    held = set(merged.columns)
    merged = merged.with_columns(
        *(pl.lit(None, dtype).alias(n) for n, dtype in dtypes(fields).items() if n not in held),
        # Possible records can add up to an impossible day.
        *(pl.when(pl.col(n) <= FIELDS[n].high).then(n) for n in (LOAD, *_TOTALS)),
    )
    entries = (
        pl.when(pl.col(name).is_not_null()).then(f'"{name}":"' + pl.col(giver(name)) + '"')
        for name in fields
        if name in held
    )
    listed = pl.concat_str(entries, separator=",", ignore_nulls=True)
    giver_of_sleep = pl.col(giver("sleep_hours")) if "sleep_hours" in held else pl.lit(TYPED)
    ran = pl.max_horizontal("run_distance_m", "run_duration_s")
    return merged.select(
        "date",
        *fields,
        *status.COLUMNS,
        pl.concat_str(pl.lit("{"), listed, pl.lit("}")).alias(columns.FIELD_SOURCES),
        _sessions(columns.RUNS, ran, denied=ran == 0),
        _sessions(columns.GYM_SESSIONS, pl.col(VOLUME), denied=pl.lit(False)),
        columns.UNMATCHED_LIFTS,
        *columns.GROUP_VOLUMES.values(),
        *columns.GROUP_SETS.values(),
        columns.TRUSTED_VOLUME,
        columns.HR_RECOVERIES,
        (pl.col(columns.AGENTS_NIGHT) & (giver_of_sleep != TYPED)).alias(columns.AGENTS_NIGHT),
        columns.SERIES,
    )


def _sessions(counted: str, total: pl.Expr, denied: pl.Expr) -> pl.Expr:
    """A total above 0 is at least one session, even with no record of it."""
    at_least = (total > 0).cast(pl.Int64)
    return pl.when(denied).then(0).otherwise(pl.max_horizontal(counted, at_least)).alias(counted)
