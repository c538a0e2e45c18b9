import os
import time
from datetime import timedelta

import dagster as dg
import pytest
from dagster._core.test_utils import create_run_for_test

from health_assets.actions.demo.athlete import write_history
from health_assets.base import clock
from health_assets.orchestration.automation import automation
from health_assets.orchestration.current import keep_current
from health_assets.orchestration.days import PARTITION
from health_assets.orchestration.instance import open_instance
from health_assets.settings.load import load_settings
from tests.support.runs import definitions, launch

FAILURE, SUCCESS = dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.SUCCESS


@pytest.fixture
def instance(home):
    with open_instance(home) as opened:
        yield opened


@pytest.fixture
def tick(home, instance, monkeypatch):
    """A sensor's request, or why it made none, some minutes from now."""
    defs = dg.Definitions.merge(definitions(home), automation(home, load_settings(home).schedule))
    now = time.time

    def evaluate(name, minutes=0):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: now() + 60 * minutes)
            context = dg.build_sensor_context(instance, definitions=defs)
            said = defs.resolve_sensor_def(name).evaluate_tick(context)
        return said.skip_message or said.run_requests[0]

    return evaluate


def test_a_dropped_file_is_tried_until_a_run_succeeds(hai, instance, tick, tmp_path):
    folder = tmp_path / "drops"
    hai("config", "set", "pull.drop_folder", folder)
    assert "does not exist" in tick("drop_folder")
    folder.mkdir()
    assert "no new file" in tick("drop_folder")
    (folder / "days.csv").write_text("date,steps\n")
    os.utime(folder / "days.csv", (0, 0))
    tags = tick("drop_folder").tags
    create_run_for_test(instance, tags=tags, status=FAILURE)
    assert "tried again" in tick("drop_folder")
    assert tick("drop_folder", minutes=1).tags == tags
    # As after a run that imported the file, and failed later.
    (folder / "days.csv").unlink()
    assert isinstance(tick("drop_folder", minutes=1), dg.RunRequest)
    create_run_for_test(instance, tags=tags, status=SUCCESS)
    assert "no new file" in tick("drop_folder", minutes=1)


def test_the_morning_is_planned_again_until_the_night_comes(
    hai, home, today, instance, tick, monkeypatch
):
    hai("config", "set", "schedule.hour", 5)
    six = clock.now().astimezone(clock.zone(home)).replace(hour=6)
    monkeypatch.setattr(clock, "now", lambda: six)
    (morning,) = automation(home, load_settings(home).schedule).schedules
    assert morning.cron_schedule == "0 5 * * *"
    assert "has not run" in tick("late_night")
    tags = {PARTITION: str(today), "dagster/schedule_name": "morning"}
    create_run_for_test(instance, tags=tags, status=SUCCESS)
    hai("synthesize")
    assert "Waiting" in tick("late_night", minutes=29)
    assert tick("late_night", minutes=31).partition_key == str(today)
    hai("config", "set", "schedule.wait_hours", 0.5)
    assert "did not come" in tick("late_night", minutes=31)
    hai("intake", "log", "--set", "sleep_hours=7", "--set", "resting_hr=50")
    hai("synthesize")
    assert "has the night" in tick("late_night", minutes=31)


def test_dagster_shows_the_plan_that_was_issued(hai, home, today, instance):
    def shown():
        keep_current(home, instance)
        wanted = dg.AssetRecordsFilter(dg.AssetKey("synthesis"), [str(today)])
        records = instance.fetch_materializations(wanted, 9).records
        return [record.asset_materialization.metadata["plan"].value for record in records]

    write_history(home, today, 40)
    hai("intake", "log", "--set", "sleep_hours=3")
    assert launch(home, {PARTITION: str(today)}).success
    (rest,) = shown()
    assert rest.startswith("# Rest")
    hai("intake", "log", "--set", "sleep_hours=8", "--set", "hrv_rmssd_ms=15")
    hai("synthesize")
    assert "slept 8" in shown()[0]
    rule = hai("today", "--json").json["alarms"][0]["rule_id"]
    assert hai("override", rule, "--reason", "my own words").code == 0
    assert "overrode" in shown()[0]
    assert "my own words" not in shown()[0]
    assert len(shown()) == 3


def test_dagster_follows_a_correction_that_issues_nothing(hai, home, today, instance):
    def shown(day):
        keep_current(home, instance)
        wanted = dg.AssetRecordsFilter(dg.AssetKey("synthesis"), [str(day)])
        (newest,) = instance.fetch_materializations(wanted, 1).records
        return newest.asset_materialization.metadata["plan"].value

    yesterday = today - timedelta(1)
    write_history(home, today, 40)
    for day in (yesterday, today):
        hai("intake", "log", "--as-of", day, "--set", "sleep_hours=3")
        assert launch(home, {PARTITION: str(day)}).success
    assert shown(today).startswith("# Rest") and shown(yesterday).startswith("# Rest")
    hai("intake", "log", "--set", "sleep_hours=8")
    assert launch(home, {PARTITION: str(today)}, ["synthesis"]).success
    assert shown(today).startswith("# Rest") and "as it is now" in shown(today)
    for day in (yesterday, today):
        hai("intake", "log", "--as-of", day, "--set", "sleep_hours=2")
        assert shown(day).startswith("# Rest") and "slept 2" in shown(day)
