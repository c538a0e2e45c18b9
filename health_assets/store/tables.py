"""The assets' tables. They are derived, so one whose columns have changed is made anew."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date

import duckdb
import polars as pl

from health_assets.store import stamp
from health_assets.store.database import Store


def read(
    store: Store, name: str, first: date = date.min, last: date = date.max, *, columns: str = "*"
) -> pl.DataFrame:
    """Oldest day first, and within a day in the order written."""
    query = f'SELECT {columns} FROM "{name}" WHERE date BETWEEN ? AND ? ORDER BY date, rowid'
    return store.frame(query, first, last)


def replace_all(store: Store, frames: Mapping[str, pl.DataFrame], made_from: stamp.Stamp) -> None:
    with _transaction(store):
        for name, frame in frames.items():
            _create(store, name, frame)
        stamp.save(store, made_from)


def replace_days(store: Store, name: str, frame: pl.DataFrame, first: date, last: date) -> None:
    """Replace the rows of `first` through `last`. Any change makes the next reader refresh."""
    try:
        held = read(store, name, first, last)
    except duckdb.CatalogException:
        held = None
    if held is not None and held.equals(frame):
        return
    with _transaction(store):
        stamp.clear(store)
        if held is None or held.columns != frame.columns:
            _create(store, name, frame)
        else:
            store.db.execute(f'DELETE FROM "{name}" WHERE date BETWEEN ? AND ?', [first, last])
            _run_on(store, frame, f'INSERT INTO "{name}" BY NAME SELECT * FROM incoming')


def _create(store: Store, name: str, frame: pl.DataFrame) -> None:
    _run_on(store, frame, f'CREATE OR REPLACE TABLE "{name}" AS SELECT * FROM incoming')


class _Stream:
    """A frame as an Arrow stream alone. DuckDB would first copy the frame itself into PyArrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


def _run_on(store: Store, frame: pl.DataFrame, sql: str) -> None:
    store.db.register("incoming", _Stream(frame))
    store.db.execute(sql)
    store.db.unregister("incoming")


@contextmanager
def _transaction(store: Store) -> Iterator[None]:
    store.db.begin()
    try:
        yield
    except BaseException:
        store.db.rollback()
        raise
    store.db.commit()
