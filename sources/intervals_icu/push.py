"""One day's entries, written to intervals.icu's calendar. No other entry is ever touched."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sources.fields import MAX_TEXT_CHARS
from sources.http import unexpected_reply
from sources.intervals_icu.api import LABEL, Athlete
from sources.intervals_icu.calendar import OURS
from sources.intervals_icu.workout_text import workout_text
from sources.live import Span
from sources.mappings import Item
from sources.sessions import REST, Session
from sources.sports import TERMS

_TYPES: dict[str, str] = {name: terms.pushed_as for name, terms in TERMS.items()}
# The spec marks the last two as required.
_UPSERT = {"upsert": "true", "upsertOnUid": "false", "updatePlanApplied": "false"}


@dataclass(frozen=True)
class Pushed:
    """`errors` are intervals.icu's own, on passing an entry on to a watch."""

    written: int
    removed: int
    errors: tuple[str, ...] = ()


def push(athlete: Athlete, day: date, sessions: Sequence[Session]) -> Pushed:
    """Afterwards the day holds these and no other entry of ours, whatever an earlier try left."""
    entries = [_entry(session, place) for place, session in enumerate(sessions, start=1)]
    written = athlete.send("POST", "events/bulk", _UPSERT, entries) if entries else []
    if not isinstance(written, list):
        raise unexpected_reply(LABEL)
    kept = {Item(entry).number("id") for entry in written}
    if entries and (None in kept or len(kept) != len(entries)):
        raise unexpected_reply(LABEL)
    # With an API key the match on `external_id` is not promised, so a copy may be left over.
    held = [Item(entry) for entry in athlete.get("events", Span(day, day))]
    stale = [
        {"id": entry.get("id")}
        for entry in held
        if entry.text("external_id").startswith(f"{OURS}{day}-")
        and entry.number("id") not in {None, *kept}
    ]
    if stale:
        athlete.send("PUT", "events/bulk-delete", {}, stale)
    # An upload that fails after the reply shows only in the later listing.
    ours = [*(Item(entry) for entry in written), *(e for e in held if e.number("id") in kept)]
    errors = (_told(error) for entry in ours for error in entry.items("push_errors"))
    return Pushed(len(entries), len(stale), tuple(dict.fromkeys(errors)))


def _told(error: Item) -> str:
    """One printable line, whatever the server sent."""
    text = ": ".join(filter(None, (error.text("service"), error.text("message")))) or error.text()
    printable = "".join(char if char.isprintable() else " " for char in text[:MAX_TEXT_CHARS])
    return printable.strip() or "no reason was given"


def _entry(session: Session, place: int) -> dict[str, object]:
    """The description is parsed as steps, where `800m` is 800 minutes, so no title goes in it."""
    category = "NOTE" if session.sport == REST else "WORKOUT"
    entry: dict[str, object] = {
        "category": category,
        "start_date_local": f"{session.date}T00:00:00",
        "name": session.title,
        "external_id": f"{OURS}{session.date}-{category.lower()}-{place}",
        "description": "",
    }
    if session.sport == REST:
        return entry
    entry["type"] = _TYPES.get(session.sport or "", "Workout")
    if session.minutes:
        entry["moving_time"] = session.minutes * 60
    entry["description"] = workout_text(session.steps)
    # Left out, an earlier push's load would stay.
    return entry | {"icu_training_load": None if session.load is None else round(session.load)}
