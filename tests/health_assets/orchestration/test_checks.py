"""Each planted fault turns its check red, and nothing after it runs."""

from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest
from dagster import DagsterEventType

from checks.validator import Validator
from health_assets.demo.athlete import write_history
from health_assets.orchestration.instance import open_instance
from health_assets.orchestration.runs import run_days
from health_assets.pipeline.refresh import fresh_store
from health_assets.pipeline.stages import STAGES
from health_assets.store.database import connect_unguarded, open_store
from health_assets.store.journal import Entry
from sources.errors import HaiError


@pytest.fixture(autouse=True)
def _history(home, today):
    write_history(home, today, 5)


def stopped_by(check, home, today):
    """The error's message."""
    with pytest.raises(HaiError) as caught:
        run_days(home, today, today)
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
    assert f"journal line {line} has 1\n" in stopped_by("outcomes_strict_booleans", home, today)
    plant(
        home, Entry("second", "outcome", today, said | {"followed_recommendation": True}, "first")
    )
    assert all(check.passed for check in run_days(home, today, today, issue=False).checks)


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


def test_a_dead_worker(home, today, monkeypatch):
    dead = Validator()
    dead.process.kill()
    monkeypatch.setattr("health_assets.orchestration.runs.Validator", lambda: dead)
    assert "its process stopped" in stopped_by("evidence_valid", home, today)
