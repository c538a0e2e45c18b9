from datetime import timedelta

import polars as pl
import pytest

from synthesis.weekly import Adjustment, score_week
from tests.support.mornings import FIRST, settings_of, snapshot_of

GOOD_NIGHT = {"sleep_hours": 8.0, "own_poor_nights": 0, "own_sleep_debt_hours": 0.0}


def score(days, states=(), adjustments=None, **rubric):
    settings = settings_of(weekly=rubric)
    schema = {"date": pl.Date, "breaker": pl.String, "state": pl.String}
    breakers = pl.DataFrame([(FIRST, *pair) for pair in states], schema=schema, orient="row")
    through = FIRST + timedelta(len(days) - 1)
    signals = snapshot_of(days, settings)
    return score_week(signals, breakers, adjustments or {}, settings.weekly, through)


def bases(week):
    return {part.name: part.base for part in week.dimensions}


def points(week, name):
    return next(c.points for part in week.dimensions for c in part.criteria if c.name == name)


def test_a_week_worked_out_by_hand():
    log = {"deep_work_hours": 3.0, "energy_level": 3.5, "mental_load": 6.5, "spend": 25.0}
    days = [GOOD_NIGHT | log | {"caffeine_cutoff": "14:00"} for _ in range(7)]
    days[5] |= {"sleep_hours": 6.0, "own_poor_nights": 1, "caffeine_cutoff": "14:01"}
    days[6] |= {"own_sleep_debt_hours": 4.0}
    week = score(days, spend={"budget": 100})
    # 21 of 30 h; (4 + 7 + 5) of 25; 4 of 10; (2.5 + 3 * 6/7 + 0) of 10, the SD being 0.756 h.
    assert bases(week) == {"output": 28, "health": 19.2, "mental": 8, "habits": 5.1}
    assert (week.score, week.assumed_share) == (60.3, 0)


@pytest.mark.parametrize(("debt", "earned"), [(3, 7), (3.01, 5), (5, 5), (10, 3), (10.01, 0)])
def test_a_step_includes_its_edge(debt, earned):
    week = score([GOOD_NIGHT | {"own_sleep_debt_hours": debt}] * 7)
    assert points(week, "sleep_debt_hours") == earned


def test_silence_is_assumed_and_said_to_be():
    week = score([GOOD_NIGHT] * 7)
    assert week.score == 100
    shares = {part.name: part.assumed_share for part in week.dimensions}
    assert shares == {"output": 1, "health": 0.32, "mental": 1, "habits": 0.6}


def test_wearable_readings_are_left_out_and_never_assumed():
    health = score([{"energy_level": 3.5}] * 7).dimensions[1]
    assert [item.name for item in health.criteria] == ["energy_level"]
    assert health.base == 15


def test_a_week_with_nothing_recorded_has_no_score():
    assert score([{}] * 7).score is None


def test_an_unfinished_week_owes_only_its_weekdays_so_far():
    week = score([{"deep_work_hours": 6.0}, {"deep_work_hours": 3.0}])
    assert (week.days_counted, bases(week)["output"]) == (2, 30)


def test_penalties_and_adjustments_stand_apart():
    states = [("a", "enforced"), ("a", "overridden"), ("b", "advisory"), ("c", "lifted")]
    adjustments = {"output": Adjustment(-9, "Ill"), "habits": Adjustment(0.5, "A wedding")}
    week = score([GOOD_NIGHT] * 7, states, adjustments)
    assert (week.base, week.penalties, week.adjustments, week.score) == (100, 6, -3.5, 90.5)
    assert week.breakers == ("a", "b")


def test_a_check_in_counts_where_the_log_is_silent():
    days = [GOOD_NIGHT] * 4 + [GOOD_NIGHT | {"energy_self_report": "high"}] * 2
    week = score([*days, GOOD_NIGHT | {"energy_self_report": "low", "manual_stress_score": 5}])
    assert points(week, "energy_level") == pytest.approx(8 * 45 / 49, abs=1e-4)
    measured = {item.name: item.reading for item in week.measured}
    assert (measured["energy_level"], measured["mental_load"]) == (5.67, 10)
    assert "deep_work_hours" not in measured
    logged = score([{"energy_self_report": "low", "energy_level": 7.0}])
    assert points(logged, "energy_level") == 8


def test_the_measured_score_owes_nothing_to_assumptions():
    bad = {"sleep_hours": 5.0, "own_poor_nights": 1, "own_sleep_debt_hours": 17.5}
    week = score([bad] * 7)
    # Of 12 + 8.4 + 4 points: 1.2 for the poor nights, none for the debt, 4 for steady nights.
    assert (week.score, week.measured_score) == (80.8, round(100 * 5.2 / 24.4, 1))


def test_days_unwell_cost_nothing_and_earn_nothing():
    day = GOOD_NIGHT | {"deep_work_hours": 4.5, "energy_level": 6.0, "mental_load": 5.0}
    ill = {"status_unwell": True, "sleep_hours": 4.0, "own_poor_nights": 1, "energy_level": 2.0}
    tired = day | {"own_sleep_debt_hours": 9.0}
    rest = GOOD_NIGHT | {"energy_level": 6.0, "mental_load": 5.0}
    usual = score([day] * 5 + [rest] * 2)
    sick = score([day, ill, ill, tired, tired, *[rest | {"own_sleep_debt_hours": 9.0}] * 2])
    assert (sick.score, sick.measured_score) == (usual.score, usual.measured_score)
    assert sick.days_unwell == 2
    assert score([ill, *[day] * 6], [("energy_collapse", "enforced")]).penalties == 0
    assert score([ill] * 7).score is None
