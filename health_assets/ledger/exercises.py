"""The exercise catalogue of a home: the bundled lifts, and those that the user has added."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NoReturn, get_args

from health_assets.base import clock
from health_assets.base.bundled import DATA
from health_assets.base.home import Home
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store, open_store
from sources import catalogue
from sources.catalogue import MUSCLE_GROUPS, Catalogue, Category, Equipment, Exercise
from sources.errors import InputError
from sources.fields import SET_FIELDS

if TYPE_CHECKING:
    import polars as pl

KIND = "exercise"
MAX_ALIASES = 50


@dataclass(frozen=True)
class Added:
    """`inserted` is false if the catalogue held all of it already."""

    exercise: Exercise
    inserted: bool

    def as_json(self) -> dict[str, object]:
        return asdict(self.exercise) | {"inserted": self.inserted, "source": "user_manual"}

    def as_text(self) -> str:
        lift = f"{self.exercise.canonical_name} ({self.exercise.primary_muscle_group})"
        return f"Added {lift}." if self.inserted else f"{lift} is in the catalogue already."


@cache
def bundled() -> Catalogue:
    return Catalogue(catalogue.parse((DATA / "exercises.csv").read_text(encoding="utf-8")))


def catalogue_of(store: Store) -> Catalogue:
    return _with([Exercise.from_data(entry.data) for entry in store.entries(KIND)])


def catalogue_in(intake: "pl.DataFrame") -> Catalogue:
    added = intake.filter(kind=KIND).sort("seq")["data"]
    return _with([Exercise.from_data(json.loads(data)) for data in added])


def _with(own: Sequence[Exercise]) -> Catalogue:
    return Catalogue([*bundled(), *own]) if own else bundled()


def catalogue_at(home: Home) -> Catalogue:
    """Reads the catalogue without creating a home that does not exist yet."""
    if not home.exists():
        return bundled()
    with open_store(home) as store:
        return catalogue_of(store)


def add_exercise(
    home: Home,
    *,
    name: str,
    primary_muscle_group: str,
    category: str,
    equipment: str,
    exercise_id: str | None = None,
    aliases: str | None = None,
    secondary_muscle_groups: str | None = None,
) -> Added:
    """Add a lift, or more aliases to a known one. A list is parted by `,` or `|`."""
    asked = Exercise(
        exercise_id or catalogue.slug(name),
        name.strip(),
        _listed(aliases),
        primary_muscle_group.strip().lower(),
        tuple(group.lower() for group in _listed(secondary_muscle_groups)),
        category,
        equipment,
    )
    check(asked)
    with open_store(home) as store:
        known = catalogue_of(store)
        held = known.by_id.get(asked.exercise_id) or (None if exercise_id else known.named(name))
        exercise = _extended(held, asked, known) if held else asked
        _refuse_taken_names(exercise, asked, known)
        if exercise == held:
            return Added(exercise, inserted=False)
        earlier = [e for e in store.entries(KIND) if e.data["exercise_id"] == exercise.exercise_id]
        by = Submitter(home, clock.today(home))
        store.append(by.entry(KIND, asdict(exercise), earlier[-1] if earlier else None))
    return Added(exercise, inserted=True)


def check(exercise: Exercise) -> None:
    """Refuse a lift that no catalogue could hold."""
    choices = {
        "primary_muscle_group": ([exercise.primary_muscle_group], MUSCLE_GROUPS),
        "secondary_muscle_groups": (exercise.secondary_muscle_groups, MUSCLE_GROUPS),
        "category": ([exercise.category], get_args(Category)),
        "equipment": ([exercise.equipment], get_args(Equipment)),
    }
    for field, (given, allowed) in choices.items():
        for value in given:
            if value not in allowed:
                _refuse(field, f"must be one of {', '.join(allowed)}, not {value!r}")
    if len(exercise.aliases) > MAX_ALIASES:
        _refuse("aliases", f"may hold at most {MAX_ALIASES} names")
    names = [("name", exercise.canonical_name), ("exercise_id", exercise.exercise_id)]
    for field, text in [*names, *(("aliases", alias) for alias in exercise.aliases)]:
        if problem := SET_FIELDS["exercise"].problem(text):
            _refuse(field, problem)
        if not catalogue.slug(text):
            _refuse(field, f"needs a letter or a digit, and {text!r} has none")


def _refuse(field: str, problem: str) -> NoReturn:
    raise InputError(f"--{field.replace('_', '-')} {problem}.", invariant=field)


def _listed(items: str | None) -> tuple[str, ...]:
    parts = re.split(r"[,|]", items or "")
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _extended(held: Exercise, asked: Exercise, known: Catalogue) -> Exercise:
    """The held lift with the new aliases, if it is the one that was described."""
    same = (
        known.named(asked.canonical_name) == held
        and asked.primary_muscle_group == held.primary_muscle_group
        and asked.equipment == held.equipment
    )
    if not same:
        by_name = known.named(asked.canonical_name) == held
        _refuse_as_taken(asked.canonical_name if by_name else asked.exercise_id, held)
    aliases = tuple(alias for alias in asked.aliases if known.named(alias) != held)
    groups = dict.fromkeys(held.secondary_muscle_groups + asked.secondary_muscle_groups)
    return replace(held, aliases=held.aliases + aliases, secondary_muscle_groups=tuple(groups))


def _refuse_taken_names(exercise: Exercise, asked: Exercise, known: Catalogue) -> None:
    for name in asked.names:
        owner = known.named(name)
        if owner and owner.exercise_id != exercise.exercise_id:
            _refuse_as_taken(name, owner)


def _refuse_as_taken(name: str, owner: Exercise) -> NoReturn:
    raise InputError(
        f"{name!r} already means {owner.canonical_name} ({owner.primary_muscle_group}, "
        f"{owner.equipment}). Log your sets under that name, or give your lift another.",
        invariant="exercise_name_unique",
    )
