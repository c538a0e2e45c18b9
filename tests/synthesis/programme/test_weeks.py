"""What a coach would look for in particular weeks."""

from dataclasses import replace
from datetime import date

from benchmarks.programme import drafted, followed
from sources.sessions import Session
from synthesis.programme.draft import choose
from synthesis.programme.history import Done, with_races
from synthesis.programme.model import DAY, WEEK
from synthesis.programme.weeks import Facts, weeks

SUNDAY = date(2026, 3, 1)
MARATHON = Session(SUNDAY + 14 * WEEK, "run", "race", 240, distance_m=42195.0, priority="A")


def runner(minutes, pace=6.0):
    """`minutes` are each weekday's runs, from Monday."""
    days = (SUNDAY - ago * DAY for ago in range(90, -1, -1))
    return [
        Done(day, "run", each, pace and 1000 * each / pace, each)
        for day in days
        for each in minutes[day.weekday()]
    ]


FOUR_DAYS = runner([(), (50,), (45,), (50,), (), (), (95,)])


def planned(facts, race=None):
    found, broken = drafted(choose("run", facts, race), facts)
    assert not broken
    return found


def test_200_km_a_week_gets_doubles_and_no_more_volume_than_it_has():
    done = runner([(75, 50)] * 6 + [(130,)], pace=4.3)
    found = planned(Facts(SUNDAY, done, [MARATHON]), MARATHON)
    assert 0.8 * 880 <= found[0].minutes <= max(week.minutes for week in found) <= 1.1 * 880
    assert max(s.minutes for w in found for s in w.sessions if s.intensity != "long") <= 90


def test_runs_with_no_distance_get_times_and_no_invented_distance():
    done = [replace(each, distance_m=None) for each in FOUR_DAYS]
    sessions = [s for w in planned(Facts(SUNDAY, done, [MARATHON]), MARATHON) for s in w.sessions]
    assert {s.distance_m for s in sessions} | {t.distance_m for s in sessions for t in s.steps} == {
        None
    }
    assert max(each.minutes for each in sessions) > 150


def test_a_half_along_the_way_is_followed_by_two_easy_weeks():
    half = Session(SUNDAY + 5 * WEEK, "run", "race", 110, distance_m=21097.5, priority="B")
    found = planned(Facts(SUNDAY, FOUR_DAYS, [half, MARATHON]), MARATHON)
    assert "long" not in {each.intensity for each in found[4].sessions}
    assert [week.phase for week in found[5:7]] == ["recovery"] * 2


def test_nothing_hard_or_long_goes_beside_another_sports_long_day():
    facts = Facts(SUNDAY, FOUR_DAYS, usual={5: [Session(SUNDAY, "ride", "long")]})
    week = weeks(choose("run", facts), facts)[0]
    assert {each.intensity for each in week.sessions if each.date.weekday() == 6} == {"easy"}
    assert "The long one is on Thursday" in week.why[-1]


def test_a_missed_week_brings_one_easy_week_and_then_growth_again():
    facts = Facts(SUNDAY, FOUR_DAYS, [MARATHON])
    choices = choose("run", facts, MARATHON)
    begun = weeks(choices, facts)[:4]
    done = followed(FOUR_DAYS, [each for week in begun[:3] for each in week.sessions])
    later = replace(facts, today=choices.monday(5), done=done)
    missed, back, after = weeks(choices, later, {week.start: week for week in begun})[3:6]
    assert back.phase == "return"
    assert back.minutes < min(0.8 * missed.minutes, after.minutes)
    assert [
        sum(s.intensity in ("hard", "moderate") for s in w.sessions) for w in (back, after)
    ] == [0, 1]


def test_a_marathon_and_a_brisk_half_are_races_and_an_easy_21_km_is_not():
    long = [
        Done(SUNDAY, "run", m, km * 1000, m) for m, km in ((270, 42.4), (105, 21.2), (128, 21.2))
    ]
    assert [each.race for each in with_races([*FOUR_DAYS, *long], ())[-3:]] == [True, True, False]
