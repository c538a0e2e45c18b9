"""A week's training: done against advised, the long session, lifts, and one thing to do next."""

from dataclasses import asdict, dataclass
from datetime import date, timedelta

import polars as pl

from domains.lifting.progress import scored, top_sets
from domains.training import words
from domains.training.words import hours_and_minutes
from domains.wording import counted
from health_assets.plans.done import Done, done_between
from health_assets.plans.facts import listed
from health_assets.reports.cautions import cautions
from health_assets.reports.lifts import progress
from health_assets.settings.model import Settings
from health_assets.store import tables
from health_assets.store.database import Store
from sources.units import distance, mass
from synthesis.weekly import Week

_USUAL_WEEKS = 4
# A week beyond these shares of the usual time is worth a word.
_BIG_WEEK, _SMALL_WEEK = 1.3, 0.7
_A_HABIT = 2
_LIFTS_OF = timedelta(365)
_DATE, _SPORT, _SECONDS = pl.col("date"), pl.col("sport"), pl.col("duration_s")


@dataclass(frozen=True)
class LongSession:
    """`longest_before_min` is that sport's, in the four weeks before."""

    date: date
    sport: str
    minutes: int
    distance_m: float | None
    longest_before_min: int | None


@dataclass(frozen=True)
class Lifted:
    """`records` beat the year before. Both name only lifts that were done in the week."""

    days: int
    working_sets: int
    records: list[str]
    stalled: list[str]


@dataclass(frozen=True)
class Totals:
    """Times leave out walks. `usual_minutes` is the mean of up to four weeks before."""

    minutes: int | None
    usual_minutes: int | None
    cautions_kept: int
    cautions_ignored: int
    long_session: LongSession | None
    lifts: Lifted | None


@dataclass(frozen=True)
class Training:
    done: Done
    totals: Totals
    lines: list[str]
    next_week: str | None

    def as_json(self) -> dict[str, object]:
        told = {"summary": self.lines, "next_week": self.next_week}
        return told | self.done.as_json() | asdict(self.totals)


def training(store: Store, settings: Settings, week: Week) -> Training:
    """The store's tables must be fresh."""
    first, last = week.week_start, week.week_start + timedelta(week.days_counted - 1)
    since = first - timedelta(weeks=_USUAL_WEEKS)
    workouts = tables.read(store, "workouts", since, last).filter(_SPORT != "walk", _SECONDS > 0)
    own, before = workouts.filter(first <= _DATE), workouts.filter(first > _DATE)
    weeks = -((before["date"][0] - first).days // 7) if before.height else 0
    ignored = cautions(store, first, last)["ignored"].drop_nulls()
    lifted, lift_advice = _lifted(store, settings, first, last)
    totals = Totals(
        minutes=round(own["duration_s"].sum() / 60) or None,
        usual_minutes=round(before["duration_s"].sum() / 60 / weeks) if weeks else None,
        cautions_kept=int((~ignored).sum()),
        cautions_ignored=int(ignored.sum()),
        long_session=_long_session(own, before),
        lifts=lifted,
    )
    done = done_between(store, first, week.week_end)
    lines = _lines(done, totals, week, settings)
    return Training(done, totals, lines, _next_week(done, totals, week, lift_advice))


def _long_session(own: pl.DataFrame, before: pl.DataFrame) -> LongSession | None:
    lasting = own.filter(~_SPORT.is_in(["strength", "other"])).sort("duration_s").tail(1)
    for day, sport, seconds, metres in lasting["date", "sport", "duration_s", "distance_m"].rows():
        earlier = before.filter(sport=sport).select(_SECONDS.max()).item()
        return LongSession(day, sport, round(seconds / 60), metres, earlier and round(earlier / 60))
    return None


def _lifted(
    store: Store, settings: Settings, first: date, last: date
) -> tuple[Lifted | None, str | None]:
    """With the next step of the lift that most needs one."""
    year = scored(tables.read(store, "sets", first - _LIFTS_OF, last))
    if (own := year.filter(first <= _DATE)).is_empty():
        return None, None
    year = year.filter(pl.col("lift").is_in(own["lift"].implode()))
    lifts = progress.lifts(year, last + timedelta(1), settings.lifting)
    known = set(top_sets(year.filter(first > _DATE))["lift"])
    records = [each.exercise for each in lifts if each.best.date >= first and each.lift in known]
    stalled = [each for each in lifts if each.stalled]
    step = (stalled or lifts)[0].next
    return (
        Lifted(own["date"].n_unique(), own.height, records, [each.exercise for each in stalled]),
        f"{step.words(mass(settings.profile.units))}. {step.why}",
    )


def _lines(done: Done, totals: Totals, week: Week, settings: Settings) -> list[str]:
    lines = [said] if (said := done.summary()) else []
    if totals.minutes:
        so_far = " so far" * (week.days_counted < 7)
        usual = totals.usual_minutes and hours_and_minutes(totals.usual_minutes)
        against = f", against {usual} in your usual week" if usual else ""
        lines.append(f"You trained {hours_and_minutes(totals.minutes)}{so_far}{against}.")
    if week.days_unwell:
        lines.append(f"You were unwell on {counted(week.days_unwell, 'day')}.")
    if known := totals.cautions_kept + totals.cautions_ignored:
        lines.append(f"You kept to {totals.cautions_kept} of {counted(known, 'caution')}.")
    if long := totals.long_session:
        far = distance(settings.profile.units).text(long.distance_m, 1) if long.distance_m else ""
        size = ", ".join(filter(None, (hours_and_minutes(long.minutes), far)))
        most = long.longest_before_min and hours_and_minutes(long.longest_before_min)
        earlier = f" Your longest in the four weeks before was {most}." if most else ""
        lines.append(f"Longest {words.noun(long.sport)}: {size}, on {long.date:%A}.{earlier}")
    if lifts := totals.lifts:
        named = (("New best", lifts.records), ("Stalled", lifts.stalled))
        news = "".join(f" {label}: {_some(names)}." for label, names in named if names)
        sets = counted(lifts.working_sets, "working set")
        lines.append(f"Lifting: {sets} on {counted(lifts.days, 'day')}.{news}")
    return lines


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"])


def _next_week(done: Done, totals: Totals, week: Week, lift_advice: str | None) -> str | None:
    """The first of these that applies. Nothing that was missed is made up for."""
    poor = next((item.reading for item in week.measured if item.name == "poor_nights"), 0)
    missed = done.count("missed")
    usual = totals.usual_minutes or 0
    share = (totals.minutes or 0) / usual if usual else 1
    said = {
        "Once you are well, come back with easy sessions, and make nothing up.": week.days_unwell,
        f"Go easy when the plan says so: you trained through {totals.cautions_ignored} cautions.": (
            totals.cautions_ignored >= _A_HABIT
        ),
        f"Put your sessions on days that you can keep: you missed {missed}.": (missed >= _A_HABIT),
        f"Get to bed earlier: you had {poor:g} poor nights.": poor >= _A_HABIT,
        f"Add nothing: this week was {share - 1:.0%} over your usual time.": share > _BIG_WEEK,
        lift_advice or "": lift_advice,
        f"Unless this was a lighter week on purpose, get back to {hours_and_minutes(usual)}.": (
            share < _SMALL_WEEK and week.days_counted == 7
        ),
        "Keep the same rhythm.": totals.minutes,
    }
    return next((text for text, applies in said.items() if applies), None)
