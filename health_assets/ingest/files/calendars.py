"""An iCalendar file's workouts, into the journal. A second import updates them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from domains.training.words import described
from domains.wording import counted
from health_assets.base.home import Home
from health_assets.ingest import calendar_copies
from health_assets.ingest.calendar_copies import Copy, Origin
from health_assets.ingest.report import FileReport
from health_assets.ledger import calendar
from health_assets.ledger.agent import OVER_MCP
from health_assets.ledger.calendar import Held
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import open_store
from sources.files.reader import Context, Member
from sources.sessions import MAX_DAYS_AWAY, Session

if TYPE_CHECKING:
    from sources import ical

LABEL = "iCalendar"
_TITLES_NAMED = 30
_BEGINS = re.compile(rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*BEGIN:VCALENDAR")


def detect(member: Member) -> bool:
    return _BEGINS.match(member.head[:200].replace(b"\0", b"")) is not None


@dataclass(frozen=True)
class Calendar:
    """A file that is read and not yet stored, since the archive around it may prove damaged."""

    name: str
    found: "ical.Found"
    saved_ns: int


def read(member: Member, context: Context, saved_ns: int) -> Calendar:
    from sources import ical

    content = member.content(ical.MAX_BYTES)
    return Calendar(member.name, ical.read(content, context.zone, context.today), saved_ns)


def keep(home: Home, file: Calendar, context: Context, at: str) -> FileReport:
    """`at` is the import's time, which marks what it removes."""
    found, by = file.found, Submitter(home, context.today)
    with open_store(home) as store:
        held = calendar.held(store)
        copy = calendar_copies.compared(found.sessions, held, file.saved_ns)
        listed = {session.session_id for session in copy.sessions}
        ahead = {
            name: each
            for name, each in held.items()
            if name not in listed and each.session.date >= context.today
            if not (each.removed or copy.is_older)
        }
        dropped = [
            replace(ahead.pop(name), removed=True, imported=None)
            for name in [name for name in ahead if found.speaks_of(name)]
        ]
        gone = str(replace(copy.origin, removed_at=at))
        lacking = [
            replace(ahead[n], removed=True, imported=gone) for n in copy.lacking if n in ahead
        ]
        changes = [*_updates(copy, held, context.today), *dropped, *lacking]
        if OVER_MCP.get():
            calendar.ask(store, by, ((_kind(each), each.session) for each in changes))
        elif changes:
            store.append(*(calendar.entry_of(by, each) for each in changes))
    return FileReport(
        file.name,
        LABEL,
        dates=frozenset(session.date for session in found.sessions),
        sessions=len(found.sessions),
        other_events=found.other,
        changed=bool(changes),
        hints=_hints(found, len(dropped), changed=bool(changes), is_older=copy.is_older),
        removed=[] if OVER_MCP.get() else [calendar_copies.named(each) for each in lacking],
    )


def _hints(found: "ical.Found", dropped: int, *, changed: bool, is_older: bool) -> list[str]:
    other, distant = counted(found.other, "event"), counted(found.distant, "workout")
    zones = ", ".join(f"{name!r:.60}" for name in sorted(found.unknown_zones)[:3])
    waits = OVER_MCP.get()
    titles = [f'"{title}"' for title in dict.fromkeys(found.left_out)]
    more = f" and {len(titles) - _TITLES_NAMED} more" * (len(titles) > _TITLES_NAMED)
    # They are the person's other appointments, which an agent has no need to see.
    named = "" if waits else f": {', '.join(titles[:_TITLES_NAMED])}{more}"
    hints = {
        f"Left out {other} with no planned workout{named}.": found.other,
        f"Left out {distant} over {MAX_DAYS_AWAY} days from today.": found.distant,
        f"Read times in {zones} as your own: no such time zone is known.": found.unknown_zones,
        f"Removed {counted(dropped, 'session')} that it cancels.": dropped and not waits,
        "They are suggestions until the user runs `hai calendar accept`.": changed and waits,
        "A newer copy of this calendar stands. To use this one, save it again.": is_older,
    }
    return [text for text, applies in hints.items() if applies]


def _updates(copy: Copy, held: dict[str, Held], today: date) -> Iterator[Held]:
    for session in copy.sessions:
        old = held.get(session.session_id)
        is_news = not (old and Origin.of(old).said(session))
        origin = str(replace(copy.origin, mark=calendar_copies.mark(session)))
        # Our own export titles each session that has no title.
        if session.title in (described(session), old and described(old.session)):
            session = replace(session, title=None)
        if old is None:
            yield Held(session, imported=origin)
        elif is_news and (old.removed or _stated(old.session) != _stated(session)):
            moved = calendar.moved(old, session.date, today)
            yield replace(moved, session=session, removed=False, imported=origin)


def _stated(session: Session) -> Session:
    return replace(session, muscles=(), named_type=None)


def _kind(change: Held) -> str:
    if change.removed:
        return "remove"
    return "change" if change.entry else "add"
