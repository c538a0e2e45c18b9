from collections import defaultdict

import polars as pl
import pytest

from health_assets.actions.demo.athlete import write_history
from health_assets.pipeline.lineage import catalogue, inputs_of
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.pipeline.stages import STAGES
from health_assets.settings.model import Settings


def test_every_column_is_described_and_reads_only_columns_that_exist():
    columns = catalogue(Settings())
    assert [name for name, column in columns.items() if not column.description] == []
    assert {read for column in columns.values() for read in column.reads} - set(columns) == set()


def test_a_verdict_is_followed_to_the_night_and_to_a_breaker_of_ones_own(hai, home):
    home.create()
    home.settings_path.write_text(
        '[circuit_breakers.restless]\nmetric = "spend"\noperator = ">"\nvalue = 9\n'
        'authority = "firm"\n'
    )
    reached = {each["column"] for each in hai("lineage", "plans.verdict").json["upstream"]}
    assert reached >= {"breakers.ceilings", "pull.sleep_hours", "clean.spend"}
    assert "clean.hrv_rmssd_ms → windows" in hai("lineage", "snapshot.hrv_baseline", "--text").out
    ways = hai("lineage", "plans.verdict", "--text").out.splitlines()
    (night,) = (way for way in ways if way.startswith("  clean.sleep_hours"))
    assert "→ snapshot.sleep_duration → breakers." in night
    unknown = hai("lineage", "verdict")
    assert (unknown.code, "synthesis.verdict" in unknown.err) == (1, True)


@pytest.mark.slow
def test_no_column_changes_with_an_input_that_its_lineage_leaves_out(home, today):
    write_history(home, today, 120)
    run, columns = Run(Settings(), today, today), catalogue(Settings())
    frames, changed = run_stages(home, run), []
    for name, stage in STAGES.items():
        if {"pull", "calendar", "standing"} & {*stage.inputs}:
            continue  # a row's kind says what its other cells mean, so none can move alone
        by_inputs = defaultdict(list)
        for each in frames[name].drop("date", "domain", strict=False).columns:
            by_inputs[frozenset(inputs_of(f"{name}.{each}", columns))].append(each)
        for reads, made in by_inputs.items():
            inputs = (shuffled(frames[table], table, reads) for table in stage.inputs)
            again = stage.compute(run, *inputs)
            changed += (f"{name}.{n}" for n in made if not again[n].equals(frames[name][n]))
    assert changed == []


def shuffled(frame, table, but):
    kept = (name for name in frame.columns if f"{table}.{name}" in but or table == "intake")
    return frame.with_columns(pl.exclude("date", "domain", *kept).shuffle(seed=1))
