"""The assets' tables. They are derived, so one whose columns have changed is made anew.

`meta` records what each was made from and a digest of its rows, so a table that would come out the
same is not written again. Nor are a long table's settled days, those before the recent weeks.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from typing import NamedTuple

import duckdb
import polars as pl

from health_assets.store import stamp
from health_assets.store.database import Store

_RECENT = timedelta(days=14)
# A shorter table is quicker to make anew.
_LONG = timedelta(days=100)
# Until a checkpoint, DuckDB holds what was written uncompressed, several times over.
_MAX_UNSAVED_BYTES = 4 * 2**20


class Record(NamedTuple):
    """`key` says what a table was made from. `settled` is a day and a digest of the rows before."""

    key: str
    digest: str
    settled: str | None = None


def read(
    store: Store, name: str, first: date = date.min, last: date = date.max, *, columns: str = "*"
) -> pl.DataFrame:
    """Oldest day first, and within a day in the order written."""
    query = f'SELECT {columns} FROM "{name}"'
    if (first, last) == (date.min, date.max):
        return store.frame(query)
    return store.frame(f"{query} WHERE date BETWEEN ? AND ?", first, last)


def digest(frame: pl.DataFrame) -> str:
    rows = frame.hash_rows().implode().hash().item()
    return hashlib.sha256(repr((frame.schema, frame.height, rows)).encode()).hexdigest()[:24]


def records(store: Store) -> dict[str, Record]:
    """Call it before a run's first write: it forgets the tables that somebody has dropped."""
    names = {name for (name,) in store.db.execute("SHOW TABLES").fetchall()}
    with writing(store) as writer:
        writer.records = {name: held for name, held in writer.records.items() if name in names}
    return writer.records


def _noted(store: Store) -> dict[str, Record]:
    text = store.value("SELECT value FROM meta WHERE key = 'tables'")
    return {name: Record(*each) for name, each in json.loads(text or "{}").items()}


class Writer:
    """Writes tables and their records in one transaction. `writing` makes one."""

    def __init__(self, store: Store) -> None:
        self._store, self._unsaved_bytes = store, 0
        self.records = _noted(store)
        self._saved = dict(self.records)

    def write(self, name: str, frame: pl.DataFrame, key: str, its_digest: str) -> None:
        """`frame` holds all days, oldest first. Any change makes the next reader refresh."""
        held = self.records.get(name)
        if held and held.digest == its_digest:
            self.records[name] = held._replace(key=key)
            return
        before = _settled_before(frame)
        settled = f"{before} {digest(frame.filter(pl.col('date') < before))}" if before else None
        if not self._unsaved_bytes:
            stamp.clear(self._store)
        if held and settled and settled == held.settled:
            frame = frame.filter(pl.col("date") >= before)
            self._store.db.execute(f"DELETE FROM \"{name}\" WHERE date >= '{before}'")
            self._run_on(frame, f'INSERT INTO "{name}" SELECT * FROM incoming')
        else:
            self._run_on(frame, f'CREATE OR REPLACE TABLE "{name}" AS SELECT * FROM incoming')
        self.records[name] = Record(key, its_digest, settled)
        self._unsaved_bytes += 1 + int(frame.estimated_size())
        if self._unsaved_bytes > _MAX_UNSAVED_BYTES:
            self.commit()
            self._store.db.execute("CHECKPOINT").begin()

    def commit(self) -> None:
        if self.records != self._saved:
            text = json.dumps(self.records)
            self._store.db.execute("INSERT OR REPLACE INTO meta VALUES ('tables', ?)", [text])
        self._store.db.commit()
        self._saved, self._unsaved_bytes = dict(self.records), 0

    def _run_on(self, frame: pl.DataFrame, sql: str) -> None:
        self._store.db.register("incoming", _Stream(frame))
        self._store.db.execute(sql)
        self._store.db.unregister("incoming")


@contextmanager
def writing(store: Store) -> Iterator[Writer]:
    writer = Writer(store)
    store.db.begin()
    try:
        yield writer
    except BaseException:
        # A commit that failed has left nothing to roll back.
        with suppress(duckdb.TransactionException):
            store.db.rollback()
        raise
    writer.commit()


def _settled_before(frame: pl.DataFrame) -> date | None:
    if "date" not in frame.columns or frame.is_empty() or frame["date"].has_nulls():
        return None
    first: date = frame["date"][0]
    last: date = frame["date"][-1]
    # The start of a month, so that the line stands still from one day to the next.
    return (last - _RECENT).replace(day=1) if last - first >= _LONG else None


class _Stream:
    """A frame as an Arrow stream alone. DuckDB would first copy the frame itself into PyArrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__
