"""Values out of a vendor's record, which is a JSON object or a table's row.

A value of the wrong type is passed on as it is, so that `sources.frames.collect` reports it.
"""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any, TypeGuard


@dataclass(frozen=True, slots=True)
class Item:
    """A table's row or a part of a vendor's JSON. `where` locates it for a report: "line 12"."""

    data: Any
    where: str = ""

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __setitem__(self, key: str, value: object) -> None:
        self.data[key] = value

    def get(self, *path: str) -> Any:
        value = self.data
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *path: str) -> str:
        value = self.get(*path)
        # JSON can escape half of a surrogate pair, which no table or header can hold.
        return value.encode(errors="replace").decode() if isinstance(value, str) else ""

    def number(self, *path: str) -> float | None:
        value = self.get(*path)
        return value if is_number(value) and math.isfinite(value) else None

    def items(self, *path: str) -> list["Item"]:
        found = self.get(*path)
        return [Item(one, self.where) for one in found] if isinstance(found, list) else []

    def first(self, key: str, value: str, *path: str) -> "Item":
        """The entry of the list at `path` whose `key` is `value`, or an empty one."""
        matches = (one for one in self.items(*path) if one.get(key) == value)
        return next(matches, Item(None, self.where))


def is_number(value: object) -> TypeGuard[float]:
    """JSON allows whole numbers that no float can hold."""
    return isinstance(value, float) or (type(value) is int and value.bit_length() < 1000)


def scaled(value: Any, factor: float, digits: int = 6) -> Any:
    return round(value * factor, digits) if is_number(value) else value


def total(values: Iterable[Any]) -> Any:
    """The sum of the known values. One that is negative or no number stands for the sum."""
    known = [value for value in values if value is not None]
    for value in known:
        if not is_number(value) or value < 0:
            return value
    return round(sum(known), 6) if known else None


def as_date(value: object) -> date | None:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    moment = as_wall_time(value)
    return moment.date() if moment else None


def as_moment(value: object) -> datetime | None:
    if isinstance(value, str):
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            return None
    return value if isinstance(value, datetime) else None


def as_wall_time(value: object) -> datetime | None:
    """The time as the clocks showed it where it was recorded."""
    moment = as_moment(value)
    return moment.replace(tzinfo=None) if moment else None


def utc_as_local(moment: datetime, zone: tzinfo) -> datetime:
    """The wall time in `zone` of a moment that is in UTC unless it says otherwise."""
    if not 1 < moment.year < 9999:
        return moment.replace(tzinfo=None)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(zone).replace(tzinfo=None)


def on_the_clock(moment: datetime, zone: tzinfo) -> datetime:
    """UTC is how programs write an instant. Any other offset is that of the place."""
    is_utc = moment.utcoffset() == timedelta(0)
    return utc_as_local(moment, zone) if is_utc else moment.replace(tzinfo=None)


def utc_at_offset(moment: datetime, offset: timedelta | None, home: tzinfo) -> datetime:
    """The wall time of a record that gives one offset from UTC for all its times.

    At home the clocks may change within the record, so there the zone stands in for the offset.
    """
    if offset is None or not 1 < moment.year < 9999 or abs(offset) >= timedelta(days=1):
        return utc_as_local(moment, home)
    around = {home.utcoffset(moment.replace(tzinfo=None) + timedelta(days)) for days in (-1, 1)}
    return utc_as_local(moment, home if offset in around else timezone(offset))


def offset_of(written: object) -> timedelta | None:
    """Reads an offset from UTC, written as "UTC-0300", "+05:30" or "Z"."""
    text = written.removeprefix("UTC") if isinstance(written, str) else ""
    moment = as_moment(f"2000-01-01T00:00{text}") if text[:1] in ("+", "-", "Z") else None
    return moment.utcoffset() if moment else None


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
