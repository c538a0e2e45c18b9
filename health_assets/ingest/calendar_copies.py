"""Knowing an iCalendar file for a copy of a calendar that was imported before."""

import hashlib
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Self

from domains.training.words import titled
from health_assets.ingest.editions import TOGETHER_NS
from health_assets.ledger.calendar import Held
from sources.sessions import Session

_FIELDS_FIRST_MARKED = 10
# A file that lacks more than one session in this many is a part of the calendar, and no copy.
_LACKS_ONE_IN = 3


@dataclass(frozen=True)
class Origin:
    """A session's `imported`: what its file said, of which calendar it was, and when it was saved.

    With `removed_at`, that import removed the session, since the file lacked it.
    """

    mark: str = "-"
    calendar: str = "-"
    saved_ns: int = 0
    removed_at: str = ""

    @classmethod
    def of(cls, held: Held) -> Self:
        """Sessions that name no calendar are of one if they were recorded together."""
        match (held.imported or "").split():
            case [mark, calendar, saved, *removed_at]:
                return cls(mark, calendar, int(saved), *removed_at)
            case [mark] if held.entry:
                return cls(mark, held.entry.recorded_at)
        return cls()

    def said(self, session: Session) -> bool:
        return mark(session).startswith(self.mark)

    def __str__(self) -> str:
        return " ".join(map(str, astuple(self))).strip()


@dataclass(frozen=True)
class Copy:
    """The `sessions` to store, under the ids that they are held by, and the ids that it lacks."""

    sessions: list[Session]
    lacking: list[str]
    origin: Origin
    is_older: bool = False


def mark(session: Session) -> str:
    """In two parts, so that a mark made before a session had its later fields still matches."""
    said = [f"{field.name}={getattr(session, field.name)!r}" for field in fields(session)]
    parts = (f"Session({', '.join(said[:_FIELDS_FIRST_MARKED])})", repr(session))
    return "".join(hashlib.sha256(part.encode()).hexdigest()[:16] for part in parts)


def named(held: Held) -> str:
    return f"{titled(held.session)} on {held.session.date}"


def compared(sessions: Sequence[Session], held: Mapping[str, Held], saved_ns: int) -> Copy:
    """It is a copy of a calendar with which it shares an id, or half of its sessions."""
    saved_ns = min(max(saved_ns, 0), time.time_ns())
    origins = {name: Origin.of(each) for name, each in held.items() if each.imported}
    by_id = {origins[s.session_id].calendar for s in sessions if s.session_id in origins}
    sessions = list(_under_held_ids(sessions, held, origins))
    listed = {session.session_id for session in sessions}
    shared = Counter(origins[name].calendar for name in sorted(listed & origins.keys()))
    calendars = [c for c, n in shared.most_common() if c in by_id or 2 * n >= len(sessions)]
    origin = Origin("-", next(iter(calendars), os.urandom(4).hex()), saved_ns)
    own = [held[name] for name, each in origins.items() if each.calendar in calendars]
    if any(Origin.of(each).saved_ns > saved_ns + TOGETHER_NS for each in own):
        days = [each.session.date for each in own]
        beyond = [s for s in sessions if not min(days) <= s.date <= max(days)]
        return Copy([s for s in beyond if s.session_id not in held], [], origin, is_older=True)
    standing = [each.session for each in own if not each.removed]
    return Copy(sessions, _lacking(sessions, standing), origin)


def _under_held_ids(
    sessions: Sequence[Session], held: Mapping[str, Held], origins: Mapping[str, Origin]
) -> Iterator[Session]:
    """Some apps give each event a new UID at each export. Its date and title are then its id."""
    listed, by_title = {session.session_id for session in sessions}, defaultdict(list)
    for name in sorted(origins.keys() - listed):
        by_title[held[name].session.title, held[name].session.sport].append(name)
    for session in sessions:
        alike = [] if session.session_id in held else by_title[session.title, session.sport]
        # The person may have moved it since, in which case only its mark has the file's date.
        same = (
            name
            for name in alike
            if held[name].session.date == session.date
            or (_was_changed(held[name]) and origins[name].said(replace(session, session_id=name)))
        )
        if held_as := next(same, None):
            alike.remove(held_as)
        yield replace(session, session_id=held_as or session.session_id)


def _was_changed(held: Held) -> bool:
    return bool(held.entry and held.entry.supersedes)


def _lacking(sessions: Sequence[Session], standing: Sequence[Session]) -> list[str]:
    """Of the file's dates and sports. A copy one date short at either end has lost that date."""
    if not standing:
        return []
    first, last = min(s.date for s in sessions), max(s.date for s in sessions)
    listed, sports = {s.session_id for s in sessions}, {s.sport for s in sessions}
    beyond = {s.date for s in standing if not first <= s.date <= last}
    kept = sum(s.session_id in listed for s in standing)
    ends = beyond if len(beyond) == 1 and kept >= _LACKS_ONE_IN else set()
    covered = [s for s in standing if s.sport in sports and s.date not in beyond - ends]
    lacking = [s for s in covered if s.session_id not in listed]
    # A session that was replaced by another on its day is no sign of a filter.
    emptied = {s.date for s in lacking} - {s.date for s in sessions}
    is_part = len(emptied) > max(1, len(covered) / _LACKS_ONE_IN)
    return [] if is_part else [s.session_id for s in lacking]
