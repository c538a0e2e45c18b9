"""Merging the copy of the journal that a sync tool leaves when two machines wrote to it."""

import heapq
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.ledger.kinds import giving
from health_assets.store import damaged, journal, plan_ids
from health_assets.store.database import locked
from health_assets.store.journal import Entry, Line

# Entries of one kind correct each other if they agree in these keys of their data.
_SUBJECTS = {
    **dict.fromkeys((*giving("values"), "plan"), ("date",)),
    "gym": ("session_id",),
    "session": ("session_id",),
    "exercise": ("exercise_id",),
    "memory": ("memory_id",),
    "outcome": ("recommendation_id",),
    "proposal": ("date", "domain"),
    "override": ("date", "cause"),
    "weekly_adjustment": ("date", "dimension"),
}


@dataclass
class Merged:
    entries: int = 0
    set_aside: list[Path] = field(default_factory=list)


def subject(entry: Entry) -> Hashable:
    keys = _SUBJECTS.get(entry.kind)
    about = {**entry.data, "date": entry.date}
    return entry.kind, *([str(about.get(key)) for key in keys] if keys else [entry.id])


def merge(home: Home) -> Merged:
    """Each copy then goes to damaged/, as does the journal as it was."""
    merged = Merged()
    for path in journal.conflicted_copies(home):
        with locked(home):
            ours = list(journal.read(home))
            lines, added = _joined(ours, list(journal.entries_in(path)))
            if added:
                before = b"".join(line.content for line in ours)
                merged.set_aside.append(damaged.keep(home, "journal-before", ".jsonl", before))
                write_atomically(home.journal_path, b"".join(lines))
            merged.entries += added
            merged.set_aside.append(damaged.move(home, path, "journal-conflict.jsonl"))
    return merged


def _joined(ours: list[Line], theirs: list[Entry]) -> tuple[list[bytes], int]:
    """In order of time, from where the two parted. A line that need not change keeps its bytes."""
    held = {line.entry.id: line.entry for line in ours if line.entry}
    theirs = list(plan_ids.beside(list(held.values()), theirs))
    new = {entry.id: entry for entry in theirs if entry.id not in held}
    apart = held.keys() ^ {entry.id for entry in theirs}
    parted = next((n for n, at in enumerate(ours) if at.entry and at.entry.id in apart), len(ours))
    arriving = (Line(0, journal.encode(entry), entry) for entry in new.values())
    chains, lines = _Chains(apart), []
    for line in (*ours[:parted], *heapq.merge(ours[parted:], arriving, key=_when)):
        entry = line.entry and chains.joined(line.entry)
        changed = entry and entry is not line.entry
        lines.append(journal.encode(entry) if entry and changed else line.content.rstrip() + b"\n")
    return lines, len(new)


def _when(line: Line) -> float:
    try:
        return datetime.fromisoformat(line.entry.recorded_at).timestamp() if line.entry else 0
    except (ValueError, OverflowError):
        return 0


class _Chains:
    """Where both machines wrote on one subject, the later entry corrects the earlier."""

    def __init__(self, apart: set[str]) -> None:
        self._apart = apart
        self._seen: dict[str, tuple[Hashable, Entry]] = {}
        self._heads: dict[Hashable, Entry] = {}

    def joined(self, entry: Entry) -> Entry:
        if entry.id in self._seen:
            return entry
        about, corrected = self._seen.get(entry.supersedes or "", (subject(entry), None))
        head = self._heads.get(about)
        forks = head and head.id != entry.supersedes and self._apart & {head.id, entry.id}
        if head and forks and entry.kind == "plan":
            entry = plan_ids.following(entry, head.id)
        elif head and forks and head.kind != "undo":
            entry = replace(entry, supersedes=head.id, data=_with_additions(entry, head, corrected))
        self._seen[entry.id], self._heads[about] = (about, entry), entry
        return entry


def _with_additions(entry: Entry, other: Entry, common: Entry | None) -> dict[str, object]:
    """The daily log and a gym session grow by parts, so what the other machine added stays."""
    data, before = entry.data, common.data if common else {}
    if entry.kind == "log":
        was, own = before.get("values", {}), data["values"]
        theirs = other.data["values"].items()
        return data | {"values": own | {k: v for k, v in theirs if own.get(k) == was.get(k)}}
    if entry.kind == "gym":
        known = {item.get("set_id") for item in (*data["sets"], *before.get("sets", ()))}
        added = [item for item in other.data["sets"] if item.get("set_id") not in known]
        return data | {"sets": [*added, *data["sets"]]}
    return data
