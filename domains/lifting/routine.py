"""The routine that is due, from the order in which the person's lifting days have come."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from domains.lifting.history import histories
from domains.lifting.model import Lift
from domains.lifting.progress import TREND_DAYS, scored
from domains.lifting.settings import LiftingSettings
from domains.lifting.step import next_lift

_ROTATION_SESSIONS = 24
# With nothing else to go by, the rotation starts again.
_START_AGAIN = 2
_SAME_WEEKDAY = 3


@dataclass(frozen=True)
class Routine:
    """The lifts that were done on `last_done`, in their order, each at its next step."""

    last_done: date
    lifts: list[Lift]


def lifts_for(
    sets: pl.DataFrame,
    day: date,
    settings: LiftingSettings,
    muscles: Sequence[str] = (),
    easy: bool = False,
) -> list[Lift]:
    """The day's lifts, from the earlier days of the `sets` table. `muscles` narrows them."""
    routine = routine_for(sets, day, settings, muscles, easy)
    return routine.lifts if routine else []


def routine_for(
    sets: pl.DataFrame,
    day: date,
    settings: LiftingSettings,
    muscles: Sequence[str] = (),
    easy: bool = False,
) -> Routine | None:
    """None if those muscles were not lifted for in the last 12 weeks."""
    age = (day - pl.col("date")).dt.total_days()
    # A lift last done 12 weeks ago has 12 weeks of history before that.
    known = scored(sets.filter(age.is_between(1, 2 * TREND_DAYS)))
    wanted = pl.col("muscle").is_in(list(muscles)) if muscles else pl.lit(True)
    days = dict(
        known.filter(age <= TREND_DAYS, wanted)
        .group_by("date", maintain_order=True)
        .agg(pl.col("lift").unique(maintain_order=True))
        .rows()
    )
    if not days:
        return None
    if muscles:
        # One pull-up on a day of pressing does not make it a back day.
        most = max(map(len, days.values()))
        days = {each: lifts for each, lifts in days.items() if 2 * len(lifts) >= most}
    like = due([(each, frozenset(days[each])) for each in days][-_ROTATION_SESSIONS:], day)
    own = histories(known.filter(pl.col("lift").is_in(days[like])))
    return Routine(like, [next_lift(own[lift], day, settings, easy) for lift in days[like]])


def due(days: Sequence[tuple[date, frozenset[str]]], day: date) -> date:
    """The past day that is most like those that have followed days like the last one."""
    lifts = [each for _, each in days]
    follows = [
        _START_AGAIN / len(days) ** 2,
        *(_alike(each, lifts[-1]) ** 2 for each in lifts[:-1]),
    ]
    votes = [
        (each, vote * (_SAME_WEEKDAY if then.weekday() == day.weekday() else 1))
        for (then, each), vote in zip(days, follows, strict=True)
    ]
    return max(
        (round(sum(vote * _alike(each, other) for other, vote in votes), 9), then)
        for then, each in days
    )[1]


def _alike(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other)
