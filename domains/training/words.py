"""Sessions as people say them. Free of Polars."""

from collections.abc import Sequence
from datetime import date

from domains.wording import hours
from sources.sessions import REST, Session
from sources.sports import TERMS

_NOUNS: dict[str, str] = {name: terms.noun for name, terms in TERMS.items()}
ACTIVITIES: dict[str, str] = {name: terms.activity for name, terms in TERMS.items()}


def noun(sport: str | None) -> str:
    return _NOUNS.get(sport or "", "session")


def named(sport: str | None, intensity: str | None) -> str:
    """As "hard ride", "race" or "rest", with no article."""
    if sport == REST:
        return "rest"
    if intensity == "race":
        return "race"
    return f"{intensity} {noun(sport)}" if intensity else noun(sport)


def described(session: Session) -> str:
    """As "long ride, 3 h", "lifting: chest, triceps" or "A-race, run"."""
    what = named(session.sport, session.intensity)
    if session.is_race:
        what = f"{session.priority}-race" if session.priority else what
        what += f", {session.sport}" if session.sport not in (None, "other") else ""
    elif session.muscles:
        what += f": {', '.join(session.muscles)}"
    return f"{what}, {hours_and_minutes(session.minutes)}" if session.minutes else what


def as_read(sessions: Sequence[Session]) -> str:
    unnamed = {None: ", in your main sport", "other": ", in another sport"}
    return "; and ".join(described(each) + unnamed.get(each.sport, "") for each in sessions)


def titled(session: Session) -> str:
    what = described(session)
    says_more = session.title and not what.startswith(session.title.lower())
    return f'"{session.title}" ({what})' if says_more else what


def day_name(day: date, today: date) -> str:
    """As "today", "Thursday" or "Thursday 14 May"."""
    apart = (day - today).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get(apart) or (f"{day:%A}" if abs(apart) <= 4 else f"{day:%A} {day.day} {day:%B}")


def on_day(day: date, today: date) -> str:
    name = day_name(day, today)
    return name if name.islower() else f"on {name}"


def hours_and_minutes(minutes: float) -> str:
    return hours(minutes / 60)
