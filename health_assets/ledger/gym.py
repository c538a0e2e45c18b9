"""Gym sessions. Each entry holds the whole session, so a correction is one line that supersedes."""

from dataclasses import dataclass
from typing import Any

from checks.intake import GymSession, GymSet
from health_assets.ledger.exercises import catalogue_of
from health_assets.ledger.intakes import Submitter
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from sources.catalogue import slug
from sources.errors import InputError

KIND = "gym"
Sets = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Logged:
    entry: Entry
    set_ids: list[str]
    unmatched: list[str]


def record_session(by: Submitter, session: GymSession) -> Logged:
    """Sets join the day's session of that id. The same lift and set number corrects a set."""
    given = [
        _set_id(session.session_id, item.exercise_name, item.set_number) for item in session.sets
    ]
    if twice := next((name for name in given if given.count(name) > 1), None):
        raise InputError(
            f"{twice} is given twice. Number a lift's sets apart.", invariant="set_number"
        )
    with open_store(by.home) as store:
        same = (
            e
            for e in store.entries(KIND, by.day, by.day)
            if e.data["session_id"] == session.session_id
        )
        held = next(same, None)
        before = held.data if held else {}
        sets: Sets = {item["set_id"]: item for item in before.get("sets", ())}
        for set_id, item in zip(given, session.sets, strict=True):
            sets.pop(_corrected(session.session_id, item, set_id, sets), None)
            sets[set_id] = {"set_id": set_id, **item.model_dump(exclude={"supersedes_set_id"})}
        data = {
            "session_id": session.session_id,
            "session_name": session.session_name or before.get("session_name"),
            "notes": session.notes or before.get("notes"),
            "sets": list(sets.values()),
        }
        entry = by.entry(KIND, data, held)
        store.append(entry)
        catalogue = catalogue_of(store)
    names = dict.fromkeys(item.exercise_name for item in session.sets)
    return Logged(entry, given, [name for name in names if not catalogue.match(name)])


def _set_id(session_id: str, exercise: str, number: int) -> str:
    return f"set_{session_id}_{slug(exercise)}_{number:03d}"


def _corrected(session_id: str, item: GymSet, own_id: str, sets: Sets) -> str:
    """The id of the held set that this one replaces, if there is one."""
    named = item.supersedes_set_id
    if named is None:
        alike = (
            held_id
            for held_id, held in sets.items()
            if _set_id(session_id, held["exercise_name"], held["set_number"]) == own_id
        )
        return next(alike, own_id)
    # health-agent-infra's ids leave out the lift, and do while they name one set.
    short = [k for k, held in sets.items() if named == f"set_{session_id}_{held['set_number']:03d}"]
    if named in sets or len(short) == 1:
        return named if named in sets else short[0]
    raise InputError(
        f"That day's session has no single set {named!r}. It has {', '.join(sets) or 'none'}; "
        "for another day's, give --as-of.",
        invariant="supersedes_set_id",
    )
