"""What each source gave: `raw/SOURCE/FEED.parquet`, dated rows of `sources.frames.record_schema`.

A feed is one file, so that a write replaces it whole or not at all.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import polars as pl

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.store import copies, seal
from health_assets.store.database import locked
from health_assets.store.vetting import VETTER
from sources.errors import InputError
from sources.feeds import AGENT_PREFIX, Feed
from sources.fields import FIELDS, Field
from sources.frames import Batch, record_schema

EDITION = ":edition"
# A day that a service was asked for, though it would not list its workouts. No evidence.
ASKED = "asked"
# The kinds of record that say what happened on a day.
OBSERVED = ("day", "workout", "set")
_ORDER = ("date", "kind", "start", "sport")


def files(home: Home) -> list[Path]:
    return sorted(home.raw_dir.glob("*/*.parquet"))


def damaged_files(home: Home) -> list[Path]:
    found = []
    for path in files(home):
        try:
            load(path)
        except InputError:
            found.append(path)
    return found


def read(home: Home, fields: Mapping[str, Field] = FIELDS) -> pl.DataFrame:
    """Every source's records, oldest first."""
    schema = record_schema(fields)
    with locked(home):
        frames = [load(path) for path in files(home)]
    joined = pl.concat([pl.DataFrame(schema=schema), *frames], how="diagonal_relaxed")
    records = joined.filter(pl.col("kind") != ASKED)
    return records.select(schema.names()).sort("date", maintain_order=True)


def path_of(home: Home, feed: Feed) -> Path:
    return home.raw_dir / feed.source / f"{feed.name}.parquet"


def editions(home: Home, feed: Feed) -> list[str]:
    """Of the files whose values stand in a feed, earliest first."""
    if not (path := path_of(home, feed)).exists():
        return []
    held = load(path).select(pl.col(f"^.*{EDITION}$"))
    return sorted({name for column in held for name in column.drop_nulls().unique()})


def add(home: Home, batch: Batch, replacing: Sequence[date] = ()) -> bool:
    """Lay a batch over what its feed gave. True if it changed.

    The days that it is `replacing` lose what they held, except workouts: a `pulled` row is what
    vouches for those.
    """
    feed, path = batch.feed, path_of(home, batch.feed)
    if batch.frame.is_empty() and not (replacing and path.exists()):
        return False
    reach = pl.lit(None, pl.Date) if feed.editable else pl.col("date").max()
    incoming = batch.frame.with_columns(reach=reach)
    replaced = pl.col("date").is_in(replacing) & ~pl.col("kind").is_in(["workout", "pulled", ASKED])
    with locked(home):
        held = load(path) if path.exists() else incoming.clear()
        kept, exports = held.filter(~replaced), EDITION in incoming.columns
        if exports and not feed.editable:
            kept = _without_days_of(kept, incoming[EDITION].unique())
        merged = _overlay(kept, incoming, exports=exports)
        if merged.equals(held):
            return False
        if feed.name.startswith(AGENT_PREFIX) and (vetter := VETTER.get()):
            vetter.records(home, feed, merged)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for left_by_a_crash in path.parent.glob(".*.tmp"):
            left_by_a_crash.unlink()
        write_atomically(path, seal.sealed(merged))
    values = pl.exclude(f"^.*{EDITION}$")
    return not merged.select(values).equals(held.select(values))


def put_back(home: Home, aside: Path, source: str) -> None:
    """Lay a file that was set aside under whatever its feed has given since."""
    path = home.raw_dir / source / aside.name
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    older = load(aside)
    if path.exists():
        since = load(path).with_columns(reach=pl.lit(None, pl.Date))
        exports = (since["kind"] != "pulled").all()
        write_atomically(aside, seal.sealed(_overlay(older, since, exports=exports)))
    aside.replace(path)


def _without_days_of(held: pl.DataFrame, files: pl.Series) -> pl.DataFrame:
    """A file that is read again, in another zone or by a newer release, replaces all it gave."""
    names = [name for name in FIELDS if f"{name}{EDITION}" in held.columns]
    is_day, marks = pl.col("kind") == "day", pl.select(copies.file_of(pl.lit(files))).to_series()
    held = held.with_columns(
        pl.when(copies.file_of(pl.col(f"{name}{EDITION}")).is_in(marks.implode()))
        .then(None)
        .otherwise(column)
        .alias(column)
        for name in names
        for column in (name, f"{name}{EDITION}")
    )
    return held.filter(~is_day | pl.any_horizontal(pl.col(names).is_not_null())) if names else held


def _overlay(held: pl.DataFrame, incoming: pl.DataFrame, *, exports: bool) -> pl.DataFrame:
    kind = pl.col("kind")
    # A service's answer for a day is whole: a workout that it no longer lists was deleted.
    answered = incoming.filter(kind == "pulled")["date"].implode()
    held = held.filter(~((kind == "workout") & pl.col("date").is_in(answered)))
    rows = pl.concat(
        [held.with_columns(batch=0), incoming.with_columns(batch=1)], how="diagonal_relaxed"
    )

    def edition(of: str = "") -> pl.Expr:
        """The greatest wins (see `ingest.editions`), and of equals the later row."""
        given = [name for name in (f"{of}{EDITION}", EDITION) if name in rows.columns]
        return pl.coalesce(*given, pl.col("reach").cast(pl.String), pl.lit(""))

    if exports:
        rows = copies.without_copies(rows, edition("source"))
    # Sets have no identity of their own, so the winning file gives all of a session's.
    sets = rows.filter(kind == "set").with_columns(edition().alias(EDITION))
    origin = pl.struct(EDITION, "batch")
    sets = sets.filter(origin == origin.sort().last().over("date", "session"))
    # Any other row can be put together from several files, so each value keeps its edition.
    others, winners = rows.filter(kind != "set"), []
    has_habits = "habit_name" in rows.columns and rows["habit_name"].count() > 0
    key = (*_ORDER, "habit_name") if has_habits else _ORDER
    for name in others.columns:
        if name not in (*key, "reach", "batch") and ":" not in name and others[name].count():
            own = pl.when(pl.col(name).is_not_null()).then(edition(name))
            value = pl.col(name).sort_by(own, maintain_order=True).last()
            winners += [value, own.max().alias(f"{name}{EDITION}")]
    merged = pl.concat([sets, others.group_by(key).agg(winners)], how="diagonal")
    columns = sorted({*merged.columns} - {"reach", "batch"})
    return merged.select(columns).sort(*key, "session", maintain_order=True)


def load(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(seal.verified(path.read_bytes()))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{path} is damaged ({cause}). `hai state reproject` sets it "
            "aside; then import or pull that source again."
        ) from None
