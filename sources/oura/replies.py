"""The JSON replies of Oura's API, live or saved to a file."""

from collections.abc import Iterable, Iterator
from typing import Any

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.items import Item, keys_in, load, objects
from sources.oura.records import COLLECTIONS
from sources.records import Record

# A reply does not name its collection. In this order, as a sleep period holds a readiness too.
_TELLING_KEYS = {
    "sleep": {"bedtime_start"},
    "workout": {"start_datetime", "activity"},
    "daily_activity": {"steps"},
    "daily_sleep": {"score", "restfulness"},
    "daily_readiness": {"score", "temperature_deviation"},
}


def collection(name: str, rows: Any) -> Iterator[Record]:
    found, rejections = objects(rows, name)
    yield from rejections
    yield from COLLECTIONS[name](found)


def _name(member: Member) -> str | None:
    keys = keys_in(member, b"{")
    matches = (name for name, telling in _TELLING_KEYS.items() if keys >= {"data", "day", *telling})
    return next(matches, None)


def _read(member: Member, context: Context) -> Iterable[Record]:
    name = _name(member)
    return collection(name, Item(load(member), "").get("data")) if name else ()


READER = Reader(
    "Oura API replies (JSON)",
    Feed("oura", "saved_replies", rank=20),
    lambda member: _name(member) is not None,
    _read,
)
