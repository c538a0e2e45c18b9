"""The JSON replies of Oura's API, live or saved to a file."""

from collections.abc import Iterable, Iterator
from typing import Any

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.items import keys_in, load, objects
from sources.mappings import Item
from sources.oura.records import COLLECTIONS, EXTRAS
from sources.records import Record

# A reply does not name its collection. In this order, as a sleep period holds a readiness too.
_TELLING_KEYS = {
    "sleep": {"day", "bedtime_start"},
    "workout": {"day", "start_datetime", "activity"},
    "daily_activity": {"day", "steps"},
    "daily_sleep": {"day", "score", "restfulness"},
    "daily_readiness": {"day", "score", "temperature_deviation"},
    "daily_spo2": {"day", "spo2_percentage"},
    "vO2_max": {"day", "vo2_max"},
    "enhanced_tag": {"start_day", "tag_type_code"},
    "rest_mode_period": {"start_day", "episodes"},
}


def collection(name: str, rows: Any) -> Iterator[Record]:
    found, rejections = objects(rows, name)
    yield from rejections
    yield from (COLLECTIONS | EXTRAS)[name](found)


def _name(member: Member) -> str | None:
    keys = keys_in(member, b"{")
    matches = (name for name, telling in _TELLING_KEYS.items() if keys >= {"data", *telling})
    return next(matches, None)


def _read(member: Member, context: Context) -> Iterable[Record]:
    name = _name(member)
    return collection(name, Item(load(member)).get("data")) if name else ()


READER = Reader("Oura API replies (JSON)", Feed("oura", "saved_replies", rank=20), _name, _read)
