"""Lays a week's minutes out over its days: which day is long, which are hard, and how long."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations

from sources.sessions import Session
from synthesis.coach_settings import Coach
from synthesis.programme.catalogue import Workout
from synthesis.programme.model import DAY
from synthesis.programme.sessions import Maker

_LEAST_MIN = 15
# Other sessions stay under the longest allowed, since their distance depends on the day's pace.
_UNDER_THE_LONG = 0.9
_LEAST_LONG_MIN = 35
# From six days a week, a day of more running than this is split in two.
_DOUBLE_DAYS, _DOUBLE_MIN = 6, 90
_WORKOUT_WEIGHT, _SHORT_WEIGHT = 1.2, 0.8


@dataclass(frozen=True)
class Brief:
    """What a week should hold, and what stands in its way.

    `longest` has the most minutes of one session on each free day, and `most` those of a whole
    day, where it has a limit. No long or hard session goes on a day that is `easy_only`.
    """

    minutes: float
    long_minutes: float
    longest: Mapping[date, float]
    most: Mapping[date, float]
    long_day: date | None
    easy_only: frozenset[date]
    after_legs: frozenset[date] = frozenset()
    workouts: tuple[Workout, ...] = ()
    work_share: float = 0
    work_min: float = 0
    race_m: float | None = None
    big_day: float | None = None
    strides: bool = False
    run_walk_rung: int | None = None


def lay_out(brief: Brief, maker: Maker, coach: Coach) -> list[Session]:
    days = _days(brief, coach)
    if not days:
        return []
    long = brief.long_day if len(days) > 1 else None
    hard = _hard_days(brief, days, long)
    doubles = _may_double(maker, days)
    sizes = _within_share(_sizes(brief, maker, coach, days, long, hard), long, coach)
    total, sessions = sum(sizes.values()), []
    workouts = dict(zip(hard, brief.workouts, strict=False))
    others = [size for day, size in sizes.items() if day != long] or [0]
    stands_out = max(_LEAST_LONG_MIN, 0 if doubles else max(*others, 1.1 * min(others)))
    spare = [day for day in sizes if day != long and day not in hard]
    for day, size in sorted(sizes.items()):
        limit = min(_DOUBLE_MIN, _UNDER_THE_LONG * brief.longest[day])
        second = 0
        if doubles and day != long and size > limit:
            second = int(max(size * 0.35 // 5 * 5, size - int(limit / 5) * 5))
            second = min(second, int(size / 2))
        minutes = _long_minutes(maker, day, size) if day == long else int(size) - second
        made = None
        if brief.run_walk_rung is not None:
            made = maker.run_walk(day, minutes, brief.run_walk_rung)
        elif day == long and size >= stands_out:
            made = maker.long(day, size)
        elif workout := workouts.get(day):
            most = 0.9 * (1 - coach.easy_share) / len(hard)
            share = min(most, brief.work_share * workout.room * (1.2 if len(hard) == 1 else 0.85))
            work_min = min(share * total, brief.work_min * workout.room)
            made = maker.workout(day, minutes, workout, work_min, brief.race_m)
        strides = brief.strides and (day in hard or (len(hard) < 2 and [day] == spare[:1]))
        sessions.append(made or maker.easy(day, minutes, strides=strides))
        if second:
            later = maker.easy(day, second)
            sessions.append(replace(later, session_id=f"{later.session_id}-2"))
    return sessions


def _long_minutes(maker: Maker, day: date, size: float) -> int:
    """A long session is rounded down to a tidy length, and the other days take what is left."""
    return int(size) if size < _LEAST_LONG_MIN else maker.long(day, size).minutes or 0


def _may_double(maker: Maker, days: Sequence[date]) -> bool:
    return maker.sport == "run" and len(days) >= _DOUBLE_DAYS


def _days(brief: Brief, coach: Coach) -> list[date]:
    """A small week uses fewer of its days, and gives up the most crowded first."""
    days = sorted(day for day in brief.longest if brief.most.get(day, _LEAST_MIN) >= _LEAST_MIN)
    long = max(coach.shortest_min, min(brief.long_minutes, brief.minutes * coach.long_share(4)))
    least = min(_LEAST_MIN, coach.shortest_min)
    count = max(
        min(3 if brief.minutes >= 2.5 * coach.shortest_min else 2, brief.minutes // least),
        1 + (brief.minutes - long) // coach.shortest_min,
    )
    while len(days) > count:
        spare = [day for day in days if day != brief.long_day] or days
        days.remove(max(spare, key=lambda day: (day - DAY in days) + (day + DAY in days)))
    return days


def _hard_days(brief: Brief, days: Sequence[date], long: date | None) -> tuple[date, ...]:
    """As far as can be from the long day and from each other, and after a day off."""
    longs = [long + 7 * n * DAY for n in (-1, 0, 1)] if long else []

    def gap(day: date, chosen: Sequence[date]) -> int:
        others = (*longs, *(each for each in chosen if each != day))
        return min([3, *(abs((day - other).days) for other in others)])

    def fit(chosen: tuple[date, ...]) -> float:
        return sum(
            gap(day, chosen) - 0.8 * (day - DAY in days) - 3 * (day in brief.after_legs)
            for day in chosen
        )

    free = [day for day in days if day not in brief.easy_only]
    for count in range(min(len(brief.workouts), len(days) - 1), 0, -1):
        apart = [c for c in combinations(free, count) if all(gap(day, c) > 1 for day in c)]
        if apart:
            return max(apart, key=fit)
    return ()


def _sizes(
    brief: Brief,
    maker: Maker,
    coach: Coach,
    days: Sequence[date],
    long: date | None,
    hard: Sequence[date],
) -> dict[date, float]:
    """The long session takes its part first. The others share the rest, each within its limits."""
    sizes: dict[date, float] = {}
    left, count = brief.minutes, len(days)
    if long in days and long:
        floor = min(coach.shortest_min, left / count)
        sizes[long] = min(
            max(brief.long_minutes, min(1.3, 0.55 * count) * left / count),
            brief.longest[long],
            brief.most.get(long, left),
            0.99 * coach.long_share(count) * left,
            left - floor * (count - 1),
        )
        left -= _long_minutes(maker, long, sizes[long])

    def limit(day: date) -> float:
        single = _UNDER_THE_LONG * brief.longest[day]
        if long in sizes and long and long not in brief.most:
            single = min(single, sizes[long])
        most = min(
            single * (2 if _may_double(maker, days) else 1), brief.most.get(day, brief.minutes)
        )
        before_key = day + DAY in (*hard, long) or day - 6 * DAY in (*hard, long)
        if before_key and brief.big_day:
            return min(most, max(coach.shortest_min, brief.big_day))
        return most

    def weight(day: date) -> float:
        if left <= coach.shortest_min * (count - len(sizes)) * _WORKOUT_WEIGHT:
            return 1
        beside = day + DAY in (*hard, long) or day - DAY == long
        return _WORKOUT_WEIGHT if day in hard else _SHORT_WEIGHT if beside else 1

    others = {day: (limit(day), weight(day)) for day in days if day not in sizes}
    weights = sum(share for _, share in others.values())
    # Those that their limit holds back come first, and a workout takes what rounding leaves.
    order = sorted(others, key=lambda day: others[day][0] / others[day][1])
    for day in order:
        most, share = others[day]
        size = min(most, left * share / weights)
        rounded = round(size / 5) * 5
        is_free = day != order[-1] and _LEAST_MIN <= rounded <= most and size > 25
        sizes[day] = rounded if is_free else int(size + 1e-6)
        left, weights = left - sizes[day], weights - share
    return {day: size for day, size in sizes.items() if size >= 10}


def _within_share(sizes: dict[date, float], long: date | None, coach: Coach) -> dict[date, float]:
    """Limits may have left the other days too little for the biggest one's share to hold."""
    share = coach.long_share(len(sizes))
    for day in 2 * sorted(sizes, key=lambda each: -sizes[each])[:2] if share < 1 else ():
        rest = sum(size for other, size in sizes.items() if other != day)
        margin = 0.97 if day == long else 0.9
        sizes[day] = min(sizes[day], margin * rest * share / (1 - share))
    return sizes
