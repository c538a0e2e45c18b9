"""What starts runs by itself while `hai ui` is up.

It waits for the night by the same rule as `hai schedule run`, and leaves messages to that. With
both on, the second run finds the same decision and issues nothing.
"""

import hashlib
import time
from itertools import takewhile

import dagster as dg

from health_assets.actions.schedule.window import awaits_night, window
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.files import pending_drops
from health_assets.ingest.files.drops import drop_folder as folder_of
from health_assets.orchestration.current import keep_current
from health_assets.orchestration.days import PARTITION
from health_assets.orchestration.job import JOB
from health_assets.plans.reading import issued_plan
from health_assets.settings.load import load_settings
from health_assets.settings.model import Schedule
from health_assets.store.database import open_store

_FILES_TAG = "hai/files"
_FIRST_RETRY_S, _LONGEST_RETRY_S = 30, 3600
_ON = dg.DefaultSensorStatus.RUNNING
Decision = dg.RunRequest | dg.SkipReason


def automation(home: Home, schedule: Schedule) -> dg.Definitions:
    @dg.schedule(
        cron_schedule=f"{schedule.minute} {schedule.hour} * * *",
        execution_timezone=clock.zone(home).key,
        job_name=JOB,
        default_status=dg.DefaultScheduleStatus.STOPPED,
    )
    def morning() -> dg.RunRequest:
        """Fetches and issues today's plan, at `schedule.hour` and `schedule.minute`."""
        return _for_today(home)

    @dg.sensor(job_name=JOB, default_status=_ON, minimum_interval_seconds=60)
    def late_night(context: dg.SensorEvaluationContext) -> Decision:
        """After `morning`, fetches and plans again while today's plan lacks the night's data."""
        return _late_night(home, context.instance)

    @dg.sensor(job_name=JOB, default_status=_ON)
    def drop_folder(context: dg.SensorEvaluationContext) -> Decision:
        """Starts a run for today when files appear in `pull.drop_folder`. `pull` imports them."""
        return _drop_folder(home, context.instance)

    @dg.sensor(default_status=_ON)
    def issued_elsewhere(context: dg.SensorEvaluationContext) -> None:
        """Records the plans that commands and pages issue without a run."""
        keep_current(home, context.instance)

    return dg.Definitions(schedules=[morning], sensors=[drop_folder, late_night, issued_elsewhere])


def _for_today(home: Home, tags: dict[str, str] | None = None) -> dg.RunRequest:
    return dg.RunRequest(partition_key=clock.today(home).isoformat(), tags=tags)


def _runs_today(home: Home, instance: dg.DagsterInstance) -> list[dg.RunRecord]:
    """Newest first."""
    today = clock.today(home).isoformat()
    return list(instance.get_run_records(dg.RunsFilter(tags={PARTITION: today})))


def _idle_s(record: dg.RunRecord) -> float:
    is_over = record.dagster_run.is_finished
    return time.time() - record.update_timestamp.timestamp() if is_over else 0


def _late_night(home: Home, instance: dg.DagsterInstance) -> Decision:
    schedule, runs = load_settings(home).schedule, _runs_today(home, instance)
    if not any(run.dagster_run.tags.get("dagster/schedule_name") for run in runs):
        return dg.SkipReason("The schedule `morning` has not run today.")
    with open_store(home) as store:
        if not awaits_night(store, issued_plan(store, clock.today(home))):
            return dg.SkipReason("Today's plan has the night's data.")
    if window(home, schedule).has_closed:
        return dg.SkipReason("The night's data did not come within `schedule.wait_hours`.")
    if _idle_s(runs[0]) < schedule.retry_minutes * 60:
        return dg.SkipReason("Waiting for the night's data.")
    return _for_today(home)


def _drop_folder(home: Home, instance: dg.DagsterInstance) -> Decision:
    settings = load_settings(home)
    if (folder := folder_of(home, settings)) is None:
        return dg.SkipReason("No folder is set: `hai config set pull.drop_folder PATH`.")
    if not folder.is_dir():
        return dg.SkipReason(f"{folder} does not exist. Create it, or change pull.drop_folder.")
    runs = _runs_today(home, instance)
    if runs and not runs[0].dagster_run.is_finished:
        return dg.SkipReason("A run is under way.")
    files = [(path, path.stat().st_mtime_ns) for path in pending_drops(home, settings)]
    key = hashlib.sha256(repr((files, settings.pull.drop_folder_units)).encode()).hexdigest()[:16]
    # A run may fail after it has imported its files, which then still await a plan.
    unplanned = takewhile(lambda run: not run.dagster_run.is_success, runs)
    failed = [run for run in unplanned if _FILES_TAG in run.dagster_run.tags]
    tried = (
        [run for run in runs if run.dagster_run.tags.get(_FILES_TAG) == key] if files else failed
    )
    if not (files or failed):
        return dg.SkipReason("The folder holds no new file.")
    if tried and _idle_s(tried[0]) < min(_FIRST_RETRY_S * 2 ** (len(tried) - 1), _LONGEST_RETRY_S):
        return dg.SkipReason("The last run for these files failed. It will be tried again.")
    return _for_today(home, {_FILES_TAG: key})
