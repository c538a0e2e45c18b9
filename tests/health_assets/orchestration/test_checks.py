"""Each planted fault turns its check red, and nothing after it runs."""

import asyncio
import re
import shlex
from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest
from dagster import (
    AssetCheckEvaluation,
    AssetCheckKey,
    AssetKey,
    AssetMaterialization,
    DagsterEvent,
    DagsterEventType,
)
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationPlanned,
)
from dagster._core.loader import LoadingContextForTest
from dagster._core.storage.asset_check_execution_record import AssetCheckExecutionRecord
from dagster._core.test_utils import create_run_for_test

from health_assets.actions.demo.athlete import write_history
from health_assets.actions.issue import issue
from health_assets.ledger.reviews import record_for
from health_assets.orchestration.daily import Request, daily
from health_assets.orchestration.days import PARTITION, RANGE_END, RANGE_START
from health_assets.orchestration.instance import open_instance
from health_assets.orchestration.runs import backfill
from health_assets.pipeline.checks import CHECKS
from health_assets.pipeline.refresh import fresh_store
from health_assets.pipeline.stages import STAGES
from health_assets.store import journal
from health_assets.store.database import connect_unguarded, open_store
from health_assets.store.journal import Entry
from sources.errors import HaiError
from tests.support.runs import definitions, launch


@pytest.fixture(autouse=True)
def _history(home, today):
    write_history(home, today, 5)


def stopped_by(check, home, today):
    """The error's message."""
    with pytest.raises(HaiError) as caught:
        daily(home, Request(today))
    assert caught.value.invariant == check
    with open_instance(home) as instance:
        run = instance.get_runs(limit=1)[0]
        events = [log.dagster_event for log in instance.all_logs(run.run_id) if log.dagster_event]
    assert run.is_failure
    evaluated = DagsterEventType.ASSET_CHECK_EVALUATION
    results = [event.event_specific_data for event in events if event.event_type == evaluated]
    assert [result.check_name for result in results if not result.passed] == [check]
    assert "synthesis" not in [event.step_key for event in events if event.is_step_start]
    assert b'"kind": "plan"' not in home.journal_path.read_bytes()
    return caught.value.message


def plant(home, entry):
    with open_store(home) as store:
        store.append(entry)


def test_a_gap_in_the_migrations(home, today):
    with connect_unguarded(home) as db:
        db.execute("DELETE FROM schema_migrations WHERE version = 1")
    assert "[1] are missing" in stopped_by("migrations_contiguous", home, today)


def test_an_outcome_that_is_no_boolean_until_it_is_corrected(home, today):
    said = {"recommendation_id": "rec_1", "followed_recommendation": 1}
    plant(home, Entry("first", "outcome", today, said))
    line = len(home.journal_path.read_bytes().splitlines())
    assert f"journal line {line} has 1.\n" in stopped_by("outcomes_strict_booleans", home, today)
    plant(
        home, Entry("second", "outcome", today, said | {"followed_recommendation": True}, "first")
    )
    assert all(check.passed for check in backfill(home, today, today).checks)


def test_an_impossible_value_even_after_a_refresh(home, today):
    day = today - timedelta(2)
    plant(home, Entry("typo", "log", day, {"values": {"sleep_hours": 40}}))
    with fresh_store(home):
        pass
    assert f"{day} has 40" in stopped_by("evidence_valid", home, today)


def test_a_doubled_day_and_a_future_one(home, today, monkeypatch):
    sound, tomorrow = STAGES["clean"], today + timedelta(1)

    def faulty(*inputs):
        frame = sound.compute(*inputs)
        return pl.concat([frame, frame.tail(1), frame.tail(1).with_columns(date=tomorrow)])

    monkeypatch.setitem(STAGES, "clean", replace(sound, compute=faulty))
    message = stopped_by("evidence_valid", home, today)
    assert f"only one row: {today}" in message
    assert f"after today, {today}: {tomorrow}" in message


def test_an_action_of_another_domain(home, today):
    said = {"domain": "sleep", "action": "cross_train_instead", "confidence": "low"}
    plant(home, Entry("stray", "proposal", today, said))
    assert 'sleep has "cross_train_instead"' in stopped_by("proposals_valid", home, today)


def shown(home):
    """Each check as the UI shows it: what `executionForLatestMaterialization` resolves to."""
    with open_instance(home) as instance:
        loading = LoadingContextForTest(instance)

        async def status(key):
            record = await AssetCheckExecutionRecord.gen(loading, key)
            if record and await record.targets_latest_materialization(loading):
                return (await record.resolve_status(loading)).value
            return None

        keys = {(c.stage, c.name): AssetCheckKey(AssetKey(c.stage), c.name) for c in CHECKS}

        async def statuses():
            return {name: await status(key) for name, key in keys.items()}

        return asyncio.run(statuses())


def test_a_failure_in_the_second_of_the_last_materialization_is_red(home):
    with open_instance(home) as instance:
        run, key = create_run_for_test(instance), (AssetKey("clean"), "evidence_valid")
        instance.report_runless_asset_event(AssetMaterialization("clean"))
        for kind, data in {
            "ASSET_CHECK_EVALUATION_PLANNED": AssetCheckEvaluationPlanned(
                asset_key=key[0], check_name=key[1]
            ),
            "ASSET_CHECK_EVALUATION": AssetCheckEvaluation(*key, False, {}),
        }.items():
            event = DagsterEvent(kind, run.job_name, event_specific_data=data)
            instance.report_dagster_event(event, run.run_id)
    assert shown(home)["clean", "evidence_valid"] == "FAILED"


def spoil_an_outcome(home, today):
    day = today - timedelta(1)
    issue(home, day)
    record_for(home, day, "recovery", {"followed_recommendation": False})
    said = record_for(home, day, "sleep", {"followed_recommendation": True}).data
    spoilt = said | {"followed_recommendation": "yes", "duration_minutes": 30}
    plant(home, Entry("spoilt", "outcome", day, spoilt))


def drop_a_migration(home, today):
    with connect_unguarded(home) as db:
        db.execute("DELETE FROM schema_migrations WHERE version = 1")


@pytest.mark.parametrize(
    ("spoil", "name"),
    [(spoil_an_outcome, "outcomes_strict_booleans"), (drop_a_migration, "migrations_contiguous")],
)
def test_only_the_failed_check_is_red_whatever_ran_last(home, today, spoil, name):
    earlier = {RANGE_START: str(today - timedelta(3)), RANGE_END: str(today - timedelta(2))}
    for tags in ({PARTITION: str(today)}, earlier):
        assert launch(home, tags, ["pull", "intake"]).success
    spoil(home, today)
    failed = launch(home, {PARTITION: str(today)})
    red = {key: status for key, status in shown(home).items() if status not in (None, "SUCCEEDED")}
    assert red == {(c.stage, c.name): "FAILED" for c in CHECKS if c.name == name}
    with open_instance(home) as instance:
        assert "`hai " in instance.get_run_by_id(failed.run_id).tags["hai/failure"]
    assert not launch(home, earlier, ["synthesis"]).success


def test_no_command_issues_until_the_printed_command_has_mended_it(hai, home, today):
    spoil_an_outcome(home, today)
    refused = hai("synthesize")
    assert (refused.code, "outcomes_strict_booleans" in refused.err) == (1, True)
    assert hai(*shlex.split(re.search("`hai (.*?)`", refused.err)[1])).code == 0
    assert hai("synthesize").json["changed"]
    said = {row["domain"]: row for row in hai("export", "outcomes").json}
    assert said["recovery"]["followed_recommendation"] is False
    assert (said["sleep"]["followed_recommendation"], said["sleep"]["duration_minutes"]) == (
        True,
        30,
    )


def test_a_cancelled_run_hides_no_red_check(home, today):
    spoil_an_outcome(home, today)
    assert not launch(home, {PARTITION: str(today)}).success
    with open_instance(home) as instance:
        job = definitions(home).resolve_job_def("daily")
        instance.report_run_canceled(instance.create_run_for_job(job, tags={PARTITION: str(today)}))
    assert shown(home)["intake", "outcomes_strict_booleans"] == "FAILED"


@pytest.mark.parametrize("projected", [True, False])
def test_the_doctor_names_a_check_that_blocks_every_plan(hai, home, today, projected):
    assert hai("doctor", "--json").json["checks"]["plan"]["status"] == "ok"
    typo = Entry("typo", "log", today - timedelta(2), {"values": {"sleep_hours": 40}})
    plant(home, typo) if projected else journal.append(home, [typo])
    before, told = home.db_path.read_bytes(), hai("doctor", "--text")
    assert told.code and "evidence_valid" in told.out and "--set sleep_hours=VALUE" in told.out
    assert home.db_path.read_bytes() == before
