"""Short connections to the database, under the home's one lock."""

import errno
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb
from filelock import FileLock, Timeout

from health_assets.base.home import Home
from health_assets.store import journal, migrations, projection
from health_assets.store.journal import Entry
from health_assets.store.vetting import VETTER
from sources.errors import InputError, TransientError

if TYPE_CHECKING:
    import polars as pl

_T = TypeVar("_T")
log = logging.getLogger(__name__)

LOCK_WAIT_S = 300
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # Starting and ending a second thread takes longer than it saves on one person's data.
    "threads": 1,
}
# Each table takes a block at least, and the default is 256 kB.
_BLOCK_BYTES = 65536
_UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM)
_SYSTEM_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, *_UNWRITABLE)
_DAMAGE = (
    duckdb.IOException,
    duckdb.FatalException,
    duckdb.InternalException,
    duckdb.SerializationException,
)
_SIGNS_OF_DAMAGE = ("Corrupt", "Catalog Error: Table with name")


class DamagedDatabaseError(InputError):
    """The file cannot be read, and `hai state reproject` replaces it."""


@dataclass(frozen=True)
class Store:
    home: Home
    db: duckdb.DuckDBPyConnection

    def rows(self, sql: str, *params: object) -> list[dict[str, Any]]:
        cursor = self.db.execute(sql, params)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def typed(self, make: Callable[..., _T], sql: str, *params: object) -> list[_T]:
        """Each row as a dataclass or the like, whose fields are named as the query's columns."""
        return [make(**row) for row in self.rows(sql, *params)]

    def value(self, sql: str, *params: object) -> Any:
        rows = self.db.execute(sql, params).fetchall()  # a half-read result blocks the connection
        return rows[0][0] if rows else None

    def frame(self, sql: str, *params: object) -> "pl.DataFrame":
        import polars as pl  # here, since an intake needs none

        # Not `.pl()`, which imports PyArrow and NumPy.
        return pl.DataFrame(self.db.sql(sql, params=params))

    def append(self, *entries: Entry) -> None:
        """The journal first: if the database then fails, the next command catches it up."""
        vetter = VETTER.get()
        journal.append(self.home, vetter.entries(self.home, entries) if vetter else entries)
        try:
            projection.catch_up(self.db, self.home)
        except (duckdb.Error, OSError) as error:
            # The entry is safe, and a failure would invite a second one.
            log.warning(
                "Your entry is saved in the journal, but the database could not take it (%s). "
                "Do not enter it again; `hai doctor` names what to mend.",
                str(error).partition("\n")[0],
            )
            self.db.close()  # so that nothing reads what now lags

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
    with _held(home):
        if home.restoring_dir.exists():
            from health_assets.store import swap

            swap.finish(home)
        yield


def finish_restore(home: Home) -> None:
    """Before the settings are read, which takes no lock."""
    if home.restoring_dir.exists():
        with locked(home):
            pass


@contextmanager
def locked_to_read(home: Home) -> Iterator[None]:
    """Sets up nothing. A home that is missing or read-only has no writer to wait for."""
    with ExitStack() as stack:
        try:
            if home.exists() and home.root.is_dir():
                stack.enter_context(_held(home))
        except OSError as error:
            if error.errno not in _SYSTEM_FAULTS:
                raise
        yield


@contextmanager
def _held(home: Home) -> Iterator[None]:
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
    with locked(home), _explaining(home):
        if not home.db_path.exists():
            _create(home)
        with duckdb.connect(home.db_path, config=_CONFIG) as db:
            yield db


@contextmanager
def connect_read_only(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    with (
        locked_to_read(home),
        _explaining(home),
        duckdb.connect(home.db_path, read_only=True, config=_CONFIG) as db,
    ):
        yield db


def read_through(db: duckdb.DuckDBPyConnection) -> None:
    """Read every value, since DuckDB checks a block only when a query needs it."""
    for (name,) in db.execute("SELECT table_name FROM duckdb_tables()").fetchall():
        db.table(f'"{name}"').aggregate("max(hash(COLUMNS(*)))").fetchall()


@contextmanager
def open_store(home: Home) -> Iterator[Store]:
    with connect_unguarded(home) as db:
        migrations.migrate(db)
        projection.catch_up(db, home)
        yield Store(home, db)


def _create(home: Home) -> None:
    """Under another name first: DuckDB refuses a file whose headers a crash cut short."""
    path = home.db_path.resolve()
    draft = path.with_name(f".{path.name}.new")
    for stale in (draft, home.wal_path):
        stale.unlink(missing_ok=True)
    duckdb.connect(draft, config=_CONFIG | {"default_block_size": _BLOCK_BYTES}).close()
    with suppress(OSError):  # some file systems have no modes
        draft.chmod(0o600)
    draft.replace(path)


@contextmanager
def _explaining(home: Home) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if explained := _explained(home, error):
            raise explained from error
        raise


def _explained(home: Home, error: duckdb.Error) -> Exception | None:
    cause = str(error).partition("\n")[0]
    for number in _SYSTEM_FAULTS:
        if os.strerror(number) in str(error):
            return OSError(number, os.strerror(number), str(home.db_path))
    if isinstance(error, duckdb.ConnectionException):
        return InputError(f"The database {home.db_path} lags the journal. Run `hai doctor`.")
    if not isinstance(error, _DAMAGE) and not any(sign in cause for sign in _SIGNS_OF_DAMAGE):
        return None
    if "lock" in cause.lower().split():
        return TransientError(f"Another program has {home.db_path} open. Close it and try again.")
    return DamagedDatabaseError(
        f"Cannot use the database {home.db_path} ({cause}). Your entries are safe in the journal: "
        "`hai state reproject` sets this file aside and rebuilds it."
    )
