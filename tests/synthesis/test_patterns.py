import numpy as np
import pytest

from domains import regression
from domains.regression import _whiten, critical_t, p_value
from synthesis.patterns import above_median, search
from tests.support.invented_habits import NULL_USERS, User, with_effect


def real(estimates):
    return next((e for e in estimates if (e.habit, e.outcome) == ("real", "hrv")), None)


def test_at_most_one_in_ten_users_with_idle_habits_gets_a_finding():
    rng = np.random.default_rng(0)
    misled = [
        bool(search(user.idle_habits(rng), user.outcomes(rng)).findings)
        for user in NULL_USERS.values()
        for _ in range(20)
    ]
    assert np.mean(misled) <= 0.1


@pytest.mark.parametrize("shape", ["scattered", "streaks"])
def test_one_sd_on_30_of_180_days_is_found_eight_times_in_ten(shape):
    rng = np.random.default_rng(0)
    searches = [search(*with_effect(User(streak_days=3), rng, shape)) for _ in range(60)]
    estimates = [real(found.tested) for found in searches]
    assert np.mean([real(found.findings) is not None for found in searches]) >= 0.8
    assert np.mean([e.low <= -1 <= e.high for e in estimates]) >= 0.88
    assert np.mean([e.effect for e in estimates]) == pytest.approx(-1, abs=0.1)


def test_the_effect_is_in_the_outcomes_unit():
    habits, outcomes = with_effect(User(), np.random.default_rng(1), "scattered")
    in_sd = real(search(habits, outcomes).tested)
    in_ms = real(search(habits, {"hrv": 60 + 8 * outcomes["hrv"]}).tested)
    assert (in_ms.effect, in_ms.low) == pytest.approx((8 * in_sd.effect, 8 * in_sd.low))
    assert in_ms.p_value == pytest.approx(in_sd.p_value)


def test_what_cannot_be_tested_is_told_apart_from_what_shows_nothing():
    day, rng = np.arange(90), np.random.default_rng(2)
    habits = {"four": (day % 23 == 0) * 1.0, "five": (day % 19 == 0) * 1.0}
    habits["saturdays"] = (day % 7 == 5) * 1.0
    found = search(habits, {"hrv": rng.normal(size=90)})
    assert [e.habit for e in found.tested] == ["five"]
    assert {u.habit: u.too_rare for u in found.untested} == {"four": True, "saturdays": False}
    assert search(habits, {"flat": np.ones(90), "none": np.full(90, np.nan)}).tested == []


def test_one_wild_night_makes_no_finding():
    rng = np.random.default_rng(3)
    habit, values = User().scattered(rng, 5), rng.normal(size=180)
    values[habit.argmax()] = 40
    assert search({"rare": habit}, {"hrv": values}).findings == []


def test_an_unlogged_day_is_not_a_day_without():
    rng = np.random.default_rng(4)
    unlogged = rng.random(180) < 0.4
    metric = above_median(np.where(unlogged, np.nan, rng.normal(size=180)))
    [estimate] = search({"metric": metric}, {"hrv": rng.normal(size=180) + 5 * unlogged}).tested
    assert estimate.low < 0 < estimate.high
    assert estimate.days_with + estimate.days_without == (~unlogged).sum()


def test_the_filter_agrees_with_the_full_covariance_matrix_across_gaps():
    days, values = np.array([0, 1, 2, 6, 7, 20]), np.random.default_rng(5).normal(size=(6, 2))
    white, log_volume = _whiten(days, values)
    for model, (carry, share) in enumerate(zip(regression._CARRY, regression._SHARE, strict=True)):
        covariance = share * carry ** np.abs(days - days[:, None]) + (1 - share) * np.eye(6)
        assert white[model] == pytest.approx(
            np.linalg.solve(np.linalg.cholesky(covariance), values)
        )
        assert log_volume[model] == pytest.approx(np.linalg.slogdet(covariance)[1])


@pytest.mark.parametrize(("freedom", "t"), [(5, 2.571), (10, 2.228), (120, 1.980)])
def test_students_t_matches_the_printed_table(freedom, t):
    assert critical_t(freedom) == pytest.approx(t, rel=0.01)
    assert p_value(t, freedom) == pytest.approx(0.05, abs=0.002)
