from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from sources.sessions import INTENSITIES
from sources.status import Spell
from synthesis.ahead.model import Tracked
from synthesis.ahead.move import moves

TODAY = date(2026, 3, 14)


def on(day):
    return TODAY + timedelta(day)


def session(day, intensity, outcome="planned", **more):
    sport = "ride" if intensity else "rest"
    return Tracked(on(day), sport, intensity, session_id=f"s{day}", outcome=outcome, **more)


def found(sessions, spells=(), answered=(), is_open=True):
    return list(moves(sessions, spells, TODAY, today_is_open=is_open, answered=set(answered)))


def test_it_takes_the_earliest_free_day_or_lets_go():
    ruled_out = session(0, "hard", ruled_out=True)
    for others, to in [
        ([], on(1)),
        ([session(1, None, None)], on(2)),
        ([session(2, "long")], on(4)),
        ([session(3, "race")], None),
    ]:
        [move] = found([ruled_out, *others])
        assert (move.to_date, "let it go" in move.reason) == (to, to is None)


def test_the_latest_session_keeps_the_day_that_it_was_offered():
    older, latest = session(-3, "hard", "missed"), session(-1, "long", "missed", ruled_out=True)
    [move] = found([older, latest, session(1, None, None), session(3, "hard")])
    assert (move.session_id, move.to_date) == ("s-1", on(0))


def test_letting_go_is_said_on_one_day_only():
    full = [session(day, "easy") for day in range(1, 5)]
    assert found([session(-1, "hard", "missed"), *full], is_open=False)[0].to_date is None
    assert found([session(-1, "hard", "missed", ruled_out=True), *full], is_open=False) == []


def test_an_injury_closes_its_days_to_its_own_sport_alone():
    ride = session(0, "hard", ruled_out=True)
    for sport, to in (("run", on(1)), ("ride", None), (None, None)):
        assert found([ride], [Spell("injured", on(0), sport=sport)])[0].to_date == to


def test_only_a_key_session_that_fell_through_moves():
    stay = [
        session(-1, "easy", "missed"),
        session(-2, "hard", "done"),
        session(-3, "long", "unknown"),
    ]
    assert found([*stay, session(-4, "hard", "no_record", source="week")]) == []
    eased = session(-1, "long", "done", ruled_out=True, minutes=180, done_minutes=45)
    assert [found([eased], is_open=is_open)[0].to_date for is_open in (True, False)] == [
        on(0),
        on(1),
    ]


@settings(max_examples=200)
@given(
    st.dictionaries(
        st.integers(-5, 8), st.tuples(st.sampled_from([*INTENSITIES, None]), st.booleans())
    ),
    st.integers(-3, 9),
)
def test_no_move_breaks_its_conditions_or_is_made_twice(plan, away):
    sessions = [
        session(
            day,
            kind,
            "planned" if day >= 0 else "missed" if fell else "done",
            ruled_out=fell and day == 0,
        )
        for day, (kind, fell) in sorted(plan.items())
    ]
    spells = [Spell("travelling", on(away), on(away + 1))]
    made = found(sessions, spells)
    fell = {s.date for s in sessions if s.ruled_out or s.outcome == "missed"}
    hard = {s.date for s in sessions if s.intensity in ("hard", "long", "race")} - fell
    targets = [move.to_date for move in made if move.to_date]
    assert len({move.session_id for move in made}) == len(made)
    assert len(set(targets)) == len(targets)
    for move in (move for move in made if move.to_date):
        to = (move.to_date - TODAY).days
        assert move.date in fell and 1 <= (move.to_date - move.date).days <= 4
        assert to >= 0 and to not in plan and to not in (away, away + 1)
        assert not {on(to - 1), on(to + 1)} & (hard | set(targets))
        assert all(plan.get(to + n, [None])[0] != "race" for n in (1, 2))
    answered = {move.id for move in made}
    assert answered.isdisjoint(move.id for move in found(sessions, spells, answered))


def test_no_day_just_after_a_race_is_offered_though_the_race_is_not_on_record():
    missed, race = session(-2, "hard", "missed"), session(-1, "race", "no_record")
    assert [move.to_date for move in found([missed, race])] == [on(2)]


def test_a_programmes_session_moves_within_its_week_and_is_never_made_up_for():
    assert found([session(-1, "hard", "missed", source="coach")]) == []
    saturday = session(0, "hard", ruled_out=True, source="coach")
    assert [move.to_date for move in found([saturday])] == [on(1)]
    assert [move.to_date for move in found([saturday, session(1, "easy")])] == [None]
