"""Dagster's SQLite storage, on connections that are kept.

The stock classes make an engine for each event, which takes most of a backfill's time. These lean
on their private parts, so under any other Dagster they give way to the stock classes, which read
and write the same files.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import dagster
import sqlalchemy as sql
from dagster._core.event_api import EventHandlerFn
from dagster._core.events import ASSET_CHECK_EVENTS, ASSET_EVENTS
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.event_log.base import AssetEntry, AssetRecord
from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable
from dagster._core.storage.runs import SqliteRunStorage

from health_assets.orchestration.days import (
    ISSUED_PLAN,
)

if TYPE_CHECKING:
    from dagster._core.execution.backfill import PartitionBackfill

TESTED_DAGSTER = "1.13.27"
FAILURE_TAG = "hai/failure"
_BUSY_WAIT_S = 60
_MAX_CAUSE_CHARS = 2000
_INSERT_EVENT = SqlEventLogStorageTable.insert()
# Half of a run's events. Nothing waits for these, so they are stored with the next that is not one.
_ROUTINE = ("LOADED_INPUT", "STEP_INPUT", "STEP_OUTPUT", "HANDLED_OUTPUT")
_CUT_SHORT = (dagster.DagsterEventType.RUN_FAILURE, dagster.DagsterEventType.RUN_CANCELED)
_ASSET_ID = sql.text("SELECT id FROM asset_keys WHERE asset_key = :key")
_FORGET_UNREACHED = sql.text(
    "DELETE FROM asset_check_executions WHERE run_id = :id AND execution_status = 'PLANNED'"
)

# A failed check is shown only if it is newer than the last materialization, and SQLite's own time
# is in whole seconds.
_DATE_CHECK = sql.text(
    "UPDATE asset_check_executions SET create_timestamp = evaluation_event_timestamp "
    "WHERE evaluation_event_storage_id = :id"
)


class _Made(NamedTuple):
    """An asset as the run in this process materialized it. `tags` are by partition."""

    record: AssetRecord
    tags: dict[str | None, Mapping[str, str]]


def _cause(failure: dagster.DagsterEvent, notices: Sequence[dagster.EventLogEntry]) -> str:
    """Our own error's words, from under Dagster's wrappers.

    A run that could not start has its error in one of the engine's `notices`.
    """
    data = failure.event_specific_data
    step = getattr(data, "first_step_failure_event", None)
    error = step.step_failure_data.error if step else getattr(data, "error", None)
    for notice in reversed(notices):
        error = error or notice.get_dagster_event().engine_event_data.error
    while error and error.cause and (error.cls_name or "").startswith("Dagster"):
        error = error.cause
    words = error.message.split(": ", 1)[-1] if error else failure.message or "The run failed."
    return words.strip()[:_MAX_CAUSE_CHARS]


def _engine(path: Path) -> sql.Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_BUSY_WAIT_S, check_same_thread=False)
        # With a write-ahead log, a power cut then costs the last events and damages nothing.
        connection.execute("PRAGMA synchronous=NORMAL")
        return connection

    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.QueuePool, max_overflow=-1)


class EventLog(ConsolidatedSqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, object]) -> Any:
        chosen = cls if dagster.__version__ == TESTED_DAGSTER else ConsolidatedSqliteEventLogStorage
        return chosen(inst_data=inst_data, **config_value)

    @cached_property
    def _kept(self) -> sql.Engine:
        return _engine(Path(self._base_dir, "event_log.db"))

    @cached_property
    def _held(self) -> list[dagster.EventLogEntry]:
        return []

    @cached_property
    def _made(self) -> dict[dagster.AssetKey, _Made]:
        """Each step asks for its inputs' data versions, which the run has only just stored."""
        return {}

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

    def store_event_batch(self, events: Sequence[dagster.EventLogEntry]) -> None:
        """In one transaction, and an asset's own row is written for its last event only."""
        events, self._held[:] = [*self._held, *events], []
        with self._connect() as db:
            db.execute(_INSERT_EVENT, [self._event_to_row(event) for event in events])
            last_id = db.exec_driver_sql("SELECT last_insert_rowid()").scalar_one()
            stored = list(zip(events, range(last_id - len(events) + 1, last_id + 1), strict=True))
            if of_assets := [pair for pair in stored if pair[0].dagster_event_type in ASSET_EVENTS]:
                self._store_asset_event_tags(db, *zip(*of_assets, strict=True))
            for pair in {e.get_dagster_event().asset_key: (e, n) for e, n in of_assets}.values():
                self._store_asset_event(db, *pair)
            for pair in of_assets:
                self._remember(db, *pair)
        for event, number in stored:
            if event.dagster_event and event.dagster_event.is_job_event:
                self._made.clear()
            if event.dagster_event_type in ASSET_CHECK_EVENTS:
                self.store_asset_check_event(event, number)
            if event.dagster_event_type == dagster.DagsterEventType.ASSET_CHECK_EVALUATION:
                with self._connect() as db:
                    db.execute(_DATE_CHECK, {"id": number})

    def store_event(self, event: dagster.EventLogEntry) -> None:
        if event.dagster_event and event.dagster_event.event_type_value in _ROUTINE:
            self._held.append(event)
            return
        self.store_event_batch([event])
        if event.dagster_event and event.dagster_event.is_run_failure:
            engine = dagster.DagsterEventType.ENGINE_EVENT
            cause = _cause(event.dagster_event, self.get_logs_for_run(event.run_id, of_type=engine))
            self._instance.add_run_tags(event.run_id, {FAILURE_TAG: cause})
        if event.dagster_event_type in _CUT_SHORT:
            # A check that the run never reached would show as red, or hide one that is.
            with self._connect() as db:
                db.execute(_FORGET_UNREACHED, {"id": event.run_id})

    def _remember(self, db: sql.Connection, event: dagster.EventLogEntry, number: int) -> None:
        if not (event.run_id and (made := event.asset_materialization)):
            return
        key = made.asset_key
        if known := self._made.get(key):
            asset_id, tags = known.record.storage_id, known.tags
        else:
            asset_id, tags = db.execute(_ASSET_ID, {"key": key.to_string()}).scalar_one(), {}
        tags[made.partition] = made.tags or {}
        last = dagster.EventLogRecord(storage_id=number, event_log_entry=event)
        entry = AssetEntry(
            asset_key=key, last_materialization_record=last, last_run_id=event.run_id
        )
        self._made[key] = _Made(AssetRecord(storage_id=asset_id, asset_entry=entry), tags)

    def get_asset_records(
        self, asset_keys: Sequence[dagster.AssetKey] | None = None
    ) -> Sequence[AssetRecord]:
        if asset_keys and self._made.keys() >= set(asset_keys):
            return [self._made[key].record for key in asset_keys]
        return super().get_asset_records(asset_keys)

    def get_latest_tags_by_partition(
        self,
        asset_key: dagster.AssetKey,
        event_type: dagster.DagsterEventType,
        tag_keys: Sequence[str],
        asset_partitions: Sequence[str] | None = None,
        before_cursor: int | None = None,
        after_cursor: int | None = None,
    ) -> Mapping[str, Mapping[str, str]]:
        made, days = self._made.get(asset_key), asset_partitions
        is_latest = before_cursor is None and after_cursor is None
        is_of_made = event_type == dagster.DagsterEventType.ASSET_MATERIALIZATION
        if made and days and is_latest and is_of_made and made.tags.keys() >= set(days):
            return {day: {k: v for k, v in made.tags[day].items() if k in tag_keys} for day in days}
        return super().get_latest_tags_by_partition(
            asset_key, event_type, tag_keys, days, before_cursor, after_cursor
        )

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
        if dagster.__version__ != TESTED_DAGSTER:
            return SqliteRunStorage.from_local(inst_data=inst_data, **config_value)
        if not path.exists():
            SqliteRunStorage.from_local(**config_value)  # which makes the tables
        # Spares a read of every Alembic script.
        return cls(f"sqlite:///{path}", inst_data)

    @cached_property
    def _kept(self) -> sql.Engine:
        return _engine(Path(self._conn_string.removeprefix("sqlite:///")))

    @contextmanager
    def connect(self) -> Iterator[sql.Connection]:
        with self._kept.begin() as connection:
            yield connection

    def add_backfill(self, partition_backfill: "PartitionBackfill") -> None:
        """A backfill issues no plan, and Dagster would fail it for an asset that it left unmade."""
        data = partition_backfill.asset_backfill_data
        if data and (keys := data.target_subset.asset_keys - {dagster.AssetKey(ISSUED_PLAN)}):
            data = data._replace(target_subset=data.target_subset.filter_asset_keys(keys))
            partition_backfill = partition_backfill._replace(
                asset_backfill_data=data, asset_selection=sorted(keys)
            )
        super().add_backfill(partition_backfill)

    def dispose(self) -> None:
        self._kept.dispose()
