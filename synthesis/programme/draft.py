"""From what a person asks for to their choices, and whether the weeks get them to the race."""

from collections.abc import Sequence
from dataclasses import replace

from domains.steps.zones import RACES, Prediction
from sources.sessions import Session
from synthesis.coach_settings import Coach
from synthesis.programme.catalogue import PHASES
from synthesis.programme.history import History
from synthesis.programme.model import DAY, Choices, Reach, Week
from synthesis.programme.targets import first_minutes, race_minutes
from synthesis.programme.weeks import Facts

# With fewer weeks than this in which to build, the long runs already done count.
_FEW_WEEKS = 3


def choose(
    sport: str,
    facts: Facts,
    race: Session | None = None,
    days: Sequence[int] = (),
    long_day: int | None = None,
    weeks: int | None = None,
) -> Choices:
    """What is left out comes from the usual week, else from the last eight weeks."""
    coach, history = facts.coach, History(facts.done, sport, facts.next_day(sport))
    habit, usual_long = history.habit(coach.regular_sessions)
    usual = {day: s for day, each in facts.usual.items() for s in each if s.sport == sport}
    usual_long = next((day for day, s in usual.items() if s.intensity == "long"), usual_long)
    if not days:
        days = tuple(usual) if len(usual) > 1 else habit
        if long_day is not None and long_day not in days:
            days = (*(day for day in days if day != usual_long), long_day)
    if long_day is None:
        long_day = usual_long if usual_long in days else max(days)
    choices = Choices(
        sport,
        tuple(sorted({*days})),
        long_day,
        facts.today + DAY,
        weeks or coach.weeks,
        round(first_minutes(history, history, len(days), coach)),
        sport == "run" and not history.own,
        race,
    )
    return replace(choices, weeks=choices.length)


def reach(choices: Choices, weeks: Sequence[Week], facts: Facts) -> Reach:
    now = facts.next_day(choices.sport)
    history = History(facts.done, choices.sport, now)
    pace, race = history.minutes_per_m, choices.race
    if race is None or not (whole := race_minutes(choices, pace)):
        return Reach()
    builds = sum(PHASES[week.phase].builds for week in weeks)
    first = choices.start - 30 * DAY * (builds < _FEW_WEEKS)
    sizes = [(e.minutes, e.distance_m) for e in history.own if e.date >= first and not e.race]
    coming = (s for week in weeks for s in week.sessions if now <= s.date < race.date)
    sizes += [(session.minutes or 0, session.distance_m) for session in coming]
    shares = (
        metres / race.distance_m if metres and race.distance_m else minutes / whole
        for minutes, metres in sizes
    )
    share, needed = max(shares, default=0), facts.coach.race_share
    covered_m = share * (race.distance_m or 0) * (choices.sport == "run")
    shorter = max((metres for metres in RACES if needed * metres <= covered_m), default=None)
    return Reach(share >= needed, share, shorter if share < needed else None)


def goal_against(goal_s: int | None, predicted: Prediction | None, coach: Coach) -> str | None:
    """Within the predicted range or slower, beyond it, or far_beyond it."""
    if not (goal_s and predicted):
        return None
    if goal_s >= predicted.low_s:
        return "within"
    return "beyond" if goal_s >= (1 - coach.far_goal_share) * predicted.low_s else "far_beyond"
