"""Lays imported entries into the journal, so that no chain forks and nothing held is overridden."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from health_assets.store.database import Store
from health_assets.store.journal import Entry

# Entries correct each other if they agree in this key of their data; other kinds, in their date.
_SUBJECTS = {
    "gym": "session_id",
    "exercise": "exercise_id",
    "memory": "memory_id",
    "outcome": "recommendation_id",
}


@dataclass
class Laid:
    """`refused` holds the newest entry of each chain that met one made in this home."""

    added: list[Entry] = field(default_factory=list)
    refused: list[Entry] = field(default_factory=list)


def lay(store: Store, entries: Sequence[Entry]) -> Laid:
    """`entries` has each chain oldest first, and plans before outcomes."""
    held = _chains(e for kind in {entry.kind for entry in entries} for e in _held(store, kind))
    laid, days_planned_here = Laid(), set()
    for subject, chain in _chains(entries).items():
        ours = held.get(subject, [])
        # An id alone says too little: plans and proposals made here are named in the same way.
        known = {_identity(entry) for entry in ours}
        new = [entry for entry in chain if _identity(entry) not in known]
        if not new:
            continue
        head = chain[-1]
        orphaned = head.kind == "outcome" and head.date in days_planned_here
        if orphaned or known - set(map(_identity, chain)):
            laid.refused.append(head)
            if head.kind == "plan":
                days_planned_here.add(head.date)
            continue
        previous = ours[-1].id if ours else None
        for entry in new:
            laid.added.append(replace(entry, supersedes=previous))
            previous = entry.id
    return laid


def _identity(entry: Entry) -> tuple[str, str]:
    return entry.id, entry.recorded_at


def _chains(entries: Iterable[Entry]) -> dict[Hashable, list[Entry]]:
    chains: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in entries:
        chains[entry.kind, _subject(entry)].append(entry)
    return dict(chains)


def _subject(entry: Entry) -> Hashable:
    if entry.kind in _SUBJECTS:
        return str(entry.data.get(_SUBJECTS[entry.kind]))
    if entry.kind == "proposal":
        return entry.date, entry.data.get("domain")
    return entry.id if entry.kind == "note" else entry.date


def _held(store: Store, kind: str) -> list[Entry]:
    if kind != "plan":
        return store.entries(kind, superseded=True)
    plans = store.rows("SELECT daily_plan_id, date, issued_at FROM issued_plans ORDER BY seq")
    return [
        Entry(p["daily_plan_id"], kind, p["date"], {}, recorded_at=p["issued_at"]) for p in plans
    ]
