import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing

import dagster as dg
import pytest
from dagster import DagsterRunStatus
from dagster._core.events import EngineEventData
from dagster._core.test_utils import create_run_for_test
from dagster._utils.error import SerializableErrorInfo

from health_assets.base.home import Home
from health_assets.orchestration import event_log, upkeep
from health_assets.orchestration.days import RANGE_END, RANGE_START
from health_assets.orchestration.history import run_id_for
from health_assets.orchestration.instance import open_instance


@dg.asset(check_specs=[dg.AssetCheckSpec("sound", asset="tiny")])
def tiny() -> dg.MaterializeResult:
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])


def materialize(instance):
    return dg.materialize([tiny], instance=instance).run_id


def count(path, table):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_the_stock_storage_takes_over_under_another_dagster(home, monkeypatch):
    assert dg.__version__ == event_log.TESTED_DAGSTER
    with open_instance(home) as instance:
        assert type(instance.event_log_storage) is event_log.EventLog
        assert not instance.telemetry_enabled
        ours = materialize(instance)
    monkeypatch.setattr(event_log, "TESTED_DAGSTER", "0")
    with open_instance(home) as instance:
        assert not isinstance(instance.event_log_storage, event_log.EventLog)
        stock = materialize(instance)
        kinds = [[log.dagster_event_type for log in instance.all_logs(id)] for id in (ours, stock)]
    assert kinds[0] == kinds[1] != []


@pytest.mark.filterwarnings("ignore::dagster.BetaWarning")
def test_data_versions_are_those_that_the_stock_storage_gives(tmp_path, monkeypatch):
    days = dg.DailyPartitionsDefinition("2025-03-01", "2025-03-09")
    declared = {"partitions_def": days, "backfill_policy": dg.BackfillPolicy.single_run()}
    week_before = dg.TimeWindowPartitionMapping(start_offset=-7)

    @dg.asset(config_schema={"version": str}, **declared)
    def first(context) -> dg.MaterializeResult:
        version = context.op_execution_context.op_config["version"]
        return dg.MaterializeResult(data_version=dg.DataVersion(version))

    @dg.asset(deps=[first], code_version="1", **declared)
    def same_days() -> None: ...

    @dg.asset(
        deps=[dg.AssetDep(first, partition_mapping=week_before)], code_version="1", **declared
    )
    def earlier_days_too() -> None: ...

    def versions(folder):
        assets, found = [first, same_days, earlier_days_too], []
        with open_instance(Home.at(tmp_path / folder)) as instance:
            for start, end, chosen in [(1, 4, assets), (4, 4, assets), (3, 4, assets[1:])]:
                tags = {RANGE_START: f"2025-03-0{start}", RANGE_END: f"2025-03-0{end}"}
                config = {"ops": {"first": {"config": {"version": str(start)}}}}
                config = config if first in chosen else {}
                run = dg.materialize(assets, config, instance, tags=tags, selection=chosen)
                for event in run.get_asset_materialization_events():
                    found.append((event.asset_key, event.partition, event.materialization.tags))
        return [(key, day, tags["dagster/data_version"]) for key, day, tags in found]

    ours = versions("ours")
    monkeypatch.setattr(event_log, "TESTED_DAGSTER", "0")
    assert set(ours) == set(versions("stock"))
    # The two given, and a hash for each run of days read: 1111, 4, 1114 and 14.
    assert len({version for *_, version in ours}) == 6


@pytest.mark.parametrize("name", ["runs.db", "event_log.db", "schedules/schedules.db"])
def test_a_damaged_history_is_set_aside(home, name):
    open_instance(home).dispose()
    (home.dagster_dir / name).write_bytes(b"garbage" * 1000)
    with open_instance(home) as instance:
        assert instance.get_run_by_id(materialize(instance)).is_success
    assert (home.damaged_dir / "dagster" / name).exists()


def test_only_a_run_whose_process_died_is_swept(home):
    held, launching = str(uuid.uuid4()), str(uuid.uuid4())
    marker = home.dagster_dir / "running" / held
    script = "import sys, filelock; k = filelock.FileLock(sys.argv[1]); k.acquire(); input('\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with open_instance(home) as instance:
        create_run_for_test(instance, run_id=held, status=dg.DagsterRunStatus.STARTED)
        create_run_for_test(instance, run_id=launching, status=dg.DagsterRunStatus.STARTING)
        marker.parent.mkdir()
        marker.touch()
        with subprocess.Popen([sys.executable, "-uc", script, f"{marker}.lock"], **pipes) as owner:
            owner.stdout.readline()
            assert upkeep.sweep(instance) == []
            owner.kill()
        assert upkeep.sweep(instance) == [held]
        assert instance.get_run_by_id(held).is_failure
        assert upkeep.sweep(instance, grace_s=0) == [launching]


@pytest.mark.parametrize("limit", ["MAX_RUNS", "MAX_RUN_DAYS"])
def test_old_runs_go_with_all_they_stored(home, today, monkeypatch, limit):
    monkeypatch.setattr(upkeep, limit, 1)
    with open_instance(home) as instance:
        old, new = materialize(instance), materialize(instance)
        instance.add_run_tags(old, {"dagster/partition": str(today)})
        assert run_id_for(home, today) == old
        assert upkeep.prune(instance) == [old]
        assert instance.get_run_ids() == [new]
        assert instance.all_logs(old) == []
        assert instance.get_job_snapshot(instance.get_run_by_id(new).job_snapshot_id)
    assert count(home.dagster_dir / "event_log.db", "asset_check_executions") == 1
    assert run_id_for(home, today) is None


def test_a_run_that_could_not_start_says_why(home):
    home.create()
    with open_instance(home) as instance:
        run = create_run_for_test(instance)
        error = SerializableErrorInfo("OSError: No process could start.\n", [], "OSError")
        # As Dagster's queue reports it.
        instance.report_engine_event("Caught an error.", run, EngineEventData.engine_error(error))
        instance.report_run_failed(run)
        assert instance.get_run_by_id(run.run_id).tags["hai/failure"] == "No process could start."


def test_a_mistyped_range_pushes_no_real_run_out(home):
    home.create()
    years = {RANGE_START: "1990-01-01", RANGE_END: "2026-01-01"}
    with open_instance(home) as instance:
        create_run_for_test(instance, status=DagsterRunStatus.SUCCESS)
        typo = create_run_for_test(instance, tags=years, status=DagsterRunStatus.FAILURE)
        assert upkeep.prune(instance) == []
        create_run_for_test(instance, status=DagsterRunStatus.SUCCESS)
        assert upkeep.prune(instance) == [typo.run_id]
