"""Each week's phase and size: where the programme is heading, and what the last weeks allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from domains.training.words import hours_and_minutes
from synthesis.coach_settings import Coach
from synthesis.programme.catalogue import LONG_RUN_KM, PHASES
from synthesis.programme.history import History
from synthesis.programme.model import WEEK, Choices, Week, total_minutes

# A week tapers if its Monday is this near the race, so that volume falls for two weeks or more.
_TAPER_DAYS = 18
# Only to size weeks where no pace is on record. No distance is ever made from it.
_ASSUMED_MINUTES_PER_M = {"run": 7 / 1000, "ride": 2.4 / 1000}
_EASY_OVER_RACE_TIME = 1.15
# For running and riding: the long session with no race, its most, and a week's most, in minutes.
_MINUTES = {"run": (90, 195, 600), "ride": (180, 300, 900)}
_KEPT_UP, _LONG_STEP, _LEAST_AT_FIRST = 0.8, 1.05, 0.84


@dataclass(frozen=True)
class Target:
    """A week that `is_easy` has no workout. `peak` is the biggest week, that a taper falls from.

    The load ratio may hold a week back, but not under its `least`.
    """

    minutes: float
    long_minutes: float
    why: tuple[str, ...] = ()
    is_easy: bool = False
    peak: float = 0
    least: float = 0
    is_a_return: bool = False


def days_to_race(choices: Choices, number: int) -> int | None:
    return (choices.race.date - choices.monday(number)).days if choices.race else None


def phases(choices: Choices) -> list[str]:
    """From week 1. Blocks of three and four weeks end in a lighter one, the last in the taper."""
    away = [days_to_race(choices, number) for number in range(1, choices.length + 1)]
    count = sum(days is None or days > _TAPER_DAYS for days in away)
    threes = min(-(count + 1) % 4, (count + 1) // 3) if choices.race else 0
    lighter = {*range(3, 3 * threes + 1, 3), *range(3 * threes + 4, count + 1, 4)}
    found = []
    for number, days in enumerate(away, start=1):
        if days is not None and number > count:
            found.append("race" if days < 7 else "taper")
        elif number in lighter:
            found.append("lighter")
        elif number <= max(1, round(count * 0.3)):
            found.append("base")
        else:
            found.append("peak" if choices.race and count - number < min(4, count / 3) else "build")
    return found


def race_minutes(choices: Choices, minutes_per_m: float | None) -> float | None:
    """How long the race's distance takes at an easy pace. None if nothing gives its size."""
    if (race := choices.race) is None:
        return None
    if race.distance_m and minutes_per_m:
        return race.distance_m * minutes_per_m
    if stated := race.minutes or (race.goal_time_s or 0) / 60:
        return stated * _EASY_OVER_RACE_TIME
    return race.distance_m and race.distance_m * _ASSUMED_MINUTES_PER_M[choices.sport]


def _long_goals(choices: Choices, pace: float | None, coach: Coach) -> tuple[float, float]:
    """In minutes: the long session that the weeks must make room for, and where it stops."""
    plain, most, _ = _MINUTES[choices.sport]
    if not (whole := race_minutes(choices, pace)) or not choices.race:
        return 0, plain
    need, wish = 0.7 * whole, max(plain, 0.85 * whole)
    if choices.sport == "run" and (metres := choices.race.distance_m):
        kms = next(goals for limit, goals in LONG_RUN_KM.items() if metres <= 1000 * limit)
        need, wish = (km * 1000 * whole / metres for km in kms)
    least = 1.05 * coach.race_share * whole
    return max(least, min(need, most)), max(least, min(wish, most))


def _ceiling(choices: Choices, need: float, coach: Coach) -> float:
    """The biggest week: up to a third more than the usual, or what the long session needs."""
    usual, (plain, _, most) = choices.usual_minutes, _MINUTES[choices.sport]
    more = min(0.03 * choices.length * usual, usual / 3, plain)
    for_the_long = 1.04 * need / coach.long_share(len(choices.days))
    grown = max(usual + more, 2 * coach.shortest_min * min(3, len(choices.days)))
    return max(min(grown, max(usual, most)), min(for_the_long, max(usual, 1.2 * most)))


def first_minutes(history: History, at_draft: History, days: int, coach: Coach) -> float:
    """The mean of the last four weeks, or three short sessions for someone who seldom trains."""
    floor = coach.shortest_min * min(3, days)
    if len(at_draft.since(28)) < coach.regular_sessions:
        return floor
    usual, by_monday = at_draft.usual_minutes, history.usual_minutes
    # The days until Monday are yet to be done, so the week suits the mean with and without them.
    near_both = min(max(usual, 0.85 * by_monday), 1.08 * by_monday)
    return max(floor, min(max(near_both, 0.88 * usual), 1.08 * usual))


def target(
    choices: Choices,
    phase: str,
    earlier: Sequence[Week],
    history: History,
    at_draft: History,
    pace: float | None,
    coach: Coach,
) -> Target:
    """`earlier` are the programme's whole weeks so far. `at_draft` holds only what was done."""
    first = first_minutes(history, at_draft, len(choices.days), coach)
    least = min(first, _LEAST_AT_FIRST * at_draft.usual_minutes)
    number, monday = len(earlier) + 1, history.day
    level = _level(choices, earlier, history) if earlier else first
    cut, why = _cut(earlier, history, level, coach)
    if not earlier:
        why = _how_it_starts(choices, history, first, coach)
    longest = history.longest(monday, pace if choices.sport == "run" else None)
    need, wish = _long_goals(choices, pace, coach)
    before = total_minutes(earlier[-1].planned) if earlier else 0
    minutes, long = level * (1 - cut), min(longest, max(wish, 0.3 * level)) * (1 - cut)
    if PHASES[phase].builds and not cut:
        # Both arrive one week before the last that builds, which leaves room for a setback.
        left = max(1, sum(PHASES[each].builds for each in phases(choices)[number - 1 :]) - 1)
        rate = (_ceiling(choices, need, coach) / max(level, 1)) ** (1 / left)
        minutes *= min(max(1, rate), 1 + coach.weekly_growth) if earlier else 1
        long *= max(1, wish / max(long, 1)) ** (1 / left)
        # Someone who could run the longest already still builds up to it.
        long = min(long, max(0.3 * level, wish / _LONG_STEP ** (left - 1)))
    elif phase == "lighter":
        minutes = min(minutes, coach.lighter_share * (before or level))
        long *= coach.lighter_share - 0.05
    elif not PHASES[phase].builds:
        size = _size(phase, days_to_race(choices, number) or 0, earlier)
        minutes, long = min(minutes, size * level), min(long, longest * (size - 0.1))
        minutes = min(minutes, 0.9 * before) if before and phase != "recovery" else minutes
    if earlier and earlier[-1].phase == "return":
        minutes = min(minutes, before / coach.lighter_share)
    if number == 1:
        minutes = max(minutes, least)
    biggest = max(history.week(monday - n * WEEK) for n in range(1, 5))
    floor = coach.shortest_min * min(3, len(choices.days))
    if phase in ("lighter", "taper", "race") and earlier:
        floor = int(floor * 0.75)
    minutes = max(floor, min(minutes, (1 + coach.weekly_growth) * biggest))
    peak = min(level, max((total_minutes(week.planned) for week in earlier), default=0.8 * level))
    had_break = sum(each.minutes for each in history.since(14)) < level / 2
    returns, least = cut > coach.missed_week_cut / 2, max(floor, least * (number == 1))
    return Target(int(minutes), long, why, had_break or returns, peak, least, returns)


def _size(phase: str, days_to_go: int, earlier: Sequence[Week]) -> float:
    """A week's share of the biggest, before a race and after one."""
    if phase == "recovery":
        return 0.6 if earlier and earlier[-1].phase == "recovery" else 0.4
    return 0.45 if phase == "race" else 0.25 + 0.036 * days_to_go


def _level(choices: Choices, earlier: Sequence[Week], history: History) -> float:
    """The biggest of the last four weeks. Doing far more than was planned does not raise it."""
    done = [
        min(history.week(week.start, races=False), 1.1 * total_minutes(week.planned))
        for week in earlier[-4:]
    ]
    before = (history.week(choices.monday(-n), races=False) for n in range(4 - len(earlier)))
    return max(*done, min(choices.usual_minutes, max(before, default=0)))


def _cut(
    earlier: Sequence[Week], history: History, level: float, coach: Coach
) -> tuple[float, tuple[str, ...]]:
    """The share that the missed weeks just before take off. The earlier one counts for less."""
    cut, why = 0.0, []
    for week, weight in zip(reversed(earlier), (1, 0.4), strict=False):
        planned, done = total_minutes(week.planned), history.week(week.start)
        # Someone who always skips the same session has a smaller week, and has missed nothing.
        if done >= _KEPT_UP * min(planned, level):
            break
        cut += weight * coach.missed_week_cut * (1 - done / min(planned, level))
        why.append(_short_week(week.start, done, planned))
    return cut, tuple(why[:1])


def _short_week(monday: date, done: float, planned: int) -> str:
    held = f"has {hours_and_minutes(done)}" if done else "has nothing"
    return (
        f"The week of {monday.day} {monday:%B} planned {hours_and_minutes(planned)}, and {held} "
        "on record. So this one is smaller, and nothing is made up for."
    )


def _how_it_starts(choices: Choices, history: History, first: float, coach: Coach) -> tuple[str]:
    if first > 3 * coach.shortest_min:
        return (f"It starts from your last four weeks, of about {hours_and_minutes(first)} each.",)
    what = "running" if choices.sport == "run" else "riding"
    return (f"{'Little' if history.own else 'No'} recent {what} is on record, so it starts small.",)
