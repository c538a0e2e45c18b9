"""What each source gave: `raw/SOURCE/FEED.parquet`, dated rows of `sources.frames.record_schema`.

A feed is one file, so that a write replaces it whole or not at all. Beside the records it holds
notes: the files that were read, their pieces of days, and what newer copies removed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.store import copies, removed, seal
from health_assets.store.copies import EDITION
from health_assets.store.database import locked
from health_assets.store.removed import REMOVED, REMOVED_AT, UNDONE
from health_assets.store.vetting import VETTER
from sources.errors import InputError
from sources.feeds import AGENT_PREFIX, Feed
from sources.fields import FIELDS, Field
from sources.frames import Batch, record_schema
from sources.records import Piece

# A day that a service was asked for, though it would not list its workouts. No evidence.
ASKED = "asked"
# The kinds of record that say what happened on a day.
OBSERVED = ("day", "workout", "set")
# It ends the edition of values that were put together from pieces.
JOINED = " joined"
_FILE, _PIECE = "file", "piece"
_IS_NOTE = pl.col("kind").is_in([_FILE, _PIECE, REMOVED])
_ORDER = ("date", "kind", "start", "sport")
# Such a file says nothing of the workouts that it does not hold.
_ONE_WORKOUT_A_FILE = ("fit", f"{AGENT_PREFIX}fit")


@dataclass(frozen=True)
class Laid:
    """What a batch did. `spared` counts the items that it lacks, but may not remove."""

    changed: bool = False
    removed: pl.DataFrame | None = None
    spared: int = 0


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


def read(
    home: Home, fields: Mapping[str, Field] = FIELDS, kinds: Sequence[str] = ()
) -> pl.DataFrame:
    """Every source's records, or those of some kinds, oldest first."""
    wanted = pl.col("kind").is_in(kinds) if kinds else pl.col("kind") != ASKED
    schema = record_schema(fields)
    with locked(home):
        frames = [load(path).filter(~_IS_NOTE, wanted) for path in files(home)]
    records = _stacked(pl.DataFrame(schema=schema), *frames)
    return records.select(schema.names()).sort("date", maintain_order=True)


def path_of(home: Home, feed: Feed) -> Path:
    return home.raw_dir / feed.source / f"{feed.name}.parquet"


def editions(home: Home, feed: Feed) -> list[str]:
    """Of the files that a feed was given, earliest first."""
    if not (path := path_of(home, feed)).exists():
        return []
    held = load(path).select(pl.col(f"^.*{EDITION}$"))
    return sorted({name for column in held for name in column.drop_nulls().unique()})


def pieces(home: Home, feed: Feed) -> list[Piece]:
    if not (path := path_of(home, feed)).exists():
        return []
    held = load(path).filter(kind=_PIECE)
    return [Piece(*row) for row in held.select("date", "session", f"^{EDITION}$").rows()]


def days_around(found: Sequence[Piece], reach: int = 1) -> list[date]:
    """A piece bears on the days beside its own, since a night spans two dates."""
    steps = range(-reach, reach + 1)
    return sorted({piece.date + timedelta(step) for piece in found for step in steps})


def add(home: Home, batch: Batch, replacing: Sequence[date] = ()) -> bool:
    """Lay a batch over what its feed gave. True if it changed."""
    return lay(home, batch, replacing).changed


def lay(home: Home, batch: Batch, replacing: Sequence[date] = (), at: str = "0") -> Laid:
    """The days that it is `replacing` lose what they held, except workouts: a `pulled` row is what
    vouches for those. What it removes is marked with the import's time, `at`."""
    feed, path = batch.feed, path_of(home, batch.feed)
    if batch.frame.is_empty() and not (replacing and path.exists()):
        return Laid()
    reach = pl.lit(None, pl.Date) if feed.editable else pl.col("date").max()
    incoming = batch.frame.with_columns(reach=reach)
    replaced = pl.col("date").is_in(replacing) & ~pl.col("kind").is_in(["workout", "pulled", ASKED])
    with locked(home):
        held, old_notes = _parted(load(path) if path.exists() else incoming.clear())
        kept, notes, laid = held.filter(~replaced), old_notes, Laid()
        if EDITION in incoming.columns:
            notes = _noted(notes, batch)
            kept = kept if feed.editable else _less_what_is_read_again(kept, batch, notes)
            rows = _together(kept, incoming)
            rows, notes, laid = _corrected(rows, notes, feed, at, flawed=bool(batch.rejections))
        else:
            rows = _together(kept, incoming)
        merged = _overlay(rows)
        changed = not _values(merged).equals(_values(held))
        if changed and feed.name.startswith(AGENT_PREFIX) and (vetter := VETTER.get()):
            vetter.records(home, feed, merged)
        if changed or _gist(notes) != _gist(old_notes):
            _write(path, merged, notes)
    return Laid(changed, laid.removed, laid.spared)


def put_back(home: Home, aside: Path, source: str) -> None:
    """Lay a file that was set aside under whatever its feed has given since."""
    path = home.raw_dir / source / aside.name
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    older, notes = _parted(load(aside))
    if path.exists():
        since, notes_since = _parted(load(path))
        rows, notes = _together(older, since), _stacked(notes, notes_since)
        if (since["kind"] != "pulled").all():
            rows, notes, _ = _corrected(rows, notes, Feed(source, path.stem), at="0")
        _write(aside, _overlay(rows), notes)
    aside.replace(path)


def last_removal(home: Home) -> str:
    """The time of the last import that removed anything, or else `UNDONE`."""
    times = (removed.as_records(load(path))[REMOVED_AT] for path in files(home))
    return max((at for each in times for at in each.unique()), default=UNDONE)


def undo_removal(home: Home, at: str) -> list[pl.DataFrame]:
    """Bring back what that import removed, under whatever has come since. It then stays."""
    restored = []
    for path in files(home):
        held, notes = _parted(load(path))
        back = removed.as_records(notes).filter(pl.col(REMOVED_AT) == at).drop(REMOVED_AT)
        if back.height:
            notes = notes.with_columns(pl.col(REMOVED_AT).replace(at, UNDONE))
            _write(path, _overlay(_together(back, held)), notes)
            restored.append(back)
    return restored


def _stacked(*frames: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")


def _parted(stored: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    return stored.filter(~_IS_NOTE).drop(pl.selectors.starts_with(REMOVED)), stored.filter(_IS_NOTE)


def _write(path: Path, records: pl.DataFrame, notes: pl.DataFrame) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for left_by_a_crash in path.parent.glob(".*.tmp"):
        left_by_a_crash.unlink()
    write_atomically(path, seal.sealed(_stacked(records, notes) if notes.height else records))


def _values(records: pl.DataFrame) -> pl.DataFrame:
    filled = (c.name for c in records if c.count() and not c.name.endswith(EDITION))
    return records.select(sorted(filled))


def _gist(notes: pl.DataFrame) -> set[tuple[object, ...]]:
    """The notes, less what tells two readings of one file apart."""
    fingerprint = copies.edition_of(notes, "").str.extract(r" (\d{12} [0-9a-f]{12})").alias("file")
    return {*notes.with_columns(fingerprint).select("date", "kind", "session", "file").rows()}


def _noted(notes: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """With a row for each of the batch's files, by which it is known again, and its pieces."""
    read = batch.frame.filter(~pl.col(EDITION).str.ends_with(JOINED)).group_by(EDITION)
    parts = [(piece.date, piece.content, piece.edition, _PIECE) for piece in batch.pieces]
    schema = {"date": pl.Date(), **dict.fromkeys(("session", EDITION, "kind"), pl.String())}
    new = _stacked(
        read.agg(pl.max("date"), kind=pl.lit(_FILE)), pl.DataFrame(parts, schema, orient="row")
    )
    again = pl.col(EDITION).is_in(new[EDITION].implode()) & (pl.col("kind") != REMOVED)
    return _stacked(_stacked(notes, new.clear()).filter(~again), new.sort(EDITION, "date", "kind"))


def _less_what_is_read_again(held: pl.DataFrame, batch: Batch, notes: pl.DataFrame) -> pl.DataFrame:
    """A file that is read again, as in another zone, replaces all that it gave.

    So do the days that were put together again from their pieces.
    """
    again = {*batch.frame[EDITION].unique(), *(piece.edition for piece in batch.pieces)}
    again = {name for name in again if not name.endswith(JOINED)}
    pieced = notes.filter(kind=_PIECE)[EDITION].unique().implode()
    rejoined = pl.col("date").is_in(days_around(batch.pieces)) & (pl.col("kind") == "day")

    def is_stale(field: str) -> pl.Expr:
        edition = copies.edition_of(held, field)
        return edition.is_in(again) | (rejoined & edition.str.strip_suffix(JOINED).is_in(pieced))

    repeated = copies.item_id().is_in(batch.frame.select(copies.item_id()).to_series().implode())
    held = held.filter(~(copies.IS_VISIT & is_stale("source") & ~repeated)).with_columns(
        pl.when(~is_stale(name)).then(column).alias(column)
        for name in copies.day_fields(held)
        for column in {name, f"{name}{EDITION}"} & {*held.columns}
    )
    return removed.without_empty_days(held)


def _together(held: pl.DataFrame, incoming: pl.DataFrame) -> pl.DataFrame:
    kind = pl.col("kind")
    # A service's answer for a day is whole: a workout that it no longer lists was deleted.
    answered = incoming.filter(kind == "pulled")["date"].implode()
    held = held.filter(~((kind == "workout") & pl.col("date").is_in(answered)))
    return _stacked(held.with_columns(fresh=False), incoming.with_columns(fresh=True))


def _corrected(
    rows: pl.DataFrame, notes: pl.DataFrame, feed: Feed, at: str, *, flawed: bool = False
) -> tuple[pl.DataFrame, pl.DataFrame, Laid]:
    """The rows less what a newer copy takes back, and the notes with what it removed.

    A `flawed` file had values rejected, so a value that it lacks may be one of those.
    """
    is_one_file = rows.select(copies.edition_of(rows).n_unique()).item() < 2
    if is_one_file or feed.name in _ONE_WORKOUT_A_FILE:
        return rows, notes, Laid()
    # Where days come in pieces, one file's silence on a value says nothing.
    fields = [] if (notes["kind"] == _PIECE).any() else copies.day_fields(rows)
    found = copies.corrections(copies.items(rows, fields), feed, keep_values=flawed)
    rows = rows.filter(~copies.item_id().is_in(found.replaced.implode()))
    if found.lacking.is_empty():
        return rows, notes, Laid(spared=found.spared)
    earlier = removed.as_records(notes)
    undone = removed.ids(earlier.filter(pl.col(REMOVED_AT) == UNDONE))
    lacking = found.lacking.filter(~found.lacking.is_in(undone.implode()))
    # An old file that is imported again loses the same items again, which is no news.
    held = removed.ids(rows.filter(~pl.col("fresh")))
    is_news = lacking.is_in(held.implode()) | ~lacking.is_in(removed.ids(earlier).implode())
    _, gone = removed.split(rows, lacking.filter(is_news), at)
    rows, _ = removed.split(rows, lacking, at)
    return rows, _stacked(notes, gone), Laid(False, removed.as_records(gone), found.spared)


def _overlay(rows: pl.DataFrame) -> pl.DataFrame:
    kind = pl.col("kind")

    def edition(of: str = "") -> pl.Expr:
        return copies.edition_of(rows, of)

    # Sets have no identity of their own, so the winning file gives all of a session's.
    sets = rows.filter(kind == "set").with_columns(edition().alias(EDITION))
    origin = pl.struct(EDITION, "fresh")
    sets = sets.filter(origin == origin.sort().last().over("date", "session"))
    # Any other row can be put together from several files, so each value keeps its edition.
    others, winners = rows.filter(kind != "set"), []
    has_habits = "habit_name" in rows.columns and rows["habit_name"].count() > 0
    key = (*_ORDER, "habit_name") if has_habits else _ORDER
    for name in others.columns:
        if name not in (*key, "reach", "fresh") and ":" not in name and others[name].count():
            own = pl.when(pl.col(name).is_not_null()).then(edition(name))
            value = pl.col(name).sort_by(own, maintain_order=True).last()
            winners += [value, own.max().alias(f"{name}{EDITION}")]
    merged = pl.concat([sets, others.group_by(key).agg(winners)], how="diagonal")
    columns = sorted({*merged.columns} - {"reach", "fresh"})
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
