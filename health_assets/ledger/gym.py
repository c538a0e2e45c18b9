"""Gym sessions. Each entry holds the whole session, so a correction is one line that supersedes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median

import duckdb

from checks.intake import GymSession, GymSet
from health_assets.ledger.exercises import catalogue_of
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry
from sources import slips
from sources.catalogue import Catalogue, slug, words_of
from sources.errors import InputError
from sources.feeds import TYPED

KIND = "gym"
_Lifted = tuple[date, str, float]
_IMPORTED = (
    "SELECT DISTINCT date, exercise, weight_kg FROM sets WHERE source <> ? "
    "AND date BETWEEN ? AND ? AND exercise IS NOT NULL AND weight_kg > 0 AND NOT warm_up"
)


@dataclass(frozen=True)
class Logged:
    entry: Entry
    set_ids: list[str]
    unmatched: list[str]
    questioned: list[GymSet]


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
        sets: dict[str, Mapping[str, object]] = {
            item["set_id"]: item for item in before.get("sets", ())
        }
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
        heavy = [item for item in session.sets if (item.weight_kg or 0) > slips.MIN_EXCESS_KG]
        lifted = _lifted(store, by.day) if heavy else []
    names = dict.fromkeys(item.exercise_name for item in session.sets)
    odd = [item for item in heavy if _is_far_beyond(item, by.day, lifted, catalogue)]
    return Logged(entry, given, [name for name in names if not catalogue.match(name)], odd)


def _lifted(store: Store, day: date) -> list[_Lifted]:
    """The last half year. An intake does not refresh, so typed sets come from the journal."""
    first = day - timedelta(182)
    found = [
        (entry.date, item["exercise_name"], item["weight_kg"])
        for entry in store.entries(KIND, first, day)
        for item in entry.data["sets"]
        if item.get("weight_kg") and not item.get("warmup")
    ]
    with suppress(duckdb.CatalogException):
        found += store.db.execute(_IMPORTED, [TYPED, first, day]).fetchall()
    return found


def _is_far_beyond(item: GymSet, day: date, lifted: list[_Lifted], catalogue: Catalogue) -> bool:
    def lift(name: str) -> object:
        return catalogue.named(name) or sorted(words_of(name))

    weight_kg, asked = item.weight_kg or 0, lift(item.exercise_name)
    same = {name for name in {name for _, name, _ in lifted} if lift(name) == asked}
    own = sorted((on, kg) for on, name, kg in lifted if name in same and on < day)
    if tops := list(dict(own).values())[-slips.USUAL_SESSIONS :]:
        usual, ratio = median(tops), slips.RATIO
    else:
        others = [kg for on, _, kg in lifted if on < day or kg < weight_kg]
        usual, ratio = max(others, default=weight_kg), slips.NEW_LIFT_RATIO
    return weight_kg > max(usual * ratio, usual + slips.MIN_EXCESS_KG)


def _set_id(session_id: str, exercise: str, number: int) -> str:
    return f"set_{session_id}_{slug(exercise)}_{number:03d}"


def _corrected(
    session_id: str, item: GymSet, own_id: str, sets: Mapping[str, Mapping[str, object]]
) -> str:
    """The id of the held set that this one replaces, if there is one."""
    named = item.supersedes_set_id
    if named is None:
        own = slug(item.exercise_name), item.set_number
        alike = (
            held_id
            for held_id, held in sets.items()
            if (slug(str(held["exercise_name"])), held["set_number"]) == own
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
