"""What was done, as the programme reads it: weeks, the longest run, pace, habits and load."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate, combinations
from statistics import median

from domains.steps.zones import HALF_M, MARATHON_M
from sources.sessions import Session
from synthesis.programme.model import DAY, WEEK

# The load ratio looks back twelve weeks, and a big day is judged among 90 days.
MEMORY = timedelta(days=91)
_LONGEST_WITHIN = timedelta(days=30)
# A minute's load at each intensity, where a usual minute's is 1.
_EFFORTS = {"moderate": 1.2, "hard": 1.3, "race": 1.5}
_BRISK = 0.94
_BIG_OUTING_MIN = 90
# Three short sessions after a break trip no rule, whatever the ratio says.
_SMALL_WEEK_MIN = 80


@dataclass(frozen=True, slots=True)
class Done:
    """`effort` is its load, in usual minutes of the programme's sport."""

    date: date
    sport: str | None
    minutes: float
    distance_m: float | None
    effort: float
    race: bool = False

    @classmethod
    def of(cls, session: Session, minutes: float) -> "Done":
        """The session, as if it were done."""
        effort = minutes * _EFFORTS.get(session.intensity or "", 1)
        return cls(
            session.date, session.sport, minutes, session.distance_m, effort, session.is_race
        )


class History:
    """The workouts of the three months before `day`. `own` are those in the programme's sport."""

    def __init__(self, done: Iterable[Done], sport: str, day: date) -> None:
        first = day - MEMORY
        self.day, self.sport = day, sport
        self.all = [each for each in done if first <= each.date < day]
        self.own = [each for each in self.all if each.sport == sport]

    def since(self, days: int) -> list[Done]:
        first = self.day - timedelta(days)
        return [each for each in self.own if each.date >= first]

    def week(self, monday: date, *, races: bool = True) -> float:
        sunday = monday + 6 * DAY
        within = (each for each in self.own if monday <= each.date <= sunday)
        return sum(each.minutes for each in within if races or not each.race)

    @property
    def usual_minutes(self) -> float:
        return sum(each.minutes for each in self.since(28)) / 4

    @property
    def minutes_per_m(self) -> float | None:
        """A little slower than the median, as easy days are. None if most lack a distance."""
        recent = self.since(28) or self.own
        if 2 * sum(bool(each.distance_m) for each in recent) <= len(recent):
            return None
        paces = sorted(e.minutes / e.distance_m for e in self.since(56) or self.own if e.distance_m)
        return paces[int(0.6 * len(paces))]

    def longest(self, day: date, minutes_per_m: float | None) -> float:
        """In minutes at that pace, of the 30 days before `day`. A race does not count."""
        first = day - _LONGEST_WITHIN
        runs = [each for each in self.own if each.date > first and not each.race]
        if minutes_per_m:
            return max(((each.distance_m or 0) * minutes_per_m for each in runs), default=0)
        return max((each.minutes for each in runs), default=0)

    @property
    def big_day(self) -> float | None:
        """A little under the effort after which the next day is made easy."""
        days = sorted(_by_day(self.all, "effort").values())
        return 0.95 * days[int(0.85 * len(days))] if len(days) >= 14 else None

    @property
    def outing_days(self) -> set[int]:
        """The weekdays that usually hold a long session of another sport."""
        first = self.day - 8 * WEEK
        others = (e for e in self.all if e.sport not in (self.sport, "strength", "walk"))
        dates = {e.date for e in others if e.minutes >= _BIG_OUTING_MIN and e.date >= first}
        return {day for day, n in Counter(d.weekday() for d in dates).items() if n >= 4}

    def habit(self, regular: int) -> tuple[tuple[int, ...], int]:
        """The person's weekdays, and their long day. Where the record is thin, they are spread."""
        recent = self.since(56)
        by_week: dict[int, list[Done]] = {}
        for each in recent:
            by_week.setdefault((self.day - DAY - each.date).days // 7, []).append(each)
        if len(self.since(28)) < regular:
            return (1, 3, 6), 6
        longs: Counter[int] = Counter()
        for week in by_week.values():
            top = max(week, key=lambda each: each.minutes)
            if top.minutes > 1.1 * median(each.minutes for each in week):
                longs[top.date.weekday()] += 1
        used = Counter(day.weekday() for day in {each.date for each in recent})
        long_day = max(range(7), key=lambda day: (longs[day], min(used[day], 2), day))
        count = max(2, int(used.total() / len(by_week) + 0.6))

        def fit(days: tuple[int, ...]) -> float:
            running = sum((day + 1) % 7 in days for day in days)
            return sum(used[day] for day in days) - 1.5 * running

        options = (days for days in combinations(range(7), count) if long_day in days)
        return max(options, key=fit), long_day

    def highest_ratio(self, coming: Sequence[Done], first: date, last: date) -> float:
        """Of the load ratio on those mornings, if `coming` were done and other sports went on."""
        begins, days = self.day - MEMORY, MEMORY.days + (last - self.day).days
        recent = (e for e in self.all if e.sport != self.sport and e.date >= self.day - 4 * WEEK)
        other = sum(each.effort for each in recent) / 28
        # The rules read load, which a plan can only estimate, so time alone must pass too.
        series = (("effort", self.all, other), ("minutes", self.own, 0.0))
        ratios = [0.0]
        for name, done, daily in series:
            by_day = _by_day([*done, *coming], name)
            values = (
                by_day.get(begins + n * DAY, 0) + daily * (n >= MEMORY.days) for n in range(days)
            )
            sums = [0.0, *accumulate(values)]
            ratios += (_ratio(sums, n) for n in range((first - begins).days, days + 1))
        return max(ratios)


def _ratio(sums: Sequence[float], morning: int) -> float:
    """As `acwr_ratio`: the week over four weeks' mean, or over the usual week if that is more."""
    weeks = [sums[morning - 7 * n] - sums[morning - 7 * n - 7] for n in range(12)]
    if not weeks[0] or (weeks[0] <= _SMALL_WEEK_MIN and max(weeks[1:4]) >= 2 * min(weeks[1:4])):
        return 0
    had_break = sum(not week for week in weeks[:5]) >= 2
    return weeks[0] / max(sum(weeks[:4]) / 4, 0 if had_break else median(weeks[4:]))


def _by_day(done: Iterable[Done], name: str) -> dict[date, float]:
    days: dict[date, float] = {}
    for each in done:
        days[each.date] = days.get(each.date, 0) + getattr(each, name)
    return days


def with_races(done: Sequence[Done], races: Iterable[Session]) -> list[Done]:
    """Marks the calendar's races, and the marathons and brisk halves that no calendar names."""
    named = {(race.date, race.sport) for race in races}
    paces = [e.minutes / e.distance_m for e in done if e.sport == "run" and e.distance_m]
    brisk = _BRISK * median(paces) if paces else 0

    def is_race(each: Done) -> bool:
        if (each.date, each.sport) in named:
            return True
        if each.sport != "run" or not (metres := each.distance_m):
            return False
        is_half = 0.99 <= metres / HALF_M <= 1.03 and each.minutes / metres < brisk
        return is_half or 0.99 <= metres / MARATHON_M <= 1.04

    return [replace(each, race=True) if is_race(each) else each for each in done]


def needs_recovery(race: Done) -> bool:
    """A half marathon or longer, or with no distance or in another sport, a race as tiring."""
    if race.sport == "run" and race.distance_m:
        return race.race and race.distance_m >= 0.98 * HALF_M
    return race.race and race.minutes >= (80 if race.sport == "run" else 180)
