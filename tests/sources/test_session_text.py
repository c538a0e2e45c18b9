from datetime import date

import pytest

from domains.vocabulary import SESSION_TYPES
from sources.session_text import is_workout, read_sessions

DAY = date(2026, 3, 14)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Leg day", [("strength", None, None)]),
        ("5x5 bench", [("strength", None, None)]),
        ("long ride", [("ride", "long", None)]),
        ("4x4", [(None, "hard", None)]),
        ("4 x 8 min threshold", [(None, "hard", None)]),
        ("Easy + 6x20s strides", [("run", "easy", None)]),
        ("Hill sprints, 2 min rest", [(None, "hard", None)]),
        ("Pre-race openers", [(None, "easy", None)]),
        ("10k at race pace", [(None, "moderate", None)]),
        ("6x800m", [(None, "hard", None)]),
        ("1,5 h Z2 on the bike", [("ride", "easy", 90)]),
        ("easy swim + long ride 2h30", [("ride", "long", 150), ("swim", "easy", None)]),
        ("easy spin, tired legs", [("ride", "easy", None)]),
        ("barbell rows", [("strength", None, None)]),
        ("Day off", [("rest", None, None)]),
        ("forest", [(None, None, None)]),
        ("Tabata, 10 s rest", [(None, None, None)]),
        ("uneasy", [(None, None, None)]),
        ("6x800m at 5k pace", [("run", "hard", None)]),
        ("2k easy, 6x800m with 90 s recovery", [(None, "hard", None)]),
        ("15 min warm up, 5x1km, cool down", [(None, "hard", None)]),
        ("Easy 40 min + 6x100m", [(None, "easy", 40)]),
        ("swim 4x100 easy", [("swim", "easy", None)]),
        ("Aerobic Capacity 5x4", [(None, "hard", None)]),
        ("Threshold intervals + Gym", [(None, "hard", None), ("strength", None, None)]),
        ("Gym then tempo 30 min", [(None, "moderate", 30), ("strength", None, None)]),
        ("Easy 35 min + core + legs", [("strength", None, None), (None, "easy", 35)]),
        ("Gym, easy", [("strength", "easy", None)]),
        ("Race Practice Long Run", [("run", "long", None)]),
        ("Race day", [(None, "race", None)]),
        ("Race: spring classic", [(None, "race", None)]),
        ("Club race in Leeds", [(None, "race", None)]),
    ],
)
def test_words_give_sport_intensity_and_length(text, read):
    assert [(s.sport, s.intensity, s.minutes) for s in read_sessions(text, DAY)] == read


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("long run 16k", 16_000),
        ("Easy 5 mi + 4x100m strides", 8046.72),
        ("Swim 2000m", 2000),
        ("6x800m at 5k pace", None),
        ("Tempo at 10k pace", None),
        ("2 km easy, 5 km tempo", None),
        ("Couch to 5K run", None),
    ],
)
def test_a_distance_is_the_whole_sessions(text, metres):
    assert read_sessions(text, DAY)[0].distance_m == metres


def test_lifts_add_up_their_muscles():
    [session] = read_sessions("squat and bench", DAY)
    assert session.muscles == ("quads", "glutes", "chest", "shoulders", "triceps")


def test_every_usual_name_is_read_and_only_four_are_light():
    read = {name: read_sessions(name, DAY)[0] for name in SESSION_TYPES}
    assert all(session.is_read for session in read.values())
    light = {name for name, session in read.items() if session.is_light}
    assert light == {"rest", "mobility", "easy_z2", "recovery_run"}


def test_an_appointment_is_no_workout():
    others = [
        "Dentist",
        "Long meeting",
        "Sprint planning",
        "Bike repair",
        "Run payroll",
        "Flight back",
    ]
    assert list(filter(is_workout, others)) == []
    assert all(map(is_workout, ["Tempo 40 min", "Swim", "Leg day", "Rest day", "City Marathon"]))
