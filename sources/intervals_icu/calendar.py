"""The calendar: planned workouts, races, and spans of illness, injury and holiday."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from sources.fields import MAX_TEXT_CHARS
from sources.intervals_icu.records import sport_of
from sources.items import objects
from sources.mappings import Item, as_date, as_wall_time
from sources.records import Day, Planned, Record, StatusSpan
from sources.session_text import is_rest, read_session, with_measure
from sources.sessions import REST, Session, by_demand
from sources.sports import TERMS, Sport
from sources.status import Lasting

# Begins the `external_id` of each entry that `hai calendar push` writes.
OURS = "health-assets-"
_SPANS: dict[str, Lasting] = {"SICK": "unwell", "INJURED": "injured", "HOLIDAY": "travelling"}
_RACES = {"RACE_A": "A", "RACE_B": "B", "RACE_C": "C"}


def plans(events: Any, today: date) -> Iterator[Record]:
    """Each session and span, and as evidence the most demanding session of each day to `today`."""
    found, rejections = objects(events, "calendar")
    yield from rejections
    days: dict[date, list[Session]] = defaultdict(list)
    for event in found:
        day = as_date(event.get("start_date_local"))
        if day is None or event.text("external_id").startswith(OURS):
            continue
        if status := _SPANS.get(event.text("category")):
            yield from _spans(event, status, day)
        elif session := session_of(event, day):
            days[day].append(session)
            yield _record(event, session, len(days[day]))
    for day, sessions in days.items():
        if day <= today:
            lead = min(sessions, key=by_demand)
            yield Day(day, {"planned_session_type": lead.session_type}, "calendar")


def session_of(event: Item, day: date) -> Session | None:
    category, kind, title = event.text("category"), event.text("type"), event.text("name")
    is_race = category in _RACES or (category == "WORKOUT" and event.text("sub_type") == "RACE")
    if category in ("WORKOUT", "NOTE") and is_rest(title):
        return Session(day, REST)
    if not (is_race or category == "WORKOUT") or event.get("for_week") is True:
        return None
    words = kind if kind in ("Yoga", "Pilates") else title
    named = read_session(words, day, sport_of(kind) if kind else None)
    seconds = event.number("moving_time") or event.number("time_target")
    load = event.number("icu_training_load")
    session = replace(
        named,
        minutes=round(seconds / 60) if seconds else named.minutes,
        load=event.number("load_target") if load is None else load,
        distance_m=event.number("distance") or event.number("distance_target") or named.distance_m,
        title=" ".join(title.split())[:MAX_TEXT_CHARS] or None,
    )
    if is_race:
        return replace(session, intensity="race", named_type=None, priority=_RACES.get(category))
    if session.is_race:
        # The calendar has two ways to mark a race, so a title alone makes a hard session at most.
        session = replace(session, intensity="hard", named_type=None)
    return with_measure(session, event.number("icu_intensity"))


def _spans(event: Item, status: Lasting, first: date) -> Iterator[StatusSpan]:
    """An injury that lists the sports which it allows rules out each of the others."""
    allowed = {sport_of(each.data) for each in event.items("can_train_sports")}
    barred: list[Sport | None] = [
        sport for sport in TERMS if allowed and status == "injured" and sport not in allowed
    ]
    for sport in barred or [None]:
        yield StatusSpan(status, first, _last_day(event, first), event.where, sport)


def _last_day(event: Item, first: date) -> date:
    """The end is exclusive: an entry of one day ends at the next midnight."""
    end = as_wall_time(event.get("end_date_local"))
    return max(first, (end - timedelta(seconds=1)).date()) if end and end.date() > first else first


def _record(event: Item, session: Session, place: int) -> Planned:
    number = event.get("id")
    return Planned(
        session.date,
        f"icu-{number}" if isinstance(number, int) else f"icu-{session.date}-{place}",
        place,
        session.sport,
        session.intensity,
        session.minutes and session.minutes * 60,
        session.load,
        session.priority,
        session.named_type,
        event.where,
        session.title,
        session.distance_m,
    )
