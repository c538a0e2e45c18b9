"""What starts runs by itself while `hai ui` is up."""

import hashlib

import dagster as dg

from health_assets import clock
from health_assets.home import Home
from health_assets.importing import pending_drops
from health_assets.orchestration.job import JOB
from health_assets.settings.load import load_settings


def morning_schedule(home: Home) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron_schedule="0 7 * * *",
        execution_timezone=clock.zone(home).key,
        job_name=JOB,
        default_status=dg.DefaultScheduleStatus.STOPPED,
    )
    def morning() -> dg.RunRequest:
        """Fetches and issues today's plan at 07:00."""
        return dg.RunRequest(partition_key=clock.today(home).isoformat())

    return morning


def drop_folder_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(job_name=JOB, default_status=dg.DefaultSensorStatus.RUNNING)
    def drop_folder() -> dg.RunRequest | dg.SkipReason:
        """Starts a run for today when files appear in `pull.drop_folder`. `pull` imports them."""
        settings = load_settings(home)
        if not settings.pull.drop_folder:
            return dg.SkipReason("No folder is set: `hai config set pull.drop_folder PATH`.")
        files = [(path, path.stat().st_mtime_ns) for path in pending_drops(home, settings)]
        if not files:
            return dg.SkipReason("The folder holds no new file.")
        # The key keeps a long import from being asked for again at each tick.
        key = hashlib.sha256(repr((files, settings.pull.drop_folder_units)).encode()).hexdigest()
        return dg.RunRequest(key, partition_key=clock.today(home).isoformat())

    return drop_folder
