import numpy as np
import pytest

from domains.change import changed
from tests.support.invented_habits import User

STEADY = {
    "independent days": User(carry=0),
    "runs of days": User(carry=0.7),
    "long runs under noise": User(carry=0.85, noise_share=0.5),
    "gaps": User(gaps=0.5),
    "wild nights": User(wild_nights=True),
    "strong weekends": User(weekend=2),
}


def told(user, rng, shift=0):
    values = User(**vars(user) | {"days": 140, "drift": 0}).readings(rng)
    values[84:] += shift
    return bool(changed(*np.split(values, [84, 112])))


def test_at_most_one_in_ten_is_told_of_a_change_that_is_none():
    rng = np.random.default_rng(0)
    assert np.mean([told(user, rng) for user in STEADY.values() for _ in range(30)]) <= 0.1


@pytest.mark.parametrize("shift", [np.repeat([0, 2], 28), np.linspace(0, 3.5, 56)])
def test_a_step_and_a_slope_are_both_found(shift):
    rng = np.random.default_rng(0)
    assert np.mean([told(User(), rng, shift) for _ in range(20)]) >= 0.85


def test_one_wild_day_is_no_change_and_few_days_are_no_answer():
    before, now = np.random.default_rng(0).normal(size=(2, 28))
    now[-1] = 60
    assert changed(before[:0], before, now) is False
    assert changed(before[:0], before[:3], now[:3]) is None


def test_quarters_are_told_apart_by_their_weeks_and_seldom_falsely():
    def quarters_differ(user, shift):
        values = User(**vars(user) | {"days": 182, "drift": 0}).readings(rng)
        return bool(changed(values[:0], values[:91], values[91:] + shift))

    rng = np.random.default_rng(0)
    assert np.mean([quarters_differ(user, 0) for user in [*STEADY.values()] * 30]) <= 0.1
    assert np.mean([quarters_differ(User(), 1) for _ in range(40)]) >= 0.75
