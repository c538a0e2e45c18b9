"""A plan's id is its day and version, so two copies of a journal can give one id to two plans."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from health_assets.store.journal import Entry

_VERSION = re.compile(r"_v\d+$")
_ITEM_IDS = ("recommendation_id", "review_event_id")


def unversioned(id: str) -> str:
    return _VERSION.sub("", id)


def beside(ours: Sequence[Entry], theirs: Iterable[Entry]) -> Iterator[Entry]:
    """Their entries, with ids that mean the same in our journal. Our own ids never change.

    A plan that we hold too takes our id for it. Another plan whose id is taken gets the day's next
    free version, and its reviews follow it.
    """
    plans = {entry.id: entry for entry in ours if entry.kind == "plan"}
    names: dict[str, str] = {}
    for entry in theirs:
        if entry.kind == "plan" and plans.get(entry.id) != entry:
            same = (each.id for each in plans.values() if _is_same_plan(each, entry))
            versions = (f"{unversioned(entry.id)}_v{number}" for number in count(2))
            free = next(id for id in versions if id not in plans) if entry.id in plans else entry.id
            if (id := next(same, free)) != entry.id:
                names |= _names(entry, id.removeprefix(unversioned(id)))
        renamed = _renamed(entry, names) if names else entry
        if entry.kind == "plan":
            plans.setdefault(renamed.id, renamed)
        yield renamed


def following(plan: Entry, earlier: str | None) -> Entry:
    """The plan as the successor of another. Its document names that one too."""
    if plan.supersedes == earlier:
        return plan
    return replace(plan, supersedes=earlier, data=plan.data | {"supersedes": earlier})


def _is_same_plan(one: Entry, other: Entry) -> bool:
    if (one.date, one.recorded_at) != (other.date, other.recorded_at):
        return False
    bare = [following(_renamed(each, _names(each, "")), None).data for each in (one, other)]
    return bare[0] == bare[1]


def _names(plan: Entry, version: str) -> dict[str, str]:
    """Each of the plan's ids, and what it is in that version."""
    items = plan.data.get("recommendations", ())
    ids = [plan.id, *(item[key] for item in items for key in _ITEM_IDS if item.get(key))]
    return {id: unversioned(id) + version for id in ids}


def _renamed(entry: Entry, names: dict[str, str]) -> Entry:
    def named(fields: dict[str, object]) -> dict[str, object]:
        return {k: names.get(v, v) if isinstance(v, str) else v for k, v in fields.items()}

    return replace(
        entry,
        id=names.get(entry.id, entry.id),
        supersedes=entry.supersedes and names.get(entry.supersedes, entry.supersedes),
        data=json.loads(json.dumps(entry.data), object_hook=named),
    )
