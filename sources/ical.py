"""Sessions to and from iCalendar. Our facts travel in the description, which apps keep."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from sources.errors import InputError
from sources.fields import MAX_TEXT_CHARS
from sources.files.text import decode
from sources.repeats import STEPS_OF_A_DATE, Budget, without_odd_zones
from sources.session_text import (
    is_rest,
    is_workout,
    read_session,
    read_sessions,
    sport_in,
    with_measure,
)
from sources.sessions import MAX_DAYS_AWAY, REST, SESSION_FIELDS, Session
from sources.training_apps import Event, Said, said_of

MAX_BYTES = 10 * 1024 * 1024
MAX_EVENTS, MAX_SESSIONS = 20_000, 5000
_OUR_UID = re.compile(r"([a-z]+-[\w-]{1,40})@health-assets", re.ASCII)
_REPEATS = ("RRULE", "RDATE", "RECURRENCE-ID")
_AGAIN = "Export the calendar again."


@dataclass
class Found:
    """`series` begin the ids of all that the file speaks of, cancelled events included.

    `left_out` has the title of each event that is no planned workout, and `distant` counts the
    workouts too far from today.
    """

    sessions: list[Session] = field(default_factory=list)
    series: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)
    distant: int = 0
    unknown_zones: set[str] = field(default_factory=set)

    @property
    def other(self) -> int:
        return len(self.left_out)

    def speaks_of(self, session_id: str) -> bool:
        """An id is its event's, then a repeat's own first date, then a second sport's place."""
        occurrence = re.sub(r"-part\d$", "", session_id)
        return not self.series.isdisjoint(
            (session_id, occurrence, re.sub(r"-\d{8}$", "", occurrence))
        )


def read(content: bytes, zone: ZoneInfo, today: date) -> Found:
    try:
        # A line may be folded in the middle of a character.
        text = decode(re.sub(rb"\r?\n[ \t]", b"", content))
        if text.upper().count("BEGIN:VEVENT") > MAX_EVENTS:
            raise InputError(f"It holds over {MAX_EVENTS:,} events. Export a calendar with fewer.")
        lines = "\r\n".join(line.rstrip() for line in re.split(r"[\r\n]+", text.strip()))
        calendars = icalendar.Calendar.from_ical(without_odd_zones(lines).encode(), multiple=True)
        if not calendars:
            raise InputError(f"It is cut short: its calendar never ends. {_AGAIN}")
        found, budget = Found(), Budget(today + timedelta(MAX_DAYS_AWAY))
        for calendar in calendars:
            _read_into(found, calendar, zone, today, budget)
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = " ".join(str(error).split())[:120]
        raise InputError(f"It is no sound iCalendar file ({cause}). {_AGAIN}") from None
    return found


def write(sessions: Iterable[Session], name: Callable[[Session], str], now: datetime) -> bytes:
    """All-day events, since a session has no hour. `name` titles one that has no title."""
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//health-assets//EN")
    calendar.add("version", "2.0")
    for session in sessions:
        facts = {key: getattr(session, key) for key in SESSION_FIELDS if key != "title"}
        lines = (f"{key.title()}: {value}" for key, value in facts.items() if value is not None)
        event = icalendar.Event()
        event.add("uid", f"{session.session_id}@health-assets")
        event.add("dtstamp", now)
        event.add("dtstart", session.date)
        event.add("dtend", session.date + timedelta(days=1))
        event.add("summary", session.title or name(session))
        event.add("description", "\n".join(lines))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _read_into(found: Found, calendar: Any, zone: ZoneInfo, today: date, budget: Budget) -> None:
    by_uid, product = defaultdict(list), _text(calendar, "PRODID")
    for event in calendar.walk("VEVENT"):
        event.setdefault("UID", f"{_text(event, 'SUMMARY')} {event.get('DTSTART')}")
        if _text(calendar, "METHOD").upper() == "CANCEL":
            event["STATUS"] = "CANCELLED"
        # Runna changes a workout's UID once it is done.
        by_uid[re.sub("^COMPLETED_", "UPCOMING_", _text(event, "UID"))].append(event)
    for uid, events in by_uid.items():
        ours = _OUR_UID.fullmatch(uid)
        name = ours[1] if ours else f"ics-{hashlib.sha256(uid.encode()).hexdigest()[:10]}"
        # An update to single occurrences says nothing of the rest of their series.
        changed = [event["RECURRENCE-ID"].dt for event in events if "RECURRENCE-ID" in event]
        own_ids = [f"{name}-{_local_day(first, zone):%Y%m%d}" for first in changed]
        found.series.update(own_ids if len(changed) == len(events) else [name])
        if all(map(_is_cancelled, events)):
            continue
        if not (ours or any(_is_workout(event, product) for event in events)):
            found.left_out.append(" ".join(_text(events[0], "SUMMARY").split())[:60])
            continue
        repeats = any(key in event for event in events for key in _REPEATS)
        sessions = {}
        for event in _occurrences(calendar, events, today, budget):
            first = event["RECURRENCE-ID"].dt
            own_id = f"{name}-{_local_day(first, zone):%Y%m%d}" if repeats else name
            parts = _sessions(event, product, zone, is_ours=bool(ours))
            for place, session in enumerate(parts, start=1):
                part_id = f"{own_id}-part{place}" if place > 1 else own_id
                sessions[part_id] = replace(session, session_id=part_id)
        found.sessions += sessions.values()
        found.unknown_zones.update(filter(None, map(_unknown_zone, events)))
        found.distant += not sessions and not any(map(_is_cancelled, events))
        if len(found.sessions) > MAX_SESSIONS:
            raise InputError(
                f"It holds over {MAX_SESSIONS:,} workouts within {MAX_DAYS_AWAY} days of today. "
                "Export a calendar with fewer."
            )


def _occurrences(calendar: Any, events: list[Any], today: date, budget: Budget) -> list[Any]:
    series = icalendar.Calendar()
    if "X-WR-TIMEZONE" in calendar:
        series["X-WR-TIMEZONE"] = calendar["X-WR-TIMEZONE"]
    for event in events:
        what = f"The event {_text(event, 'SUMMARY')[:60]!r}"
        broken = [
            key for key, _ in event.errors if key in ("DTSTART", "DTEND", "EXDATE", *_REPEATS)
        ]
        if broken or "DTSTART" not in event:
            raise InputError(f"{what} has no readable {(broken or ['DTSTART'])[0]}. {_AGAIN}")
        budget.admit(event, what)
        series.add_component(event)
    reach = timedelta(days=MAX_DAYS_AWAY - 1)
    found = recurring_ical_events.of(series).between(today - reach, today + reach)
    kept = [event for event in found if not _is_cancelled(event)]
    budget.steps += STEPS_OF_A_DATE * (len(found) - len(kept))
    return kept


def _unknown_zone(event: Any) -> str | None:
    """The library reads a time in a zone that it does not know as one with no zone."""
    start = event["DTSTART"]
    is_bare = isinstance(start.dt, datetime) and start.dt.tzinfo is None
    return start.params.get("TZID") if is_bare else None


def _is_workout(event: Any, product: str) -> bool:
    said = _said(event, product)
    if said.is_planned is not None:
        return said.is_planned
    return is_workout(said.name) or sport_in(" ".join(event.categories)) is not None


def _said(event: Any, product: str) -> Said:
    title = " ".join(_text(event, "SUMMARY").split())[:MAX_TEXT_CHARS]
    description, uid = _text(event, "DESCRIPTION"), _text(event, "UID")
    estimated_s = _text(event, "X-WORKOUT-ESTIMATED-DURATION")
    return said_of(Event(title, description, uid, product, estimated_s))


def _is_cancelled(event: Any) -> bool:
    return _text(event, "STATUS").upper() == "CANCELLED"


def _sessions(event: Any, product: str, zone: ZoneInfo, *, is_ours: bool) -> list[Session]:
    """A title like "Swim + easy run" gives two, unless the event has the facts of one."""
    said, title = _said(event, product), " ".join(_text(event, "SUMMARY").split())
    whole = _session(event, said, zone)
    parts = read_sessions(said.name, whole.date)
    if is_ours or len(parts) == 1 or whole.is_race or any(said.values.values()):
        return [replace(whole, title=title[:MAX_TEXT_CHARS] or None)]
    return parts


def _session(event: Any, said: Said, zone: ZoneInfo) -> Session:
    start, end = event["DTSTART"].dt, event["DTEND"].dt
    stated: dict[str, Any] = {
        name: int(value or 0) if SESSION_FIELDS[name].kind == "integer" else value
        for name, value in said.values.items()
        if not SESSION_FIELDS[name].problem(value)
    }
    sport = stated.pop("sport", None) or sport_in(" ".join(event.categories))
    session = _as_worded(said, _local_day(start, zone), sport)
    if session.sport == REST:
        return session
    if isinstance(start, datetime) and not session.minutes:
        length = round((end - start).total_seconds() / 60)
        if not SESSION_FIELDS["minutes"].problem(length):
            stated.setdefault("minutes", length)
    if stated.get("intensity", session.intensity) != session.intensity and sport != "strength":
        session = replace(session, named_type=None)
    session = replace(session, **stated)
    if said.percent:
        session = with_measure(session, said.percent)
    named = re.search(r"\b([ABC])[- ][Rr]ace\b", said.name)
    priority = session.priority or (named[1] if named else None)
    return replace(session, priority=priority if session.is_race else None)


def _as_worded(said: Said, day: date, sport: str | None) -> Session:
    session = read_session(said.name, day, sport or sport_in(said.name) or sport_in(said.plan))
    kind, plan = (read_session(text, day, session.sport) for text in (said.kind, said.plan))
    # A plan is named after its race, and a session of it is not that race.
    efforts = (kind, session) if plan.is_race else (kind, session, plan)
    effort = next((each for each in efforts if each.intensity), session)
    if is_rest(said.name) and not sport:
        return Session(day, REST)
    named_type = effort.named_type if session.sport != "strength" else session.named_type
    return replace(session, intensity=effort.intensity, named_type=named_type)


def _text(event: Any, key: str) -> str:
    return str(event.get(key, ""))


def _local_day(start: date, zone: ZoneInfo) -> date:
    """A time with no zone, like a whole day, is the same wherever the person is."""
    if not isinstance(start, datetime):
        return start
    return (start.astimezone(zone) if start.tzinfo else start).date()
