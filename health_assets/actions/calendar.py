"""Changes to the calendar. Over MCP each is only a suggestion, until the user accepts it."""

from dataclasses import dataclass, replace
from datetime import date

from domains.training import words
from domains.wording import counted
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger import calendar
from health_assets.ledger.agent import OVER_MCP, refuse_agent
from health_assets.ledger.calendar import Held
from health_assets.ledger.submitter import Submitter
from health_assets.pipeline.refresh import refresh
from health_assets.plans import ahead
from health_assets.store.database import Store, open_store
from sources.errors import InputError, NotFoundError
from sources.session_text import read_session
from sources.sessions import Session
from synthesis.ahead.model import Resize, Suggestion


@dataclass(frozen=True)
class Change:
    """`sessions` are as they now stand, or would. With a `suggestion_id`, it waits for the user."""

    told: str
    sessions: list[Session]
    suggestion_id: str | None = None


def add(home: Home, session: Session) -> Change:
    what = f"{words.titled(session)} {words.on_day(session.date, clock.today(home))}"
    with open_store(home) as store:
        return _commit(store, "add", Held(session), f"Added {what}")


def move(home: Home, session_id: str, day: date, *, ahead_only: bool = False) -> Change:
    """With `ahead_only`, a session moves into the past only to a day with such a workout."""
    today = clock.today(home)
    calendar.check_day(day, today)
    with open_store(home) as store:
        kind, old = _changeable(store, session_id)
        told = f"Moved {words.titled(old.session)} to {words.day_name(day, today)}"
        if day == old.session.date:
            return Change(f"It is planned {words.on_day(day, today)} already.", [old.session])
        if ahead_only and day < today and not _was_done(store, old.session, day):
            raise InputError(
                f"{day} is past, and holds no such workout. Choose {today} or later, or remove it.",
                invariant="date_in_range",
            )
        return _commit(store, kind or "move", calendar.moved(old, day, today), told)


def remove(home: Home, name: str) -> Change:
    """`name` is a session's id, or that of a suggestion to decline."""
    with open_store(home) as store:
        suggestion = None if _is_held(store, name) else _suggestion(store, name)
        if suggestion and (name == suggestion.id or suggestion.kind == "add"):
            if not suggestion.id.startswith("sug-"):
                refuse_agent("That suggestion is the rules' own", "hai calendar remove")
            store.append(calendar.answer(_by(store), suggestion.id, accepted=False))
            return Change("Declined. It will not be suggested again.", [])
        old = _find(store, name)
        if name.startswith("said-") and old.entry is None:
            raise InputError("That session is your check-in's. Check in again to change it.")
        when = words.on_day(old.session.date, clock.today(home))
        told = f"Removed {words.titled(old.session)} {when}"
        return _commit(store, "remove", replace(old, removed=True), told)


def accept(home: Home, name: str) -> Change:
    refuse_agent("This commits a change to the calendar", "hai calendar accept")
    with open_store(home) as store:
        if name in calendar.answered(store):
            return Change("That suggestion was answered before. Nothing changed.", [])
        if (suggestion := _suggestion(store, name)) is None:
            raise NotFoundError(
                f"No open suggestion has the id {name!r:.60}. `hai ahead` lists those that hold."
            )
        changes, by = _changes(store, suggestion), _by(store)
        entries = (calendar.entry_of(by, change) for change in changes)
        store.append(*entries, calendar.answer(by, suggestion.id, accepted=True))
    return Change(_accepted(suggestion, changes, by.day), [each.session for each in changes])


def listed(store: Store, first: date, last: date) -> list[Session]:
    """The sessions that stand in the calendar: ours, and intervals.icu's."""
    refresh(store)
    query = "SELECT * FROM calendar WHERE state = 'planned' AND date BETWEEN ? AND ?"
    rows = store.rows(f"{query} ORDER BY date, rowid", first, last)
    return [Session.of(row) for row in rows]


def _by(store: Store) -> Submitter:
    return Submitter(store.home, clock.today(store.home))


def _commit(store: Store, kind: str, new: Held, told: str) -> Change:
    if not OVER_MCP.get():
        store.append(calendar.entry_of(_by(store), new))
        return Change(f"{told}.", [new.session])
    [asked] = calendar.ask(store, _by(store), [(kind, new.session)])
    told = f"Suggested. Nothing changes until the user runs `hai calendar accept {asked.id}`."
    return Change(told, [asked.session], asked.id)


def _was_done(store: Store, session: Session, day: date) -> bool:
    refresh(store)
    query = "SELECT 1 FROM workouts WHERE date = ? AND sport = ?"
    return bool(store.value(query, day, session.sport))


def _is_held(store: Store, session_id: str) -> bool:
    return session_id in calendar.held(store)


def _changeable(store: Store, session_id: str) -> tuple[str | None, Held]:
    """An agent may move what it has suggested adding, which is then still an addition."""
    for asked in calendar.asked(store) if OVER_MCP.get() else ():
        if asked.kind == "add" and asked.session.session_id == session_id:
            return "add", Held(asked.session)
    return None, _find(store, session_id)


def _find(store: Store, session_id: str) -> Held:
    own = calendar.held(store).get(session_id)
    if own and not own.removed:
        return own
    if own is None:
        refresh(store)
        for row in store.rows("SELECT * FROM sessions WHERE session_id = ?", session_id):
            # Steps are made anew each morning, from that day's zones.
            return Held(replace(Session.of(row), steps=()))
        for session in listed(store, date.min, date.max):
            if session.session_id == session_id:
                return Held(session)
    raise NotFoundError(
        f"No session has the id {session_id!r:.60}. `hai calendar list` shows the ids."
    )


def _suggestion(store: Store, name: str) -> Suggestion | None:
    """By its id, or for an agent's by that of its session."""
    refresh(store)
    return next(
        (
            each
            for each in ahead.suggestions(store)
            if name == each.id or (name == each.session_id and each.id.startswith("sug-"))
        ),
        None,
    )


def _changes(store: Store, suggestion: Suggestion) -> list[Held]:
    if suggestion.resizes:
        return [_resized(_find(store, each.session_id), each) for each in suggestion.resizes]
    if suggestion.kind in ("add", "change"):
        [session] = (a.session for a in calendar.asked(store) if a.id == suggestion.id)
        old = calendar.held(store).get(session.session_id, Held(session))
        return [replace(old, session=session, removed=False)]
    old = _find(store, suggestion.session_id or "")
    if suggestion.kind == "remove":
        return [replace(old, removed=True)]
    to = suggestion.to_date
    return [calendar.moved(old, to, clock.today(store.home))] if to else []


def _resized(old: Held, new: Resize) -> Held:
    """A title that gave the old distance, as "long run 16k", would now be wrong."""
    was = old.session
    session = replace(was, minutes=new.minutes, load=new.load)
    if new.distance_m:
        title = None if read_session(was.title or "", was.date).distance_m else was.title
        session = replace(session, distance_m=new.distance_m, title=title, steps=())
    return replace(old, session=session)


def _accepted(suggestion: Suggestion, changes: list[Held], today: date) -> str:
    if not changes:
        return "Let go. The calendar stays as it is."
    if suggestion.resizes:
        return f"Shortened {counted(len(changes), 'session')}."
    session = changes[0].session
    what = words.titled(session)
    if suggestion.kind == "move":
        return f"Moved {what} to {words.day_name(session.date, today)}."
    did = {"add": "Added", "change": "Changed to", "remove": "Removed"}[suggestion.kind]
    return f"{did} {what} {words.on_day(session.date, today)}."
