"""The days ahead and the open suggestions, read from the tables. Needs no Polars."""

from dataclasses import dataclass
from datetime import date, timedelta

from domains.signals.fitness import FIRST_WEEK_DAYS
from domains.training import words
from health_assets.base import clock
from health_assets.ledger import calendar
from health_assets.ledger.calendar import Asked
from health_assets.pipeline.refresh import refresh
from health_assets.store.database import Store
from synthesis.ahead.model import Resize, Suggestion, Tracked


@dataclass(frozen=True)
class DayAhead:
    """Fitness, fatigue and form are the morning's. `load` is that done and that still expected."""

    date: date
    sessions: list[Tracked]
    load: float | None
    fitness: float | None
    fatigue: float | None
    form: float | None
    status: str | None


@dataclass(frozen=True)
class Ahead:
    """`race` is the morning of the next A race, else of the next race, however far off.

    Fitness `reads_low` in its first week, as the rest of that week counts as no load.
    """

    today: date
    days: list[DayAhead]
    suggestions: list[Suggestion]
    race: DayAhead | None
    reads_low: bool


def ahead(store: Store, count: int) -> Ahead:
    refresh(store)
    today = clock.today(store.home)
    race_day = store.value(
        "SELECT date FROM sessions WHERE intensity = 'race' AND date >= ? "
        "ORDER BY priority IS DISTINCT FROM 'A', date LIMIT 1",
        today,
    )
    days = days_between(store, today, today + timedelta(count - 1))
    race = days_between(store, race_day, race_day)[0] if race_day else None
    return Ahead(today, days, suggestions(store), race, fitness_reads_low(store, today))


def fitness_reads_low(store: Store, day: date) -> bool:
    query = "SELECT count(fitness) < ? FROM snapshot WHERE date <= ?"
    return bool(store.value(query, FIRST_WEEK_DAYS, day))


def days_between(store: Store, first: date, last: date) -> list[DayAhead]:
    sessions = sessions_between(store, first, last)
    query = "SELECT * EXCLUDE (suggestions) FROM ahead WHERE date BETWEEN ? AND ? ORDER BY date"
    return [
        DayAhead(sessions=[s for s in sessions if s.date == row["date"]], **row)
        for row in store.rows(query, first, last)
    ]


def sessions_between(store: Store, first: date, last: date) -> list[Tracked]:
    """A day's hardest first. The tables must be fresh."""
    query = "SELECT * FROM sessions WHERE date BETWEEN ? AND ? ORDER BY date, rowid"
    return [Tracked.of(row) for row in store.rows(query, first, last)]


def suggestions(store: Store) -> list[Suggestion]:
    """The rules' own, then the agents'."""
    today = clock.today(store.home)
    held = calendar.held(store)
    stale = {name for name, each in held.items() if each.removed}
    asked = (
        a
        for a in calendar.asked(store)
        if a.kind in ("add", "change") or a.session.session_id not in stale
    )
    return [*of_the_rules(store), *(_of_an_agent(each, today) for each in asked)]


def of_the_rules(store: Store) -> list[Suggestion]:
    rows = store.value("SELECT suggestions FROM ahead ORDER BY date LIMIT 1") or ()
    return [
        Suggestion(**row | {"resizes": tuple(Resize(**each) for each in row["resizes"])})
        for row in rows
    ]


def move_line(store: Store, day: date) -> str | None:
    """Where today's key session could go, or which one could take today."""
    if day != clock.today(store.home):
        return None
    moves = (each for each in of_the_rules(store) if each.kind == "move")
    move = next((each for each in moves if day in (each.date, each.to_date)), None)
    if move and move.to_date:
        return f"{move.reason[:-1]}: `hai calendar accept {move.id}`."
    return move.reason if move else None


def _of_an_agent(asked: Asked, today: date) -> Suggestion:
    session = asked.session
    what, when = words.titled(session), words.day_name(session.date, today)
    reason = {
        "add": f"adding {what} {words.on_day(session.date, today)}",
        "move": f"moving {what} to {when}",
        "change": f"changing a session to {what} {words.on_day(session.date, today)}",
        "remove": f"removing {when}'s {what}",
    }[asked.kind]
    to_date = None if asked.kind == "remove" else session.date
    told = f"Your agent suggests {reason}."
    return Suggestion(asked.id, asked.kind, session.date, told, session.session_id, to_date)
