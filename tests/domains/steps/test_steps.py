from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domains.steps.building import default_steps, steps_for
from domains.steps.frame import steps_series
from domains.steps.size import distance_m_of, easy_minutes_of, minutes_of, scaled, seconds_of
from domains.steps.words import outline, phrase, step_lines
from domains.steps.zones import HALF_M, MARATHON_M, Band, Prediction, Zones
from sources.intervals_icu.workout_text import workout_text
from sources.session_text import read_session
from sources.sessions import Session
from sources.steps import Step

DAY = date(2025, 3, 4)
ZONES = Zones(
    (
        Band("run", "easy", None, 145, 360, 400),
        Band("run", "steady", 146, 159, 315, 340),
        Band("run", "threshold", 160, 168, 295, 305),
        Band("run", "interval", 169, 180, 270, 280),
        Band("ride", "easy", low_w=140, high_w=190),
    ),
    (
        Prediction(5000, 1400, 1350, 1450),
        Prediction(10000, 2920, 2800, 3000),
        Prediction(HALF_M, 6500, 6200, 6900),
        Prediction(MARATHON_M, 14000, 13000, 15000),
    ),
)
EASY = "easy at 6:00-6:40/km (under 145 bpm)"
THRESHOLD = "at 4:55-5:05/km (160-168 bpm)"


def typed(text, zones=ZONES, units="metric", **stated):
    session = read_session(text, DAY)
    session = replace(session, sport=session.sport or "run", title=text, **stated)
    return steps_for(session, zones, units, usual_minutes=45)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("6x800m at 5k pace", "52 min with 6 × 800 m at 5 km pace, 4:35-4:45/km"),
        ("5x1k at 4:25/km", "54 min with 5 × 1 km at 4:25/km"),
        ("long run 16k", f"16 km {EASY}"),
        ("10 mi easy", f"10 mi {EASY}"),
        ("3 x 10 min tempo, 2 min jog", f"54 min with 3 × 10 min {THRESHOLD}"),
        ("4x4", "45 min with 4 × 4 min at 4:30-4:40/km (169-180 bpm)"),
        ("ride 2x20 at 250w", "1 h 5 min with 2 × 20 min at 250 W"),
        ("tempo 50 min", f"50 min with 3 × 8 min {THRESHOLD}"),
        ("20 min tempo", f"40 min with 20 min {THRESHOLD}"),
        ("10 min easy, 20 min tempo, 5 min easy", f"35 min with 20 min {THRESHOLD}"),
        ("1h with 3x8min threshold", f"1 h with 3 × 8 min {THRESHOLD}"),
        ("hard run 30 min", "30 min with 3 × 3 min at 4:30-4:40/km (169-180 bpm)"),
        ("2k wu, 8x400m 90s rest, 2k cd", "50 min with 8 × 400 m at 4:30-4:40/km"),
        ("10 x (1 min on, 1 min off)", "39 min with 10 × 1 min at 4:30-4:40/km"),
        ("8x60s hills", "35 min with 8 × 1 min, hard uphill"),
        ("easy 40 min with 6x20s strides", f"40 min {EASY}, with 6 × 20 s, fast and relaxed"),
        (
            "long run 20k with 5k at marathon pace",
            f"20 km {EASY}, with 5 km at marathon pace, 5:25-5:35/km",
        ),
        ("8 x 2 min run, 1 min walk", f"23 min with 8 × 2 min {EASY}"),
        ("easy 8k under 140 bpm", "8 km easy, under 140 bpm"),
        ("ride 3x12 min at 90% ftp", "1 h with 3 × 12 min at 90% ftp"),
        ("swim 10x100m @ 1:45/100m", "10 × 100 m at 1:45/100m"),
        ("half marathon", "21.1 km at 5:05-5:15/km"),
        ("Week 3 day 2 easy run at 6:30 am", f"45 min {EASY}"),
    ],
)
def test_what_a_person_typed_survives(text, said):
    assert phrase(typed(text), "metric") == said


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("ride 2x20 at 250w", "2x\n- 20m 250w\n- Recover 5m"),
        ("ride 3x12 min at 90% ftp", "3x\n- 12m 90%\n- Recover 2m"),
        ("5x1k at 4:25/km, 400m jog", "5x\n- 1km 4:25/km Pace\n- Recover 400mtr"),
        ("8 x 90s run, 1 min walk", "8x\n- 1m30s 6:00-6:40/km Pace\n- Walk 1m"),
        ("10 mi easy", "- 16.093km 6:00-6:40/km Pace"),
        ("row 4x4", "4x\n- 4m Z5 HR\n- Recover 3m"),
    ],
)
def test_steps_in_intervals_icus_text(text, sent):
    assert sent in workout_text(typed(text)).split("\n\n")


def test_the_second_line_and_the_lines_of_a_page():
    steps = typed("tempo 50 min")
    assert (
        outline(steps, "run", "metric") == "10 min easy first, 2 min jog between, easy to finish."
    )
    assert step_lines(steps, "run", "metric") == [
        f"Warm up: 10 min {EASY}",
        f"3 × 8 min {THRESHOLD}",
        "2 min jog between",
        f"Cool down: 12 min {EASY}",
    ]
    assert (minutes_of(steps), easy_minutes_of(steps), distance_m_of(steps)) == (50, 26, 8900)


def test_without_zones_a_target_is_in_words():
    steps = typed("tempo 50 min", Zones())
    assert phrase(steps, "metric") == "50 min with 3 × 8 min, comfortably hard"
    assert not any(step.has_figures for step in steps)
    assert distance_m_of(steps) is None
    assert minutes_of(typed("long run 16k", Zones())) is None


def test_miles_come_back_as_typed():
    steps = typed("3x1 mile @ 6:52", units="imperial")
    assert phrase(steps, "imperial") == "47 min with 3 × 1 mi at 6:52/mi"
    assert phrase(typed("easy 16k"), "imperial") == "9.9 mi easy at 9:40-10:45/mi (under 145 bpm)"


def test_a_race_goes_at_the_pace_of_its_goal():
    steps = typed("Leeds half marathon", goal_time_s=6000)
    assert (phrase(steps, "metric"), minutes_of(steps)) == ("21.1 km at 4:44/km", 100)


def test_rest_and_lifting_have_no_steps():
    assert steps_for(Session(DAY, "strength", minutes=60, title="squats 5x5"), ZONES) == ()
    assert steps_for(Session(DAY, "rest"), ZONES, usual_minutes=45) == ()


@pytest.mark.parametrize("effort", ["easy", "steady", "threshold", "interval", "walk"])
def test_default_steps_add_up_to_their_length(effort):
    for minutes in range(1, 300):
        assert seconds_of(default_steps(effort, minutes)) == minutes * 60


def test_less_work_keeps_the_warm_up():
    steps = typed("6x800m at 5k pace")
    warm_up, work, recovery, _ = scaled(steps, 2 / 3)
    assert (warm_up, work.repeats, work.distance_m, recovery.repeats) == (steps[0], 4, 800, 3)
    assert phrase(scaled(typed("ride 2x15 at 250w"), 2 / 3), "metric").endswith(
        "2 × 10 min at 250 W"
    )


_WORDS = (
    "0 1 4 20 800 99999 1.5 x × k m mi min s h : / , ( ) + @ at with easy jog tempo pace 4:25 w %"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*_WORDS.split(), " ", " "]), max_size=14).map("".join))
def test_any_text_gives_steps_that_can_be_told_and_stored(text):
    steps = typed(text)
    assert all(step.repeats > 0 and (step.seconds or step.distance_m) for step in steps)
    assert phrase(steps, "imperial")
    assert tuple(Step(**step) for step in steps_series([steps]).to_list()[0]) == steps
