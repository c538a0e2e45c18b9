"""What `hai lifts` and the Lifts page say."""

from dataclasses import asdict, dataclass, field
from datetime import date, timedelta

import polars as pl

from domains.change import MIN_READINGS
from domains.lifting import model
from domains.lifting.progress import scored, top_sets
from domains.lifting.routine import Routine, routine_for
from domains.wording import counted, number
from health_assets.base.output import columns
from health_assets.ledger.exercises import catalogue_of
from health_assets.reports.lifts import progress
from health_assets.reports.lifts.progress import Muscle, Progress, Questioned, TopSet
from health_assets.settings.model import Settings
from health_assets.settings.units import chosen_units
from health_assets.store.database import Store
from sources.catalogue import Catalogue, Exercise, words_of
from sources.errors import InputError
from sources.units import Unit, mass

NOT_ENOUGH = (
    "Not enough yet: no working set is on record. Import a Hevy, Strong or FitNotes export with "
    "`hai import`, or log a set with `hai intake gym`."
)
_SHOWN_LIFTS, _SHOWN_RECORDS, _SHOWN_SESSIONS, _SHOWN_MONTHS = 15, 5, 8, 12
_SHOWN_QUESTIONED = _NEAREST = 5
_NEW_RECORD = timedelta(14)


@dataclass(frozen=True)
class Detail:
    """One lift, newest first. `months` has the best set of each."""

    records: list[TopSet]
    sessions: list[TopSet]
    months: list[TopSet]


@dataclass(frozen=True)
class Lifting:
    """With a `detail`, it is of the first of `lifts`, and the others have a similar name."""

    as_of: date
    summary: str
    lifts: list[Progress] = field(default_factory=list)
    muscles: list[Muscle] = field(default_factory=list)
    questioned: list[Questioned] = field(default_factory=list)
    detail: Detail | None = None
    routine: Routine | None = None

    def data(self) -> dict[str, object]:
        return asdict(self, dict_factory=lambda pairs: {k: _rounded(v) for k, v in pairs})


def lifting(store: Store, day: date, settings: Settings, asked: str | None = None) -> Lifting:
    """The store's tables must be fresh. After a day's lifting, the next steps are tomorrow's."""
    sets = progress.working_sets(store, day)
    trusted, muscles = scored(sets), progress.muscles(sets, day)
    if trusted.is_empty():
        return Lifting(day, NOT_ENOUGH)
    next_day = max(day, trusted["date"][-1] + timedelta(1))
    if asked is None:
        lifts = progress.lifts(trusted, next_day, settings.lifting)
        doubted = progress.questioned(sets)[-_SHOWN_QUESTIONED:]
        due = routine_for(sets, next_day, settings.lifting)
        return Lifting(day, _overview(lifts, sets, day), lifts, muscles, doubted, routine=due)
    keys = _matching(asked, sets, catalogue_of(store))
    lifts = progress.lifts(trusted.filter(pl.col("lift").is_in(keys)), next_day, settings.lifting)
    lifts.sort(key=lambda lift: lift.lift != keys[0])
    own = trusted.filter(lift=keys[0])
    tops = top_sets(own)
    best_of_month = tops.sort("score").unique(pl.col("date").dt.month_start(), keep="last")
    detail = Detail(
        progress.records(own)[::-1][:_SHOWN_RECORDS],
        progress.listed(tops.reverse().head(_SHOWN_SESSIONS)),
        progress.listed(best_of_month.sort("date", descending=True).head(_SHOWN_MONTHS)),
    )
    doubted = progress.questioned(sets.filter(lift=keys[0]))[-_SHOWN_QUESTIONED:]
    summary = _verdict(lifts[0], mass(settings.profile.units))
    worked = [muscle for muscle in muscles if muscle.group == lifts[0].muscle]
    return Lifting(day, summary, lifts[:_NEAREST], worked, doubted, detail)


def _matching(asked: str, sets: pl.DataFrame, catalogue: Catalogue) -> list[str]:
    """The lift of that name, its variants, then a muscle's lifts and others with those words."""
    logged = (
        sets.filter(~pl.col("questioned"))
        .drop_nulls("lift")
        .group_by("lift", "exercise", "exercise_id", "muscle")
        .len()
        .sort("len", "exercise", descending=[True, False])
        .rows()
    )
    words, known = set(words_of(asked)), catalogue.match(asked)
    wanted = known and known.exercise_id
    found = [
        *(lift for lift, name, *_ in logged if name == asked or set(words_of(name)) == words),
        *(lift for lift, *_ in logged if lift == wanted),
        *(lift for lift, _, parent, *_ in logged if wanted and parent == wanted),
        *(lift for lift, _, _, muscle, _ in logged if muscle == asked.strip().casefold()),
        *(lift for lift, name, *_ in logged if words and words <= set(words_of(name))),
    ]
    if found:
        return list(dict.fromkeys(found))
    names = list(dict.fromkeys(name for _, name, *_ in logged))
    own = Catalogue(Exercise(name, name, (), "", (), "", "") for name in names)
    near = [hit.exercise.canonical_name for hit in own.search(asked[:200], _NEAREST)]
    offer = f"{'Nearest' if near else 'You do'}: {', '.join(near or names[:_NEAREST])}"
    raise InputError(f"No set of {asked!r:.60} is on record. {offer}. `hai lifts` lists them all.")


def _overview(lifts: list[Progress], sets: pl.DataFrame, day: date) -> str:
    week = sets.filter((day - pl.col("date")).dt.total_days() < 7)
    if week.is_empty():
        last = _day(sets["date"][-1])
        said = [f"No lifting in the last 7 days, so this is how things stood on {last}."]
    else:
        days = counted(week["date"].n_unique(), "day")
        said = [f"{counted(week.height, 'working set')} on {days} in the last 7."]
    for word in ("new record", "rising", "falling", "stalled"):
        if names := [lift.exercise for lift in lifts if state(lift) == word]:
            more = f" and {len(names) - 1} more" * (len(names) > 1)
            said.append(f"{word.capitalize()}: {names[0]}{more}.")
    return " ".join(said)


def _verdict(lift: Progress, unit: Unit) -> str:
    last = f"Last top set: {set_text(lift.last, unit)} on {_day(lift.last.date)}."
    best = f"Your best set is {set_text(lift.best, unit)}, on {_day(lift.best.date)}."
    if lift.best_e1rm_kg and lift.best_date:
        rated = f"Best estimated 1RM: {unit.text(lift.best_e1rm_kg, 1)} on {_day(lift.best_date)}."
        best = rated if lift.best.e1rm_kg else f"{best} {rated}"
    if not state(lift):
        needs = f"which needs {MIN_READINGS} sessions in 12 weeks"
        return f"{lift.exercise}: not enough yet for a trend, {needs}. {best} {last}"
    going = {
        "rising": "is rising over 12 weeks",
        "falling": "is falling over 12 weeks",
        "stalled": "has stalled: its last 6 weeks did not beat the 6 before",
        "new record": "has a new record, though its sessions show no clear trend over 12 weeks",
        "level": "shows no clear change over 12 weeks",
    }[state(lift)]
    return f"{lift.exercise} {going}. {best} {last}"


def state(lift: Progress) -> str:
    if lift.trend in ("rising", "falling"):
        return lift.trend
    if lift.trend and lift.last.date - lift.best.date < _NEW_RECORD:
        return "new record"
    return "stalled" if lift.stalled else lift.trend or ""


def set_text(top: TopSet, unit: Unit) -> str:
    return model.set_text(top.weight_kg, top.reps, unit, top.assistance_kg)


def doubt(odd: Questioned, unit: Unit) -> str:
    lifted = model.set_text(odd.weight_kg, odd.reps or 0, unit)
    return (
        f"Is {lifted} of {odd.exercise} on {_day(odd.date)} right? It is far beyond "
        "your other sets, so it makes no record. Correct it where you logged it."
    )


def doubts_on(store: Store, days: set[date]) -> list[str]:
    """For an import, about the days that it brought."""
    found = progress.questioned(progress.working_sets(store, max(days))) if days else []
    unit = mass(chosen_units(store.home))
    return [doubt(odd, unit) for odd in found if odd.date in days][-_SHOWN_QUESTIONED:]


def as_text(found: Lifting, unit: Unit, every: bool = False) -> str:
    parts = [found.summary, *(doubt(odd, unit) for odd in found.questioned)]
    if due := found.routine:
        steps = ((lift.exercise, lift.amount(unit), lift.why) for lift in due.lifts)
        parts.append(f"Due next, as on {_day(due.last_done)}:\n{columns(list(steps))}")
    if found.detail:
        step = found.lifts[0].next
        parts.append(f"Next: {step.amount(unit)}. {step.why}")
        parts += _detail(found.detail, unit)
        if others := found.lifts[1:]:
            parts.append(f"You also do: {', '.join(lift.exercise for lift in others)}.")
    elif found.lifts:
        shown = found.lifts if every else found.lifts[:_SHOWN_LIFTS]
        head = ("Lift", "Best est. 1RM", "Last top set", "Next", "12 weeks")
        parts.append(columns([head, *(_row(lift, unit) for lift in shown)]))
        if left := len(found.lifts) - len(shown):
            parts[-1] += f"\n{left} more: `hai lifts --all`"
    if rows := [_muscle(each) for each in found.muscles if each.sets_7d or each.usual_sets_7d]:
        parts.append(
            columns([("Muscle", "Sets in 7 days", "Usual week", "Last direct set"), *rows])
        )
    return "\n\n".join(parts)


def _detail(detail: Detail, unit: Unit) -> list[str]:
    def table(title: str, tops: list[TopSet]) -> str:
        rows = ((_day(t.date), set_text(t, unit), _e1rm(t.e1rm_kg, unit)) for t in tops)
        return columns([(title, "Top set", "Est. 1RM"), *rows])

    tables = {"Sessions": detail.sessions, "Records": detail.records, "By month": detail.months}
    return [table(title, tops) for title, tops in tables.items() if len(tops) > 1]


def _row(lift: Progress, unit: Unit) -> tuple[str | None, ...]:
    last = f"{set_text(lift.last, unit)}, {_day(lift.last.date)}"
    best = _e1rm(lift.best_e1rm_kg, unit)
    return lift.exercise, best, last, lift.next.amount(unit), state(lift) or None


def _muscle(muscle: Muscle) -> tuple[str | None, ...]:
    usual = None if muscle.usual_sets_7d is None else number(muscle.usual_sets_7d, 1)
    trained = _day(muscle.last_trained) if muscle.last_trained else None
    return muscle.group.capitalize(), number(muscle.sets_7d, 1), usual, trained


def _e1rm(kg: float | None, unit: Unit) -> str | None:
    return None if kg is None else unit.text(kg, 1)


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _rounded(value: object) -> object:
    return round(value, 2) if isinstance(value, float) else value
