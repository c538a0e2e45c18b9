from datetime import date

import polars as pl
import pytest

from health_assets.actions.demo.athlete import write_history
from health_assets.base.home import Home
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings


@pytest.fixture(scope="module", params=[date(2024, 3, 31), date(2025, 1, 1)], ids=str)
def days(request, tmp_path_factory):
    home, today = Home.at(tmp_path_factory.mktemp("demo")), request.param
    write_history(home, today)
    frames = run_stages(home, Run(load_settings(home), today, today), "synthesis")
    verdicts = frames["synthesis"].select("date", "verdict").unique()
    return frames["snapshot"].join(verdicts, on="date", maintain_order="left")


def test_today_is_an_easy_day_after_a_short_night_with_low_hrv(days):
    today = days.row(-1, named=True)
    assert (today["planned_session_type"], today["verdict"]) == ("intervals_4x4", "easy")
    assert today["sleep_hours"] == 6.6
    assert today["hrv_ratio_vs_baseline"] == pytest.approx(0.86, abs=0.01)
    assert today["hrv_ms"] < today["hrv_normal_low_ms"]


def test_most_days_are_good_with_one_load_spike_and_one_run_of_bad_nights(days):
    def spells(happened):
        return days.select((happened.fill_null(False).cast(pl.Int8).diff() == 1).sum()).item()

    assert days.height == 90
    assert (days["verdict"] == "go").mean() > 0.6
    assert spells(pl.col("acwr_ratio") >= 1.5) == 1
    assert spells(pl.col("consecutive_poor_sleep") >= 2) == 1


def test_every_lift_is_in_the_catalogue(days):
    assert days["unmatched_exercise_count"].max() == 0
