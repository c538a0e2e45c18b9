"""A hook before each write to the journal or to an agent's feed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

import duckdb

from health_assets.base.home import Home
from health_assets.store.journal import Entry
from sources.feeds import Feed

if TYPE_CHECKING:
    import polars as pl


class Vetter(Protocol):
    """Either method may raise, and then nothing is written."""

    def entries(self, home: Home, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Returns the entries as they are to be journalled."""

    def records(self, home: Home, feed: Feed, records: "pl.DataFrame") -> None:
        """`records` are all that the feed would hold."""


VETTER: ContextVar[Vetter | None] = ContextVar("vetter", default=None)


@contextmanager
def as_if_added(db: duckdb.DuckDBPyConnection, entries: Sequence[Entry]) -> Iterator[None]:
    """Meanwhile this connection reads the entries as if they were in the journal."""
    db.begin()
    try:
        for one in entries:
            db.execute(
                "INSERT INTO entries (seq, entry_id, kind, date, recorded_at, actor, supersedes, "
                "data) SELECT coalesce(max(seq), 0) + 1, ?, ?, ?, ?, ?, ?, ? FROM entries",
                [
                    *(one.id, one.kind, one.date, one.recorded_at, one.actor, one.supersedes),
                    json.dumps(one.data),
                ],
            )
        yield
    finally:
        db.rollback()
