"""An iCalendar file's workouts, into the journal. A second import updates them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from domains.training.words import described
from domains.wording import counted
from health_assets.base.home import Home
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


def read(member: Member, context: Context) -> Calendar:
    from sources import ical

    content = member.content(ical.MAX_BYTES)
    return Calendar(member.name, ical.read(content, context.zone, context.today))


def keep(home: Home, file: Calendar, context: Context) -> FileReport:
    found, by = file.found, Submitter(home, context.today)
    with open_store(home) as store:
        held = calendar.held(store)
        listed = {session.session_id for session in found.sessions}
        dropped = [
            replace(each, removed=True, imported=None)
            for name, each in held.items()
            if found.speaks_of(name)
            and name not in listed
            and each.session.date >= context.today
            and not each.removed
        ]
        changes = [*_updates(found.sessions, held, context.today), *dropped]
        if OVER_MCP.get():
            calendar.ask(store, by, ((_kind(each), each.session) for each in changes))
        elif changes:
            store.append(*(calendar.entry_of(by, each) for each in changes))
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
        f"Removed {counted(len(dropped), 'session')} that it cancels.": dropped and not waits,
        "They are suggestions until the user runs `hai calendar accept`.": changes and waits,
    }
    return FileReport(
        file.name,
        LABEL,
        dates=frozenset(session.date for session in found.sessions),
        sessions=len(found.sessions),
        other_events=found.other,
        changed=bool(changes),
        hints=[text for text, applies in hints.items() if applies],
    )


def _updates(sessions: list[Session], held: dict[str, Held], today: date) -> Iterator[Held]:
    for session in sessions:
        mark = hashlib.sha256(repr(session).encode()).hexdigest()[:16]
        old = held.get(session.session_id)
        # Our own export titles each session that has no title.
        if session.title in (described(session), old and described(old.session)):
            session = replace(session, title=None)
        if old is None:
            yield Held(session, imported=mark)
        elif old.imported != mark and (old.removed or _stated(old.session) != _stated(session)):
            moved = calendar.moved(old, session.date, today)
            yield replace(moved, session=session, removed=False, imported=mark)


def _stated(session: Session) -> Session:
    return replace(session, muscles=(), named_type=None)


def _kind(change: Held) -> str:
    if change.removed:
        return "remove"
    return "change" if change.entry else "add"
