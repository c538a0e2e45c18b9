"""The invented athlete's days: a runner who lifts twice a week.

The story is told in days before today, so it ends the same way on any date. It repeats every
13 weeks, with fresh noise.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

# From today on, so that today is always the day of the intervals.
WEEK = (
    "intervals_4x4",
    "strength_upper",
    "easy_z2",
    "long",
    "rest",
    "strength_lower",
    "easy_z2",
)
# Today lies in this week of a programme of so many.
PROGRAMME_WEEK, PROGRAMME_WEEKS = 4, 10
HABIT = "alcohol"

_CYCLE_DAYS = 91
_CAMP_DAYS_AGO = range(46, 54)
_BAD_NIGHT_HOURS = {27: 6.3, 26: 5.6, 25: 5.2, 24: 5.7, 23: 5.9}
_HABIT_DAYS_AGO = frozenset({5, 11, 16, 20, 33, 38, 43, 57, 62, 68, 73, 79, 84, 88})
_TODAY_SLEEP_HOURS = 6.6
_TODAY_HRV_RATIO = 0.86


@dataclass(frozen=True)
class StoryDay:
    date: date
    is_today: bool
    plan: str
    at_camp: bool
    bad_night: bool
    had_habit: bool
    sleep_hours: float
    hrv_ms: float
    resting_hr: float
    dice: Random
    # The length of the day's run, where a programme sets it.
    coached_min: int | None = None


def story(today: date, days: int) -> list[StoryDay]:
    """Oldest first. A day is the same however many are asked for."""
    return [_day(today, ago) for ago in reversed(range(days))]


def _day(today: date, ago: int) -> StoryDay:
    dice, in_cycle = Random(ago), ago % _CYCLE_DAYS
    at_camp, bad_night = in_cycle in _CAMP_DAYS_AGO, in_cycle in _BAD_NIGHT_HOURS
    after_habit = in_cycle + 1 in _HABIT_DAYS_AGO
    hrv_ms = (
        64 * dice.gauss(1, 0.045) * (1 - 0.13 * after_habit - 0.14 * bad_night - 0.04 * at_camp)
    )
    resting_hr = dice.gauss(49, 0.8) + 3.5 * bad_night + 1.5 * at_camp + after_habit
    sleep_hours = _BAD_NIGHT_HOURS.get(in_cycle, max(7.1, dice.gauss(7.85, 0.3)))
    if ago == 0:
        baseline_ms = sum(_day(today, before).hrv_ms for before in range(1, 15)) / 14
        sleep_hours, hrv_ms, resting_hr = _TODAY_SLEEP_HOURS, _TODAY_HRV_RATIO * baseline_ms, 51
    return StoryDay(
        date=today - timedelta(ago),
        is_today=ago == 0,
        plan=WEEK[-ago % 7],
        at_camp=at_camp,
        bad_night=bad_night,
        had_habit=in_cycle in _HABIT_DAYS_AGO,
        sleep_hours=round(sleep_hours, 2),
        hrv_ms=round(hrv_ms),
        resting_hr=round(resting_hr),
        dice=dice,
    )
