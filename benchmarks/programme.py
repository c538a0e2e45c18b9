"""Holds a programme to the rows of docs/coach.md's table, with figures stated here once more."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median

import polars as pl

from domains.signals.days import Days
from domains.signals.declared import SIGNALS
from domains.signals.windows import with_weeks
from domains.steps.size import easy_minutes_of
from sources.sessions import Session
from synthesis.programme.draft import choose, reach
from synthesis.programme.history import Done, with_races
from synthesis.programme.model import DAY, WEEK, Choices, Week
from synthesis.programme.weeks import Facts, weeks
from synthesis.settings import SynthesisSettings

_KEY = ("hard", "moderate", "long")
_HALF_M = 21_000


def followed(done: Sequence[Done], sessions: Sequence[Session]) -> list[Done]:
    return [*done, *(Done.of(session, session.minutes or 0) for session in sessions)]


def breaches(
    choices: Choices, planned: Sequence[Week], before: Sequence[Done], done: Sequence[Done]
) -> Iterator[str]:
    """`before` was on record for the first week, and `done` is all that was done in the end."""
    whole = [week for week in planned if week.number]
    own = [each for each in done if each.sport == choices.sport]
    yield from _first_week(choices, whole[0], before)
    for week in whole:
        biggest = max(_time(own, week.start - n * WEEK) for n in range(1, 5))
        if week.minutes > max(60, 1.1 * biggest + 0.01):
            yield f"growth: {week.start} has {week.minutes} min after {biggest:.0f}"
        yield from _shares(week)
    building = [week for week in whole if week.number <= choices.length]
    for four in zip(building, building[1:], building[2:], building[3:], strict=False):
        if not any(w.phase in ("lighter", "return", "taper", "race", "recovery") for w in four):
            yield f"lighter: none in four weeks from {four[0].start}"
    for last, week in pairwise(whole):
        if week.phase == "lighter" and week.minutes > max(45, 0.9 * last.minutes):
            yield f"lighter: {week.start} has {week.minutes} min after {last.minutes}"
    sessions = [session for week in planned for session in week.sessions]
    yield from _runs(sessions, own)
    if choices.race:
        yield from _taper(choices.race, building, sessions)


def _time(done: Sequence[Done], first: date, days: int = 7) -> float:
    return sum(each.minutes for each in done if first <= each.date < first + days * DAY)


def _first_week(choices: Choices, week: Week, before: Sequence[Done]) -> Iterator[str]:
    own = [each for each in before if each.sport == choices.sport]
    today = choices.start - DAY
    end = choices.start if any(each.date == today for each in own) else today
    recent = [each for each in own if each.date >= end - 28 * DAY]
    mean = _time(own, end - 28 * DAY, 28) / 4
    # The limit on one session's length, and the taper's, come before the week's least.
    is_limited = any("too long" in line for line in week.why) or week.phase in ("taper", "race")
    is_limited |= any(each.race and each.date >= week.start - 3 * DAY for each in own)
    if len(recent) < 6:
        sound = week.minutes <= 60 and (is_limited or week.minutes >= 40)
    else:
        sound = week.minutes <= max(60, 1.1 * mean) and (is_limited or week.minutes >= 0.8 * mean)
    if not sound:
        yield f"first week: {week.minutes} min after a mean of {mean:.0f}"


def _shares(week: Week) -> Iterator[str]:
    sessions = week.sessions
    most = {0: 1, 1: 1, 2: 0.6, 3: 0.5}.get(len(sessions), 0.4)
    for sizes in ([s.minutes or 0 for s in sessions], [s.distance_m or 0 for s in sessions]):
        if max(sizes, default=0) > most * sum(sizes) + 0.01:
            yield f"long share: {week.start} has {sizes}"
    if sum(easy_minutes_of(s.steps) or 0 for s in sessions) < 0.75 * week.minutes:
        yield f"easy share: {week.start}"
    if sum(s.intensity in ("hard", "moderate") for s in sessions) > 2:
        yield f"hard sessions: {week.start}"


def _runs(sessions: Sequence[Session], own: Sequence[Done]) -> Iterator[str]:
    key = {session.date for session in sessions if session.intensity in _KEY}
    yield from (f"two key days: {day}" for day in key if day + DAY in key)
    for race in (e for e in own if e.race and (e.distance_m or 0) >= _HALF_M):
        yield from (f"recovery: {d}" for d in key if race.date < d <= race.date + 2 * WEEK)
    for session in (each for each in sessions if (each.distance_m or 0) > 5000):
        month = (e for e in own if session.date - 30 * DAY <= e.date < session.date and not e.race)
        longest = max((each.distance_m or 0 for each in month), default=0)
        if (session.distance_m or 0) > min(1.1 * longest + 0.1, 32_000):
            yield f"one run: {session.date} has {session.distance_m} m after {longest}"


def _taper(race: Session, whole: Sequence[Week], sessions: Sequence[Session]) -> Iterator[str]:
    last = [each for each in sessions if race.date - WEEK <= each.date < race.date]
    biggest = max(week.minutes for week in whole)
    # A programme that lies within those seven days has no bigger week.
    sooner = any(each.date < race.date - WEEK for each in whole[0].sessions)
    if sooner and sum(s.minutes or 0 for s in last) > 0.59 * biggest:
        yield f"taper: {[s.minutes for s in last]} after a week of {biggest}"
    if any((s.minutes or 0) > 60 for s in last if s.date > race.date - WEEK):
        yield "taper: over an hour in the last six days"
    for earlier, week in pairwise(whole[-3:]):
        if week.minutes >= earlier.minutes and week.minutes > 45:
            yield f"taper: {week.start} does not fall"


def load_breaches(planned: Sequence[Week], done: Sequence[Done]) -> Iterator[str]:
    """By the rules' own signals, after the first week, for a programme that was followed."""
    last, days = planned[-1].start + WEEK, Days(SynthesisSettings())
    loads = Counter[date]()
    for each in done:
        loads[each.date] += round(2 * each.effort)
    dates = pl.date_range(min(loads), last, eager=True)
    frame = pl.LazyFrame({"date": dates, "value": [float(loads[day]) for day in dates]})
    names = ("acwr_ratio", "load_ratio_that_matters", "load_over_big_day")
    signals = with_weeks(frame).select(
        pl.col("date") + DAY, *(SIGNALS[name].expr(name, days).alias(name) for name in names)
    )
    first = next(week for week in planned if week.number)
    # After a break, even the least that a first week may hold stays in the ratio for six days.
    second = first.start + WEEK + 6 * DAY * _is_a_comeback(first, done)
    key = {s.date for week in planned for s in week.sessions if s.intensity in _KEY}
    races = [each.date for each in done if each.race]
    for day, ratio, matters, big in signals.filter(pl.col("date") >= second).collect().rows():
        raced = any(race < day <= race + WEEK for race in races)
        if ratio and ratio >= max(1.3, matters or 0) and not raced:
            yield f"load ratio: {ratio} on {day}"
        if big and big > 1 and day in key:
            yield f"big day: before {day}"


def _is_a_comeback(first: Week, done: Sequence[Done]) -> bool:
    least = 0.8 * _time(done, first.start - 4 * WEEK, 28) / 4
    return 4 * least >= 1.25 * (least + _time(done, first.start - 3 * WEEK, 21))


def drafted(choices: Choices, facts: Facts) -> tuple[list[Week], list[str]]:
    """The draft's weeks, and its breaches if it is followed exactly."""
    planned = weeks(choices, facts)
    done = followed(facts.done, [session for week in planned for session in week.sessions])
    done += [Done.of(race, race.minutes or 0) for race in facts.own if race.date > facts.today]
    upto = [week for week in planned if week.number <= choices.length]
    return planned, [*breaches(choices, planned, facts.done, done), *load_breaches(upto, done)]


def runs_of(workouts: pl.DataFrame) -> list[Done]:
    rows = workouts.filter(pl.col("duration_s") > 0, sport="run")
    return [
        Done(day, "run", seconds / 60, metres or None, seconds / 60)
        for day, seconds, metres in rows.select("date", "duration_s", "distance_m").rows()
    ]


def report(folder: Path, workouts: dict[str, pl.DataFrame]) -> bool:
    """Drafts twelve weeks before each real half and marathon. True if every row holds."""
    with (folder / "races.csv").open(encoding="utf-8") as file:
        races = [row for row in csv.DictReader(file) if float(row["distance_m"]) >= _HALF_M]
    found, shares, reachable = [], [], 0
    for row in races:
        day = date.fromisoformat(row["date"])
        today, minutes = day - timedelta(weeks=12), int(row["duration_s"]) // 60
        race = Session(day, "run", "race", minutes, distance_m=float(row["distance_m"]))
        done = with_races([e for e in runs_of(workouts[row["runner"]]) if e.date <= today], ())
        facts = Facts(today, done, [race])
        choices = choose("run", facts, race)
        planned, broken = drafted(choices, facts)
        found += [f"{row['runner']}, {day}: {line}" for line in broken]
        reached = reach(choices, planned, facts)
        reachable += reached.reachable
        shares.append(reached.share or 0)
    print(
        f"{len(races)} drafts, twelve weeks before a half or a marathon: {len(found)} breaches. "
        f"{reachable} are reachable, and the median long run is {median(shares):.0%} of the race.",
        *found,
        sep="\n",
    )
    return not found
