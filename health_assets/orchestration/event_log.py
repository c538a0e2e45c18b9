"""Dagster's SQLite storage, on connections that are kept.

The stock classes make an engine for each event, which takes most of a backfill's time. These lean
on their private parts, so under any other Dagster they give way to the stock classes, which read
and write the same files.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster
import sqlalchemy as sql
from dagster._core.event_api import EventHandlerFn
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher
from dagster._core.storage.runs import SqliteRunStorage

TESTED_DAGSTER = "1.13.27"
_BUSY_WAIT_S = 60


def _engine(path: Path) -> sql.Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_BUSY_WAIT_S, check_same_thread=False)
        # With a write-ahead log, a power cut then costs the last events and damages nothing.
        connection.execute("PRAGMA synchronous=NORMAL")
        return connection

    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.QueuePool, max_overflow=-1)


class EventLog(ConsolidatedSqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> Any:
        chosen = cls if dagster.__version__ == TESTED_DAGSTER else ConsolidatedSqliteEventLogStorage
        return chosen(inst_data=inst_data, **config_value)

    @cached_property
    def _kept(self) -> sql.Engine:
        return _engine(Path(self._base_dir, "event_log.db"))

    @cached_property
    def _tables(self) -> list[str]:
        return sql.inspect(self._kept).get_table_names()

    @cached_property
    def _watcher(self) -> SqlPollingEventWatcher:
        # The stock watcher waits for the main file to change, which kept connections put off.
        return SqlPollingEventWatcher(self)

    @contextmanager
    def _connect(self) -> Iterator[sql.Connection]:
        with self._kept.begin() as connection:
            yield connection

    def has_table(self, table_name: str) -> bool:
        return table_name in self._tables

    def _has_asset_key_index_cols_on_connection(self, conn: sql.Connection) -> bool:
        return True

    def watch(self, run_id: str, cursor: str | None, callback: EventHandlerFn) -> None:
        self._watcher.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: EventHandlerFn) -> None:
        self._watcher.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._watcher.close()
        self._kept.dispose()


class RunLog(SqliteRunStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Any:
        path = Path(config_value["base_dir"], "runs.db")
        if dagster.__version__ != TESTED_DAGSTER or not path.exists():
            return SqliteRunStorage.from_local(inst_data=inst_data, **config_value)
        # Spares a read of every Alembic script.
        return cls(f"sqlite:///{path}", inst_data)

    @cached_property
    def _kept(self) -> sql.Engine:
        return _engine(Path(self._conn_string.removeprefix("sqlite:///")))

    @contextmanager
    def connect(self) -> Iterator[sql.Connection]:
        with self._kept.begin() as connection:
            yield connection

    def dispose(self) -> None:
        self._kept.dispose()
