from collections import Counter
from dataclasses import replace
from datetime import timedelta

import dagster as dg
import polars as pl
import pytest
from dagster._core.execution.backfill import PartitionBackfill
from polars.testing import assert_frame_equal

from health_assets.actions.demo.athlete import write_history
from health_assets.orchestration.days import BACKFILL, PARTITION
from health_assets.orchestration.history import first_partition, run_id_for
from health_assets.orchestration.instance import open_instance
from health_assets.orchestration.runs import backfill
from health_assets.pipeline.loop import graph, make, run_stages
from health_assets.pipeline.model import Run, Stage
from health_assets.pipeline.refresh import fresh_store
from health_assets.pipeline.stages import STAGES
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import open_store
from tests.support.runs import definitions, launch


def looped(home, today):
    return run_stages(home, Run(load_settings(home), today, today))


def assert_same(stored, computed):
    assert_frame_equal(stored, computed, check_exact=True)


def assert_stored_as_looped(home, first, today):
    expected = looped(home, today)
    with open_store(home) as store:
        for name, frame in expected.items():
            days = frame.filter(pl.col("date") >= first)
            assert_same(tables.read(store, name, first), days)
    assert expected["synthesis"].height


def test_a_90_day_run_stores_what_the_loop_computes(home, today):
    write_history(home, today, 100)
    first = today - timedelta(89)
    report = backfill(home, first, today)
    assert_stored_as_looped(home, first, today)
    assert [check.passed for check in report.checks] == [True] * 5
    with open_instance(home) as instance:
        assert instance.get_run_by_id(report.run_id).is_success
        for name, stage in graph().items():
            days = instance.get_materialized_partitions(dg.AssetKey(name))
            assert len(days) == (90 if stage.partitioned else 0)
    assert run_id_for(home, first) == report.run_id
    assert run_id_for(home, first - timedelta(1)) is None


def test_each_stage_gives_the_same_from_its_inputs_tables(home, today):
    write_history(home, today, 70)
    run, expected = Run(load_settings(home), today, today), looped(home, today)
    with fresh_store(home) as store:
        stored = {name: tables.read(store, name) for name in graph()}
        for name in STAGES:
            assert_same(make(store, run, name, stored.get), expected[name])


@pytest.fixture
def running_total(monkeypatch):
    """A stage that reads every earlier day of one that stores only its own."""

    def compute(run, snapshot):
        return snapshot.select("date", total=pl.col("sleep_hours").cum_sum())

    described = {"description": "", "group": "signals", "columns": {}}
    total = Stage(name="total", inputs=("snapshot",), compute=compute, **described)
    monkeypatch.setitem(STAGES, "total", total)


@pytest.mark.parametrize("assets", [None, ["total"]])
def test_a_launched_day_stores_what_the_loop_computes(home, today, running_total, assets):
    write_history(home, today, 40)
    day = today - timedelta(1)
    assert launch(home, {PARTITION: str(day)}, assets).success
    with open_store(home) as store:
        for name, frame in looped(home, today).items():
            assert_same(tables.read(store, name, day, day), frame.filter(date=day))
        assert store.value("SELECT total FROM total WHERE date = ?", day) > 200
        assert store.value("SELECT count(*) FROM issued_plans") == 0


def test_a_run_of_today_issues_and_a_backfill_of_today_does_not(hai, home, today):
    assert hai("backfill", "--days", 1).json["days"] == 1
    with open_store(home) as store:
        assert store.value("SELECT count(*) FROM issued_plans") == 0
    assert launch(home, {PARTITION: str(today)}).asset_materializations_for_node("issued_plan")
    with open_store(home) as store:
        assert store.rows("SELECT date FROM issued_plans") == [{"date": today}]


def test_the_morning_computes_each_stage_once(hai, home, today, monkeypatch):
    write_history(home, today, 40)
    computed = Counter()

    def counted(stage):
        def compute(*inputs):
            computed[stage.name] += 1
            return stage.compute(*inputs)

        return replace(stage, compute=compute)

    for name, stage in STAGES.items():
        monkeypatch.setitem(STAGES, name, counted(stage))
    assert hai("daily").json["overall_status"] == "complete"
    assert hai("today", "--json").json["origin"] == "issued"
    # The run added a plan to `standing`.
    again = [n for n, s in STAGES.items() if "standing" in set(s.inputs) - set(s.views)]
    assert computed == dict.fromkeys(STAGES, 1) | dict.fromkeys([*again, "review"], 2)


def test_a_second_morning_run_stores_what_the_loop_computes(hai, home, today):
    write_history(home, today, 40)
    hai("today")
    hai(
        "intake",
        "readiness",
        "--soreness",
        "high",
        "--energy",
        "low",
        "--planned-session-type",
        "tempo",
    )
    assert hai("daily").json["overall_status"] == "complete"
    assert_stored_as_looped(home, today - timedelta(40), today)


def test_a_range_from_before_the_evidence_adds_no_days_to_the_tables(hai, home, today):
    write_history(home, today, 3)
    before = hai("export", "plans").json
    assert hai("backfill", "--days", 6).code == 0
    assert hai("export", "plans").json == before


def test_a_long_range_records_its_last_days_and_says_so(hai, home, today, monkeypatch):
    monkeypatch.setattr("health_assets.orchestration.runs.MAX_RECORDED_DAYS", 2)
    result = hai("backfill", "--days", 500, "--text")
    assert f"only the days from {today - timedelta(1)}" in result.out
    assert result.err.splitlines()[-1].startswith(f"[{len(graph())}/{len(graph())}]")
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


def test_a_backfill_of_every_asset_leaves_out_the_issued_plan(home, today):
    assets = definitions(home).resolve_asset_graph()
    with open_instance(home) as instance:
        asked = PartitionBackfill.from_asset_partitions(
            *("b1", assets, [str(today)], list(assets.get_all_asset_keys()), 0.0, {}, instance),
            *(False, None, None, None),
        )
        instance.add_backfill(asked)
    with open_instance(home) as instance:
        instance.add_backfill(asked._replace(backfill_id="b2"))
        for held in instance.get_backfills():
            targets = held.get_asset_backfill_data(assets).target_subset.asset_keys
            assert {key.to_user_string() for key in targets} == set(graph())
    tags = {PARTITION: str(today), BACKFILL: "b1"}
    assert not launch(home, tags, ["issued_plan"]).get_asset_materialization_events()


def test_an_entry_made_during_the_run_is_in_the_plan_that_it_issues(hai, home, today, monkeypatch):
    write_history(home, today, 20)
    sound = STAGES["insights"]

    def compute(*inputs):
        if not entered:
            entered.append(hai("intake", "log", "--set", "sleep_hours=2"))
        return sound.compute(*inputs)

    entered = []
    monkeypatch.setitem(STAGES, "insights", replace(sound, compute=compute))
    assert hai("daily").json["stages"]["synthesize"]["verdict"] == "rest"
