from dataclasses import fields
from datetime import date, timedelta

import polars as pl
import pytest

from synthesis.insight_kinds import KINDS, Insight
from synthesis.insights import insights
from synthesis.settings import SynthesisSettings

DAY = date(2026, 3, 14)
NUMBERS = ("hrv_z_30d", "resting_hr_z_30d", "sleep_z_30d", "load_z_30d", "resting_hr_trend_sd")
NUMBERS += ("sleep_deep_z_30d", "sleep_rem_z_30d", "sleep_light_z_30d")
SCHEMA = dict.fromkeys((*NUMBERS, "hr_recovery_rank", "score"), pl.Float64)
SCHEMA |= {"date": pl.Date, "own_short_nights_streak": pl.Int64, "load_is_estimated": pl.Boolean}


def found(*days, **limits):
    rows = [day | {"date": DAY + timedelta(n)} for n, day in enumerate(days)]
    frame = pl.DataFrame(rows, schema=SCHEMA)
    settings = SynthesisSettings.model_validate({"insights": limits})
    made_from = pl.lit(["sleep", "hrv", "temperature"])
    scores = frame.select("date", recovery_score="score").with_columns(made_from=made_from)
    return insights(frame.drop("score"), scores, settings)


@pytest.mark.parametrize(
    ("signal", "kind", "notable", "usual"),
    [
        ("hrv_z_30d", "hrv_drop", -1.5, -1.49),
        ("hrv_z_30d", "hrv_drop", -4, 4),
        ("score", "recovery_low", 49, 50),
        ("resting_hr_trend_sd", "resting_hr_trend", 1, 0.99),
        ("resting_hr_trend_sd", "resting_hr_trend", -1, 0),
        ("hr_recovery_rank", "heart_rate_recovery", 0.1, 0.11),
        ("hr_recovery_rank", "heart_rate_recovery", 0.9, 0.89),
        ("own_short_nights_streak", "short_sleep_streak", 3, 2),
    ],
)
def test_a_state_is_notable_from_its_threshold(signal, kind, notable, usual):
    rows = found({signal: notable}, {signal: usual}, {}).filter("notable")
    assert rows.select("id", "date", "kind").rows() == [(f"{kind}_{DAY}", DAY, kind)]


def test_load_from_heart_rate_is_derived_from_resting_heart_rate_too():
    rows = found(*({"load_z_30d": 1, "load_is_estimated": own} for own in (False, True)))
    assert rows["categories"].to_list() == [["workouts"], ["workouts", "resting_hr"]]


def test_a_threshold_is_a_setting():
    assert found({"hrv_z_30d": -1.2}, hrv_drop_sd=1.0)["kind"].to_list() == ["hrv", "hrv_drop"]


def test_daily_states_compare_the_person_with_their_past():
    rows = found({"hrv_z_30d": -1.84, "sleep_z_30d": 0.01, "load_z_30d": 0.7, "score": 57})
    assert rows.filter(~pl.col("notable")).select("what", "direction").rows() == [
        (
            "HRV is 1.8 SD below your 30-day baseline. That is a clear difference, bigger than "
            "your everyday ups and downs.",
            "below",
        ),
        ("Sleep is at your 30-day baseline.", "usual"),
        (
            "Training load is 0.7 SD above your 30-day baseline. That is a small difference, "
            "within your everyday ups and downs.",
            "above",
        ),
        (
            "Your recovery score is 57 out of 100, from sleep, HRV and skin temperature. "
            "An ordinary morning is 70.",
            None,
        ),
    ]
    [categories] = rows.filter(kind="recovery_score")["categories"].to_list()
    assert categories == ["recovery_score", "sleep", "hrv", "temperature"]


def test_every_kind_fills_the_record_and_an_empty_frame_has_its_schema():
    worst = dict.fromkeys(NUMBERS, -2.0) | {"score": 20, "hr_recovery_rank": 0.0}
    rows = found(worst | {"own_short_nights_streak": 4})
    assert rows["kind"].to_list() == list(KINDS)
    assert rows.columns == [field.name for field in fields(Insight)]
    assert rows.drop("direction", "deviation_sd", "score").null_count().sum_horizontal()[0] == 0
    assert found().schema == rows.schema
    assert found({}, dict.fromkeys(NUMBERS, float("nan"))).is_empty()
