"""Goals, preferences and constraints, kept for agents to read. No rule reads them."""

from collections import Counter
from datetime import date, datetime
from typing import Literal, TypedDict, get_args

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger.intakes import MAX_NOTE_CHARS
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry, new_id
from sources.errors import InputError

KIND = "memory"
Category = Literal["goal", "preference", "constraint", "context"]


def remember(
    by: Submitter, category: Category, value: str, memory_id: str | None, **labels: str | None
) -> tuple[Entry, bool]:
    """The entry, and whether it is new. An id that is taken keeps what it holds."""
    if not value.strip() or len(value) > MAX_NOTE_CHARS:
        raise InputError(f"give 1 to {MAX_NOTE_CHARS:,} characters.", invariant="value")
    with open_store(by.home) as store:
        if memory_id and (held := _find(store, memory_id)):
            if (held.data["category"], held.data["value"]) != (category, value):
                raise InputError(
                    f"{memory_id} holds something else. Archive it, and give this another id.",
                    invariant="memory_id_unique",
                )
            return held, False
        data = {
            "memory_id": memory_id or new_id(f"umem_{category}", by.day),
            "category": category,
            "value": value,
            **labels,
            "created_at": clock.now().isoformat(timespec="seconds"),
            "archived_at": None,
        }
        entry = by.entry(KIND, data)
        store.append(entry)
    return entry, True


def archive(home: Home, memory_id: str) -> tuple[Entry, bool]:
    with open_store(home) as store:
        held = _find(store, memory_id)
        if held is None:
            raise InputError(
                f"Nothing has the id {memory_id!r}. `hai memory list` shows the ids.",
                invariant="memory_id_known",
            )
        if held.data["archived_at"]:
            return held, False
        data = held.data | {"archived_at": clock.now().isoformat(timespec="seconds")}
        entry = Submitter(home, held.date, held.actor).entry(KIND, data, held)
        store.append(entry)
    return entry, True


class Listing(TypedDict):
    entries: list[dict[str, object]]
    counts: dict[str, int]


class Held(Listing):
    as_of: date


def listing(entries: list[Entry], user_id: str) -> Listing:
    counts = Counter(entry.data["category"] for entry in entries)
    return {
        "entries": [as_json(entry, user_id) for entry in entries],
        "counts": {name: counts[name] for name in get_args(Category)} | {"total": len(entries)},
    }


def held_on(store: Store, day: date, user_id: str) -> Held:
    """What was remembered, and not yet archived, at the end of that day."""

    def by_then(moment: str | None) -> bool:
        return bool(
            moment and clock.local(store.home, datetime.fromisoformat(moment)).date() <= day
        )

    held = [
        entry
        for entry in store.entries(KIND)
        if by_then(entry.data["created_at"]) and not by_then(entry.data["archived_at"])
    ]
    return {"as_of": day, **listing(held, user_id)}


def as_json(entry: Entry, user_id: str) -> dict[str, object]:
    return entry.data | {"user_id": user_id, "ingest_actor": entry.actor}


def _find(store: Store, memory_id: str) -> Entry | None:
    return next((e for e in store.entries(KIND) if e.data["memory_id"] == memory_id), None)
