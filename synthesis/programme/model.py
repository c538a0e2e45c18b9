"""What a person chose, and the weeks that follow from it. Free of Polars."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from sources.sessions import Session

DAY, WEEK = timedelta(days=1), timedelta(days=7)
DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# The `source` of a programme's sessions in the calendar, and the start of their ids.
COACH = "coach"
# The journal's kinds of entry: a programme's choices, and a week that has begun.
CHOSEN, BEGUN = "programme", "programme_week"


@dataclass(frozen=True)
class Choices:
    """Days count from Monday as 0. With a `race`, its date decides the number of weeks.

    `usual_minutes` is the person's week when they chose. `until` is the last day of a programme
    that was stopped or replaced.
    """

    sport: str
    days: tuple[int, ...]
    long_day: int
    start: date
    weeks: int
    usual_minutes: int
    run_walk: bool = False
    race: Session | None = None
    id: str = ""
    until: date | None = None

    @property
    def first_monday(self) -> date:
        return self.start + timedelta(-self.start.weekday() % 7)

    @property
    def length(self) -> int:
        """In whole weeks, the race's included."""
        return (self.race.date - self.first_monday).days // 7 + 1 if self.race else self.weeks

    def monday(self, number: int) -> date:
        return self.first_monday + (number - 1) * WEEK


@dataclass(frozen=True)
class Week:
    """Week 0 holds the days before the first Monday, and any week after the race is recovery.

    `planned` is the week as it was worked out. `sessions` is what a status leaves of that.
    """

    programme: str
    start: date
    number: int
    phase: str
    note: str
    why: tuple[str, ...]
    planned: tuple[Session, ...]
    sessions: tuple[Session, ...]
    changed_by: tuple[str, ...] = ()

    @property
    def minutes(self) -> int:
        return total_minutes(self.sessions)


@dataclass(frozen=True)
class Limit:
    """Days on which a status leaves `share` of each session, done easily. 0 leaves none."""

    first: date
    last: date
    share: float
    why: str


@dataclass(frozen=True)
class Reach:
    """`share` is the longest session over the race. `shorter_m` is the longest race in reach."""

    reachable: bool = True
    share: float | None = None
    shorter_m: float | None = None


def total_minutes(sessions: Iterable[Session]) -> int:
    return sum(session.minutes or 0 for session in sessions)


def is_demanding(session: Session) -> bool:
    return session.sport != "strength" and session.intensity not in (None, "easy")
