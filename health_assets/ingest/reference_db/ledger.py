"""What the person and their agent said, as journal entries. Each chain comes oldest first."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from itertools import groupby
from typing import TypeVar

from health_assets.ingest.reference_db import rows
from health_assets.ingest.reference_db.chains import grouped
from health_assets.ingest.reference_db.database import Tables
from health_assets.ledger import exercises
from health_assets.store.journal import Entry
from sources.catalogue import Exercise
from sources.errors import InputError
from sources.records import Rejection

S = TypeVar("S", bound=rows.Submission)
_SET_KEYS = {"set_id", "set_number", "exercise_name", "weight_kg", "reps", "rpe"}
_NUTRIENTS = {"protein_g", "carbs_g", "fat_g", "hydration_l", "meals_count"}


def entries(tables: Tables) -> Iterator[Entry]:
    yield from _lifts(tables)
    yield from _check_ins(tables)
    yield from _gym(tables)
    for note in tables.of(rows.Note):
        data: dict[str, object] = {"text": note.text, "tags": note.tags}
        yield entry(note, note.note_id, "note", note.as_of_date, data, note.recorded_at)
    yield from _memory(tables)


def entry(row: rows.Row, id: str, kind: str, day: date, data: dict[str, object], at: str) -> Entry:
    return Entry(id, kind, day, data, actor=row.ingest_actor, recorded_at=at)


def _check_ins(tables: Tables) -> Iterator[Entry]:
    def of(row: rows.Submission, kind: str, values: dict[str, object], **more: object) -> Entry:
        data = {"values": {name: v for name, v in values.items() if v is not None}, **more}
        return entry(row, row.submission_id, kind, row.as_of_date, data, row.ingested_at)

    for ready in _standing_last(tables, rows.Readiness):
        names = {"soreness", "energy", "planned_session_type", "active_goal"}
        yield of(ready, "readiness", ready.model_dump(include=names))
    for stress in _standing_last(tables, rows.Stress):
        yield of(stress, "stress", {"manual_stress_score": stress.score}, tags=stress.tags)
    for food in _standing_last(tables, rows.Nutrition):
        eaten = {"calories_kcal": food.calories, **food.model_dump(include=_NUTRIENTS)}
        yield of(food, "nutrition", eaten)


def _standing_last(tables: Tables, model: type[S]) -> list[S]:
    """Its chains can fork. The newest row that nothing corrects is the one that stands."""
    found = list(tables.of(model))
    corrected = {row.supersedes_submission_id for row in found}
    return sorted(found, key=lambda row: (row.submission_id not in corrected, row.ingested_at))


def _gym(tables: Tables) -> Iterator[Entry]:
    in_order = sorted(tables.of(rows.GymSet), key=lambda row: row.ingested_at)
    sets = grouped(in_order, lambda row: row.session_id)
    for session in tables.of(rows.GymSession):
        yield from _versions(session, sets[session.session_id])


def _versions(session: rows.GymSession, sets: Sequence[rows.GymSet]) -> Iterator[Entry]:
    """The whole session after each submission: the sets that were written in one second."""
    standing: dict[str, dict[str, object]] = {}
    first_id = session.submission_id or session.session_id
    for number, (_, group) in enumerate(groupby(sets, key=lambda row: row.ingested_at[:19]), 1):
        for lifted in group:
            standing.pop(lifted.supersedes_set_id or "", None)
            standing[lifted.set_id] = lifted.model_dump(include=_SET_KEYS) | {"warmup": False}
        data = session.model_dump(include={"session_id", "session_name", "notes"})
        data["sets"] = list(standing.values())
        id = first_id if number == 1 else f"{first_id}_{number}"
        yield entry(session, id, "gym", session.as_of_date, data, lifted.ingested_at)


def _lifts(tables: Tables) -> Iterator[Entry]:
    for row in tables.of(rows.Lift):
        if row.source == "seed":
            continue
        lift = Exercise.from_data(row.model_dump())
        try:
            exercises.check(lift)
        except InputError as error:
            tables.notes.append(Rejection(row.where, "exercise", row.canonical_name, error.message))
            continue
        day, id = _day_of(row.created_at), f"exercise_{row.exercise_id}"
        yield entry(row, id, exercises.KIND, day, asdict(lift), row.created_at)


def _memory(tables: Tables) -> Iterator[Entry]:
    for row in tables.of(rows.Memory):
        data = row.model_dump(exclude=set(rows.Row.model_fields))
        made, archived = row.created_at, row.archived_at
        yield entry(row, row.memory_id, "memory", _day_of(made), data | {"archived_at": None}, made)
        if archived:
            yield entry(
                row, f"{row.memory_id}_archived", "memory", _day_of(archived), data, archived
            )


def _day_of(moment: str) -> date:
    return date.fromisoformat(moment[:10])
