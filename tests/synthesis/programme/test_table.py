"""Every row of the programme's table, over random histories, races and missed weeks."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from benchmarks.programme import breaches, drafted, followed
from domains.steps.size import minutes_of
from sources.sessions import Session
from synthesis.programme.draft import choose, reach
from synthesis.programme.history import Done
from synthesis.programme.model import DAY, WEEK
from synthesis.programme.weeks import Facts, weeks

RACES_M = (5000.0, 10000.0, 21097.5, 42195.0)


def history(dice, today, sport):
    """From nothing to 200 km a week, even or ragged, with or without distances."""
    days = dice.sample(range(7), dice.randint(1, 7))
    usual = dice.choice((0, 15, 25, 35, 45, 60, 80, 110)) * (1.6 if sport == "ride" else 1)
    pace, skips = dice.uniform(4, 8), dice.choice((0, 0, 0.1, 0.4))
    measured, gap = dice.random() < 0.85, dice.choice((0, 0, 0, 7, 16))
    gap_ends, done = dice.randint(0, 50), []
    for ago in range(dice.choice((20, 60, 100, 100)) if usual else -1, -1, -1):
        day = today - timedelta(ago)
        if day.weekday() in days and dice.random() >= skips and not 0 <= ago - gap_ends < gap:
            minutes = usual * dice.uniform(0.8, 1.2) * (1.6 if day.weekday() == days[0] else 1)
            metres = 1000 * minutes / pace * dice.uniform(0.93, 1.07) * (1 + 2 * (sport == "ride"))
            done.append(Done(day, sport, minutes, metres if measured else None, minutes))
    if done and sport == "run" and dice.random() < 0.15:
        done.append(Done(today - timedelta(dice.randint(0, 20)), sport, 115, 21100, 170, True))
    return done


def case(seed):
    dice = Random(seed)
    today = date(2026, 3, 2) + timedelta(dice.randint(0, 6))
    sport = "ride" if dice.random() < 0.15 else "run"
    race = None
    if dice.random() < 0.8:
        metres, day = dice.choice(RACES_M), today + timedelta(dice.randint(14, 140))
        race = Session(day, sport, "race", int(metres / 170), distance_m=metres, priority="A")
    facts = Facts(today, history(dice, today, sport), [race] if race else [])
    days = dice.sample(range(7), dice.randint(2, 7)) if dice.random() < 0.5 else ()
    return dice, choose(sport, facts, race, days), facts


@pytest.mark.parametrize("seeds", range(0, 200, 50))
def test_a_draft_holds_every_row(seeds):
    for seed in range(seeds, seeds + 50):
        _, choices, facts = case(seed)
        planned, broken = drafted(choices, facts)
        assert not broken, (seed, broken)
        sessions = [session for week in planned for session in week.sessions]
        assert all(minutes_of(session.steps) == session.minutes for session in sessions), seed
        assert len({session.session_id for session in sessions}) == len(sessions)


@pytest.mark.parametrize("seeds", range(0, 60, 20))
def test_a_programme_that_is_lived_with_missed_weeks_holds_them_too(seeds):
    for seed in range(seeds, seeds + 20):
        dice, choices, facts = case(seed)
        begun, done = {}, list(facts.done)
        for number in range(choices.start == choices.first_monday, choices.length + 1):
            monday = choices.monday(number)
            now = replace(facts, today=max(monday, facts.today), done=done)
            found = weeks(choices, now, begun)
            assert all(begun.get(week.start, week) == week for week in found)
            week = begun[monday] = next(each for each in found if each.start == monday)
            kept = dice.choice((1, 1, 1, 0.7, 0)) if number else 1
            done = followed(done, [session for session in week.sessions if dice.random() < kept])
        broken = list(breaches(choices, list(begun.values()), facts.done, done))
        # The first week is worked out anew on its Monday, from the four weeks before that.
        assert not [line for line in broken if not line.startswith("first week")], (seed, broken)


def test_the_long_run_reaches_the_race_unless_the_limits_forbid_it():
    """With time, three runs and 5 km to start from, 10% a week always gets there."""
    for seed in range(150):
        _, choices, facts = case(seed)
        if not choices.race or choices.sport != "run":
            continue
        planned = weeks(choices, facts)
        longest = max((s.distance_m or 0 for w in planned for s in w.sessions), default=0)
        reached = reach(choices, planned, facts)
        if longest and choices.length > 6:
            assert reached.reachable == (longest >= 0.6 * choices.race.distance_m), seed
        if choices.race.distance_m <= 10_000 and choices.length >= 14:
            assert reached.reachable, seed


def test_the_rows_can_fail():
    today = date(2026, 3, 1)
    done = [Done(today - n * DAY, "run", 40, 7000, 40) for n in range(1, 80, 2)]
    facts = Facts(today, done)
    choices = choose("run", facts)
    first, *others = weeks(choices, facts)
    rash = [
        Session(first.start + n * DAY, "run", "hard", 40 + 50 * n, distance_m=9000.0 * (n + 1))
        for n in range(3)
    ]
    planned = [replace(first, sessions=tuple(rash)), *others]
    found = {line.split(":")[0] for line in breaches(choices, planned, done, done)}
    rows = {"first week", "growth", "easy share", "hard sessions", "two key days", "one run"}
    assert rows <= found
    assert first.start + WEEK == others[0].start
