"""The refresh computes only what has changed, and ends where computing everything would."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest
from polars.testing import assert_frame_equal

from health_assets.actions.demo.athlete import write_history
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.refresh import fresh_store
from health_assets.pipeline.stages import STAGES
from health_assets.settings.load import load_settings
from health_assets.store import tables

CHECK_IN = "intake readiness --soreness high --energy low --planned-session-type"


def test_a_check_in_leaves_the_baselines_alone(hai, home, today, monkeypatch):
    write_history(home, today, 30)
    hai("today")
    computed = []

    def watched(stage):
        def compute(*inputs):
            computed.append(stage.name)
            return stage.compute(*inputs)

        return replace(stage, compute=compute)

    for name, stage in STAGES.items():
        monkeypatch.setitem(STAGES, name, watched(stage))
    assert hai(*CHECK_IN.split(), "tempo").code == hai("today").code == 0
    assert "synthesis" in computed
    assert not {"windows", "acwr", "workouts", "sets", "calendar"} & set(computed)


@pytest.mark.slow
def test_any_run_of_changes_leaves_what_a_whole_computation_gives(hai, home, today, monkeypatch):
    write_history(home, today, 130)
    changes = [
        f"{CHECK_IN} intervals",
        f"{CHECK_IN} sick --as-of {today - timedelta(3)}",
        f"intake log --set sleep_hours=4 --as-of {today - timedelta(90)}",
        "intake log --set weight_kg=90",
        "intake gym --session-id s1 --exercise squat --set-number 1 --weight-kg 60 --reps 5",
        f"calendar add {today + timedelta(2)} --sport run --intensity race",
        "intake status unwell",
        "config set calibration.personal false",
        "synthesize",
    ]
    random.Random(0).shuffle(changes)
    for change in changes:
        assert hai(*change.split()).code == 0, change
        with fresh_store(home) as store, monkeypatch.context() as patch:
            # Without the views too, which must take nothing from a stage that it would have read.
            for name, stage in STAGES.items():
                patch.setitem(STAGES, name, replace(stage, views={}))
            for name, whole in run_stages(store, Run(load_settings(home), today, today)).items():
                assert_frame_equal(tables.read(store, name), whole, check_exact=True)
