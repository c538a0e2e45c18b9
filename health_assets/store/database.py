"""Short connections to the database, under the home's one lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from health_assets.home import Home
from health_assets.store import journal, migrations, projection
from health_assets.store.journal import Entry
from sources.errors import InputError, TransientError

Row = dict[str, Any]

LOCK_WAIT_S = 300
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


@dataclass(frozen=True)
class Store:
    home: Home
    db: duckdb.DuckDBPyConnection

    def rows(self, sql: str, *params: object) -> list[Row]:
        cursor = self.db.execute(sql, params)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def value(self, sql: str, *params: object) -> Any:
        rows = self.db.execute(sql, params).fetchall()  # a half-read result blocks the connection
        return rows[0][0] if rows else None

    def append(self, *entries: Entry) -> None:
        """The journal first: if the database then fails, the next command catches it up."""
        journal.append(self.home, entries)
        projection.catch_up(self.db, self.home)

    def entries(
        self, kind: str, first: date = date.min, last: date = date.max, *, superseded: bool = False
    ) -> list[Entry]:
        """Oldest first; corrected ones only if asked for."""
        rows = self.db.execute(
            "SELECT entry_id, date, data, supersedes, actor, recorded_at FROM entry_history "
            "WHERE kind = ? AND date BETWEEN ? AND ? AND (? OR NOT superseded) ORDER BY seq",
            [kind, first, last, superseded],
        ).fetchall()
        return [Entry(id, kind, day, json.loads(data), *rest) for id, day, data, *rest in rows]


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """Sets up a missing home. A thread may nest it."""
    home.create()
    lock = FileLock(home.root / "lock", is_singleton=True)
    try:
        lock.acquire(timeout=LOCK_WAIT_S, poll_interval=0.01)
    except Timeout:
        raise TransientError(
            f"Another hai command has held {home.root} for {LOCK_WAIT_S} s. Try again when it ends."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def connect_unguarded(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    """The database as it is, for checks and repairs: nothing is migrated or projected."""
    with locked(home):
        try:
            with duckdb.connect(home.db_path, config=_OFFLINE) as db:
                yield db
        except (duckdb.IOException, duckdb.FatalException, duckdb.SerializationException) as error:
            raise _explained(home, error) from error


@contextmanager
def open_store(home: Home) -> Iterator[Store]:
    with connect_unguarded(home) as db:
        migrations.migrate(db)
        projection.catch_up(db, home)
        yield Store(home, db)


def _explained(home: Home, error: duckdb.Error) -> Exception:
    cause = str(error).splitlines()[0]
    if "lock" in cause.lower().split():
        return TransientError(f"Another program has {home.db_path} open. Close it and try again.")
    return InputError(
        f"Cannot use the database {home.db_path} ({cause}). Your entries are safe in the journal: "
        "`hai state reproject` sets this file aside and rebuilds it."
    )
