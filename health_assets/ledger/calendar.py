"""The calendar in the journal. A change is a new entry that supersedes the session's last one."""

import os
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import date
from math import inf

from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store
from health_assets.store.journal import Entry
from sources.errors import InputError
from sources.session_text import read_session, sport_in
from sources.sessions import MAX_DAYS_AWAY, REST, SESSION_FIELDS, SPORTS, Session, is_borrowed

# A goal outside these seconds a kilometre is a slip of the pen.
_S_PER_KM = {"run": (90, 1800), "ride": (50, 900)}


@dataclass(frozen=True)
class Held:
    """A session as the journal last had it.

    `left` are the days that it was moved from and that nothing else should fill. `imported` is
    what its file last said of it, so that the same file again undoes no change made here.
    """

    session: Session
    removed: bool = False
    left: tuple[date, ...] = ()
    imported: str | None = None
    entry: Entry | None = None


@dataclass(frozen=True)
class Asked:
    """An agent's change, which waits for the user. `session` is as it would then be."""

    id: str
    kind: str
    session: Session
    entry: Entry


def new_session(
    day: date,
    today: date,
    sport: str,
    *,
    intensity: str | None = None,
    minutes: int | None = None,
    load: float | None = None,
    title: str | None = None,
    priority: str | None = None,
    distance_m: float | None = None,
    goal_time: str | None = None,
) -> Session:
    """The title says what the other arguments leave out."""
    from domains.steps.reading import race_distance_m  # here, since `hai today` reads no title

    check_day(day, today)
    title = " ".join((title or "").split()) or None
    stated = {"intensity": intensity, "minutes": minutes, "load": load, "priority": priority}
    stated["distance_m"] = distance_m
    for name, value in (stated | {"title": title}).items():
        if value is not None and (problem := SESSION_FIELDS[name].problem(value)):
            raise InputError(f"{problem}, not {value!r:.40}.", invariant=name)
    read = read_session(title or "", day, _sport(sport))
    if read.sport == REST and any(value is not None for value in stated.values()):
        raise InputError("A rest day has no intensity, length or load.", invariant="sport")
    intensity = intensity or ("race" if priority or goal_time else read.intensity)
    if (priority or goal_time) and intensity != "race":
        blamed = "priority" if priority else "goal_time"
        raise InputError("Only a race has one. Give --intensity race.", invariant=blamed)
    named_m = race_distance_m(title or "") if (read.sport, intensity) == ("run", "race") else None
    distance_m = distance_m or named_m or read.distance_m
    return replace(
        read,
        intensity=intensity,
        named_type=read.named_type
        if intensity == read.intensity or read.sport == "strength"
        else None,
        minutes=minutes or read.minutes,
        load=load,
        title=title,
        priority=priority,
        distance_m=distance_m,
        goal_time_s=goal_seconds(goal_time, read.sport, distance_m) if goal_time else None,
        session_id=f"ses-{os.urandom(4).hex()}",
    )


def goal_seconds(text: str, sport: str | None, distance_m: float | None) -> int:
    """Reads H:MM:SS. Of "1:40" and "48:30", it takes the reading that a person could race."""
    found = re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", text.strip(), re.ASCII)
    if found is None:
        raise InputError(f"write it as 1:40:00, not {text!r:.40}.", invariant="goal_time")
    short = 60 * int(found[1]) + int(found[2])
    readings = [60 * short + int(found[3])] if found[3] else [short, 60 * short]
    fastest, slowest = _S_PER_KM.get(sport or "", (1, 3600))
    low, high = (
        (fastest * distance_m / 1000, slowest * distance_m / 1000) if distance_m else (600, inf)
    )
    for seconds in readings:
        if low <= seconds <= high and not SESSION_FIELDS["goal_time_s"].problem(seconds):
            return seconds
    raise InputError(
        f"nobody races that in {text.strip()}. Write hours, minutes and seconds, as 1:40:00.",
        invariant="goal_time",
    )


def check_day(day: date, today: date) -> None:
    if abs((day - today).days) > MAX_DAYS_AWAY:
        raise InputError(
            f"{day} is over {MAX_DAYS_AWAY} days from today ({today}). Check the year.",
            invariant="date_in_range",
        )


def held(store: Store) -> dict[str, Held]:
    """By session id, the removed ones too."""
    found = (
        Held(
            _decoded(entry.data),
            entry.data["removed"],
            tuple(map(date.fromisoformat, entry.data["left"])),
            entry.data["imported"],
            entry,
        )
        for entry in store.entries("session")
    )
    return {each.session.session_id: each for each in found}


def moved(old: Held, day: date, today: date) -> Held:
    """A day still ahead goes back to the usual week, as if the session had never been on it."""
    was = old.session
    stays_empty = was.date <= today or is_borrowed(was.session_id)
    left = {*old.left, was.date} if stays_empty else set(old.left)
    return replace(old, session=replace(was, date=day), left=tuple(sorted(left - {day})))


def entry_of(by: Submitter, new: Held) -> Entry:
    data = _encoded(new.session) | {
        "removed": new.removed,
        "left": [day.isoformat() for day in new.left],
        "imported": new.imported,
    }
    return replace(by, day=new.session.date).entry("session", data, new.entry)


def asked(store: Store) -> list[Asked]:
    """What agents have suggested and the user has not answered, oldest first."""
    done = answered(store)
    found = (
        Asked(entry.data["id"], entry.data["kind"], _decoded(entry.data["session"]), entry)
        for entry in store.entries("session_suggestion")
    )
    return [each for each in found if each.id not in done]


def ask(store: Store, by: Submitter, changes: Iterable[tuple[str, Session]]) -> list[Asked]:
    """A session has one suggestion at a time, and the same one again changes nothing."""
    waiting = asked(store)
    by_session = {each.session.session_id: each for each in waiting}
    by_content = {(each.kind, _content(each.kind, each.session)): each for each in waiting}
    found, entries = [], []
    for kind, session in changes:
        if not (same := by_content.get((kind, _content(kind, session)))):
            earlier = by_session.get(session.session_id)
            name = f"sug-{os.urandom(4).hex()}"
            data = {"id": name, "kind": kind, "session": _encoded(session)}
            entries.append(by.entry("session_suggestion", data, earlier.entry if earlier else None))
            same = Asked(name, kind, session, entries[-1])
        found.append(same)
    if entries:
        store.append(*entries)
    return found


def answered(store: Store) -> set[str]:
    """The ids of the suggestions that were accepted or declined."""
    return {entry.data["id"] for entry in store.entries("suggestion_answer")}


def answer(by: Submitter, suggestion_id: str, *, accepted: bool) -> Entry:
    return by.entry("suggestion_answer", {"id": suggestion_id, "accepted": accepted})


def _content(kind: str, session: Session) -> Session:
    return replace(session, session_id="") if kind == "add" else session


def _sport(name: str) -> str:
    if name.lower() in SPORTS:
        return name.lower()
    # As people write it, or as a vendor does: "gym", "Cycling", "VirtualRide".
    sport = sport_in(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    if " " in name.strip() or sport is None or sport == "other":
        raise InputError(f"give one of {', '.join(SPORTS)}, not {name!r:.40}.", invariant="sport")
    return sport


def _encoded(session: Session) -> dict[str, object]:
    return asdict(session) | {"date": session.date.isoformat()}


def _decoded(data: dict[str, object]) -> Session:
    return Session.of(data | {"date": date.fromisoformat(str(data["date"]))})
