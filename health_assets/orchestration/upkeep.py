"""Keeps the run history sound: no dead run holds the queue, and old runs go."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import sqlalchemy as sql
from dagster import DagsterInstance, DagsterRun, DagsterRunStatus, RunsFilter
from dagster._core.storage.event_log import SqlEventLogStorage
from dagster._core.storage.runs import SqlRunStorage
from filelock import FileLock, Timeout

from health_assets.orchestration.days import RANGE_END, RANGE_START
from sources.errors import InputError

MAX_RUNS = 400
MAX_RUN_DAYS = 1200
# A run launched from the UI takes its lock only once its process has imported the code.
LAUNCH_GRACE_S = 120

_DISK_FAULTS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)
_UNDER_WAY = [
    DagsterRunStatus.NOT_STARTED,
    DagsterRunStatus.STARTING,
    DagsterRunStatus.STARTED,
    DagsterRunStatus.CANCELING,
]


@contextmanager
def alive(instance: DagsterInstance, run_id: str) -> Iterator[None]:
    """Hold the run's lock, which the system frees however the process ends."""
    marker = _marker(instance, run_id)
    if marker.exists():  # a command takes it before its run begins
        yield
        return
    marker.parent.mkdir(exist_ok=True)
    with FileLock(marker.with_suffix(".lock")):
        marker.touch()
        # An error leaves the marker: on a full disk, Dagster cannot record that the run failed.
        yield
        marker.unlink(missing_ok=True)
    marker.with_suffix(".lock").unlink(missing_ok=True)


def sweep(instance: DagsterInstance, grace_s: float = LAUNCH_GRACE_S) -> list[str]:
    """Fail the runs whose process has died, and return their ids."""
    swept, folder = [], _marker(instance, "any").parent
    dead = [path for path in folder.glob("*") if not path.suffix and _is_dead(path)]
    for record in instance.get_run_records(RunsFilter(statuses=_UNDER_WAY)):
        run, marker = record.dagster_run, _marker(instance, record.dagster_run.run_id)
        overdue = time.time() - record.update_timestamp.timestamp() >= grace_s
        if marker not in dead and (marker.exists() or not overdue):
            continue
        latest = instance.get_run_by_id(run.run_id)
        if latest and not latest.is_finished:
            instance.report_run_failed(run, "Its process ended before the run did.")
            swept.append(run.run_id)
    for marker in dead:
        marker.unlink(missing_ok=True)
        marker.with_suffix(".lock").unlink(missing_ok=True)
    return swept


def prune(instance: DagsterInstance) -> list[str]:
    """Delete the oldest finished runs beyond either limit, and return their ids."""
    days, pruned = 0, []
    for position, run in enumerate(instance.get_runs(), 1):
        # A mistyped range fails at once. It goes, and must not push the real runs out.
        is_mistyped = run.is_failure and _days(run) > MAX_RUN_DAYS
        days += 0 if is_mistyped else _days(run)
        is_spare = is_mistyped or position > MAX_RUNS or days > MAX_RUN_DAYS
        if run.is_finished and position > 1 and is_spare:
            _delete(instance, run.run_id)
            pruned.append(run.run_id)
    return pruned


def refuse_disk_fault(error: BaseException | None, folder: Path) -> None:
    """Raise a plain error if `error` began with the disk refusing one of Dagster's writes."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS:
            raise InputError(
                f"Cannot write the run history in {folder} ({error}). Free some disk space, or "
                "make the folder writable, and try again."
            ) from None
        error = error.__cause__ or error.__context__


def _days(run: DagsterRun) -> int:
    try:
        first, last = (date.fromisoformat(run.tags[tag]) for tag in (RANGE_START, RANGE_END))
    except (KeyError, ValueError):
        return 1
    return max((last - first).days + 1, 1)


def _delete(instance: DagsterInstance, run_id: str) -> None:
    """Dagster's own delete leaves the run's check results and snapshots behind."""
    events, runs = instance.event_log_storage, instance.run_storage
    assert isinstance(events, SqlEventLogStorage) and isinstance(runs, SqlRunStorage)
    with events.index_connection() as db:
        db.execute(
            sql.text("DELETE FROM asset_check_executions WHERE run_id = :id"), {"id": run_id}
        )
    run = instance.get_run_by_id(run_id)
    instance.delete_run(run_id)
    unused = sql.text(
        "DELETE FROM snapshots WHERE snapshot_id = :id "
        "AND NOT EXISTS (SELECT 1 FROM runs WHERE instr(run_body, :id))"
    )
    with runs.connect() as db:
        for snapshot in (run.job_snapshot_id, run.execution_plan_snapshot_id) if run else ():
            db.execute(unused, {"id": snapshot})


def _marker(instance: DagsterInstance, run_id: str) -> Path:
    return Path(instance.root_directory, "running", run_id)


def _is_dead(marker: Path) -> bool:
    try:
        with FileLock(marker.with_suffix(".lock"), timeout=0):
            return marker.exists()  # it may have ended well just now
    except Timeout:
        return False
