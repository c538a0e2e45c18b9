from datetime import timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from health_assets.demo.athlete import write_history
from health_assets.orchestration.history import first_partition, run_id_for
from health_assets.orchestration.instance import open_instance
from health_assets.orchestration.request import Request, RunReport
from health_assets.orchestration.run_state import RunState
from health_assets.orchestration.runs import run_days
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.stages import STAGES, Run
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import open_store


def looped(home, today):
    return run_stages(Run(home, load_settings(home), today, today))


def assert_stored_as_looped(home, first, today):
    expected = looped(home, today)
    with open_store(home) as store:
        for name, frame in expected.items():
            days = frame.filter(pl.col("date") >= first)
            assert_frame_equal(tables.read(store, name, first), days)
    assert expected["synthesis"].height


def test_a_90_day_run_stores_what_the_loop_computes(home, today):
    write_history(home, today, 100)
    first = today - timedelta(89)
    report = run_days(home, first, today)
    assert_stored_as_looped(home, first, today)
    assert [check.passed for check in report.checks] == [True] * 5
    with open_instance(home) as instance:
        assert instance.get_run_by_id(report.run_id).is_success
        for key in instance.all_asset_keys():
            assert len(instance.get_materialized_partitions(key)) == 90
    assert run_id_for(home, first) == report.run_id
    assert run_id_for(home, first - timedelta(1)) is None


def test_one_day_runs_store_what_the_loop_computes(home, today):
    write_history(home, today, 40)
    for day in (today - timedelta(1), today):
        run_days(home, day, day, issue=False)
    assert_stored_as_looped(home, today - timedelta(1), today)


@pytest.mark.slow
def test_each_of_90_days_computed_alone_equals_the_loop(home, today, start_validator):
    """The assets' own computation, without the seconds that Dagster adds to each run."""
    write_history(home, today, 90)
    expected, settings = looped(home, today), load_settings(home)
    with open_store(home):  # held open, so that no stage pays for opening it
        for day in (today - timedelta(back) for back in range(90)):
            state = RunState(
                Run(home, settings, day, day), Request(), start_validator(), RunReport("", day)
            )
            for name, stage in STAGES.items():
                frame = state.compute(stage, [state.frames[each] for each in stage.inputs])
                ours, theirs = state.own_days(frame), state.own_days(expected[name])
                if not ours.equals(theirs):
                    assert_frame_equal(ours, theirs)


def test_a_run_of_today_issues_and_a_backfill_of_today_does_not(hai, home, today):
    assert hai("backfill", "--days", 1).json["days"] == 1
    with open_store(home) as store:
        assert store.value("SELECT count(*) FROM issued_plans") == 0
    run_days(home, today, today)
    with open_store(home) as store:
        assert store.rows("SELECT date FROM issued_plans") == [{"date": today}]


def test_a_long_range_records_its_last_days_and_says_so(hai, home, today, monkeypatch):
    monkeypatch.setattr("health_assets.orchestration.runs.MAX_RECORDED_DAYS", 2)
    result = hai("backfill", "--days", 500, "--text")
    assert f"only the days from {today - timedelta(1)}" in result.out
    assert result.err.splitlines()[-1].startswith(f"[{len(STAGES)}/{len(STAGES)}]")
    assert first_partition(home) == today - timedelta(499)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ((), "either --days"),
        (("--days", 3, "--from", "2026-01-01"), "either --days"),
        (("--days", 10**12), "reaches before"),
        (("--from", "2026-01-01", "--to", "2999-01-01"), "in the future"),
        (("--from", "2026-01-02", "--to", "2026-01-01"), "Swap"),
    ],
)
def test_a_bad_range_is_refused(hai, home, flags, said):
    result = hai("backfill", *flags)
    assert (result.code, said in result.err) == (1, True)
    assert not home.dagster_dir.exists()
