import polars as pl
import pytest

from domains.plan_words import plan_given, plan_has, plan_is_light
from domains.vocabulary import SESSION_TYPES, is_light, plan_words


def of(plans, expression):
    frame = pl.DataFrame(
        {"planned_session_type": plans}, schema={"planned_session_type": pl.String}
    )
    return frame.select(expression).to_series().to_list()


@pytest.mark.parametrize(
    ("plan", "light"),
    [
        ("rest", True),
        ("Easy_Z2", True),
        ("recovery run", True),
        ("30min mobility!", True),
        ("easy long run", False),
        ("easy strength", False),
        ("forest run", False),
        ("uneasy", False),
        ("éasy", False),
        ("resté", False),
        ("cross_train", False),
        ("", False),
        (None, False),
    ],
)
def test_a_light_plan_is_told_by_whole_words(plan, light):
    assert of([plan], plan_is_light()) == [light]
    assert is_light(plan) is light


def test_the_expression_and_its_plain_twin_agree():
    plans = [*SESSION_TYPES, "4x4intervals", "Half-RACE", "terrace", "long\nrun", "长long", None]
    for word in ("intervals", "race", "long", "strength", "x"):
        assert of(plans, plan_has(word)) == [word in plan_words(plan) for plan in plans]


def test_a_blank_plan_is_no_plan():
    assert of([None, "", "  ", "5x5"], plan_given()) == [False, False, False, True]
