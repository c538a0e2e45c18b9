import random
from datetime import date, timedelta

import polars as pl
import pytest

from domains.lifting.routine import lifts_for
from domains.lifting.settings import LiftingSettings
from sources.units import KG_PER_LB, mass

DAY = date(2026, 6, 1)
SCHEMA = {
    "date": pl.Date,
    "lift": pl.String,
    "weight_kg": pl.Float64,
    "assistance_kg": pl.Float64,
    "reps": pl.Int64,
}
MUSCLES = {"squat": "quads", "bench": "chest", "press": "shoulders", "row": "back"}


def frame(done):
    """Each is a day, a lift, kg (negative for help), and the reps of each set."""
    rows = [
        (day, lift, max(kg, 0), -kg if kg < 0 else None, reps)
        for day, lift, kg, sets in done
        for reps in sets
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(
        exercise="lift", muscle=pl.col("lift").replace(MUSCLES), warm_up=False, questioned=False
    )


def after(sessions, gap=3, apart=4, **options):
    first = DAY - timedelta(gap + apart * (len(sessions) - 1))
    done = [
        (first + timedelta(apart * at), "bench", kg, [reps] * 3 if isinstance(reps, int) else reps)
        for at, (kg, reps) in enumerate(sessions)
    ]
    (lift,) = lifts_for(frame(done), DAY, LiftingSettings(), **options)
    return lift


CYCLE = [(60, 10), (60, 11), (60, 12), (62.5, 8), (62.5, 9)]


@pytest.mark.parametrize(
    ("sessions", "options", "said"),
    [
        (CYCLE, {}, "3 × 10 at 62.5 kg"),
        ([*CYCLE, (62.5, [12, 12, 10])], {}, "3 × 12 at 62.5 kg"),
        ([*CYCLE, (62.5, 12)], {}, "3 × 8 at 65 kg"),
        ([(90, 5), (95, 5), (100, 5)], {}, "3 × 5 at 105 kg"),
        ([(90, 5), (95, 5), (100, [5, 5, 1])], {}, "3 × 4 at 100 kg"),
        ([(195, 5), (197.5, 5), (200, 5)], {}, "3 × 5 at 205 kg"),
        ([(60, 8)], {}, "3 × 9 at 60 kg"),
        ([(10, 10), (10, 10)], {}, "3 × 11 at 10 kg"),
        ([(100, 5)] * 16, {}, "3 × 5 at 90 kg"),
        ([*[(100, 5)] * 16, (90, 5)], {}, "3 × 5 at 92.5 kg"),
        ([(100, 5)] * 2, {"gap": 30}, "3 × 5 at 90 kg"),
        ([(100, 5)] * 2, {"easy": True}, "3 × 5 at 70 kg"),
        (CYCLE, {"easy": True}, "3 × 9 at 42.5 kg"),
        ([*CYCLE, (42.5, 9), (42.5, 9)], {}, "3 × 10 at 62.5 kg"),
        ([(0, 9), (0, 10)], {}, "3 × 11"),
        ([(0, 9), (0, 10)], {"easy": True}, "3 × 7"),
        ([(0, 10), (0, 10), (0, 7)], {}, "3 × 11"),
        ([(-30, 8), (-25, 6), (-25, 8)], {}, "3 × 6 with 20 kg of help"),
        ([(-10, 8), (-5, 6), (-5, 8)], {}, "3 × 6"),
    ],
)
def test_the_next_step(sessions, options, said):
    assert after(sessions, **options).amount(mass("metric")) == said


@pytest.mark.parametrize(("easy", "pounds"), [(False, 190), (True, 130)])
def test_pounds_stay_on_their_plates_though_an_export_rounds_them(easy, pounds):
    lift = after([(round(185 * KG_PER_LB, 2), 5)] * 3, easy=easy)
    assert lift.words(mass("imperial")) == f"bench: 3 × 5 at {pounds} lb"


@pytest.mark.parametrize("seed", range(4))
def test_one_who_does_as_told_steps_back_once_for_a_stall_and_then_passes_it(seed):
    rng = random.Random(seed)
    kg, apart = rng.choice([40, 60, 100]), rng.choice([4, 7])
    sessions = [(kg - 2.5, 12), *[(kg, rng.choice([9, 10]))] * 14]
    whys = []
    for _ in range(24):
        lift = after(sessions, apart=apart)
        sessions.append((lift.weight_kg, lift.reps))
        whys.append(lift.why)
    assert [why.startswith("Step back") for why in whys] == [True, *[False] * 23]
    assert sessions[-1][0] > kg


@pytest.mark.parametrize(
    ("days", "muscles", "due"),
    [
        (["squat bench", "squat press"] * 3, (), "squat bench"),
        (["squat bench", "squat press", "squat bench"], (), "squat press"),
        (["bench", "row", "squat"], (), "bench"),
        (["bench press", "row", "squat"] * 3 + ["bench"], (), "row"),
        (["bench press", "row", "squat"] * 3, ("quads", "calves"), "squat"),
        (["bench press", "row"], ("quads",), ""),
    ],
)
def test_the_routine_follows_the_rotation_and_no_later_day(days, muscles, due):
    done = [
        (DAY - timedelta(2 * (len(days) - at)), lift, 50, [8])
        for at, lifts in enumerate([*days, "curl"])
        for lift in lifts.split()
    ]
    found = lifts_for(frame(done), DAY, LiftingSettings(), muscles)
    assert [lift.exercise for lift in found] == due.split()
