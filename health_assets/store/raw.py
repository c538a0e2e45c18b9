"""What each source gave: `raw/SOURCE/FEED.parquet`, dated rows of `sources.frames.record_schema`.

A feed is one file, so that a write replaces it whole or not at all.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

import polars as pl

from health_assets.files import write_atomically
from health_assets.home import Home
from health_assets.store import seal
from health_assets.store.database import locked
from sources.errors import InputError
from sources.fields import FIELDS, Field
from sources.frames import Batch, record_schema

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
    return joined.select(schema.names()).sort("date", maintain_order=True)


def add(home: Home, batch: Batch, replacing: Sequence[date] = ()) -> bool:
    """Lay a batch over what its feed gave, less the days it is `replacing`. True if it changed."""
    path = home.raw_dir / batch.feed.source / f"{batch.feed.name}.parquet"
    if batch.frame.is_empty() and not (replacing and path.exists()):
        return False
    reach = pl.lit(None, pl.Date) if batch.feed.editable else pl.col("date").max()
    incoming = batch.frame.with_columns(reach=reach)
    with locked(home):
        held = load(path) if path.exists() else incoming.clear()
        merged = _overlay(held.filter(~pl.col("date").is_in(replacing)), incoming)
        if merged.equals(held):
            return False
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for left_by_a_crash in path.parent.glob(".*.tmp"):
            left_by_a_crash.unlink()
        write_atomically(path, seal.sealed(merged))
    return True


def _overlay(held: pl.DataFrame, incoming: pl.DataFrame) -> pl.DataFrame:
    kind = pl.col("kind")
    # A service's answer for a day is whole: a workout that it no longer lists was deleted.
    answered = incoming.filter(kind == "pulled")["date"].implode()
    held = held.filter(~((kind == "workout") & pl.col("date").is_in(answered)))
    rows = pl.concat(
        [held.with_columns(batch=0), incoming.with_columns(batch=1)], how="diagonal_relaxed"
    )

    def edition(of: str = "") -> pl.Expr:
        """The greatest wins (see `importing.editions`), and of equals the later row."""
        given = [name for name in (f"{of}:edition", ":edition") if name in rows.columns]
        return pl.coalesce(*given, pl.col("reach").cast(pl.String), pl.lit(""))

    # Sets have no identity of their own, so the winning file gives all of a session's.
    sets = rows.filter(kind == "set").with_columns(edition().alias(":edition"))
    origin = pl.struct(":edition", "batch")
    sets = sets.filter(origin == origin.sort().last().over("date", "session"))
    # Any other row can be put together from several files, so each value keeps its edition.
    others, winners = rows.filter(kind != "set"), []
    for name in others.columns:
        if name not in (*_ORDER, "reach", "batch") and ":" not in name and others[name].count():
            own = pl.when(pl.col(name).is_not_null()).then(edition(name))
            value = pl.col(name).sort_by(own, maintain_order=True).last()
            winners += [value, own.max().alias(f"{name}:edition")]
    merged = pl.concat([sets, others.group_by(_ORDER).agg(winners)], how="diagonal")
    columns = sorted({*merged.columns} - {"reach", "batch"})
    return merged.select(columns).sort(*_ORDER, "session", maintain_order=True)


def load(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(seal.verified(path.read_bytes()))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{path} is damaged ({cause}). `hai state reproject` sets it "
            "aside; then import or pull that source again."
        ) from None
