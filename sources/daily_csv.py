"""Our own format: `date` and any evidence columns, as kept in a spreadsheet or as exported."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta
from difflib import get_close_matches
from typing import Any

from sources.feeds import DAILY_CSV, Feed
from sources.fields import FIELDS, Field, Value
from sources.files.cells import Column, Kind
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import key_of
from sources.records import Day, Hint, Record, Rejection

_KINDS: dict[str, Kind] = {
    "text": "text",
    "boolean": "boolean",
    "moment": "bedtime",
    "clock": "clock",
}
_DATE = {"date": Column(("date",), "day", required=True)}
# Logs with a row per exercise have a date, and steps or a weight, too.
_NOT_DAILY = ("Exercise", "Exercise Name", "Exercise Calories")
_EXPORTED_ONLY = ("field_sources",)
_FORMULA_GUARD = re.compile(r"^'(?='*[-=+@\t\r])")
_NAMED_AT_MOST = 12


def layout(fields: Mapping[str, Field]) -> Layout:
    columns = {
        name: Column(
            (name,),
            _KINDS.get(field.kind, "hours" if name.endswith("_hours") else "number"),
            like=field,
        )
        for name, field in fields.items()
    }
    return Layout(columns | _DATE, one_of=tuple(fields), none_of=_NOT_DAILY)


def read(member: Member, context: Context) -> Iterator[Record]:
    table = layout(context.fields).read(member, context)
    yield from table.notes
    if unknown := [name for name in table.other_columns if name not in _EXPORTED_ONLY]:
        yield Hint(f"Columns not read: {_with_nearest(unknown, context.fields)}.")
    given: dict[tuple[date, str], tuple[str, Value]] = {}
    for where, row in table.rows:
        day = row["date"]
        values = {
            name: _value(context.fields[name], value, day, context)
            for name, value in row.items()
            if name != "date" and value is not None
        }
        for name, value in values.items():
            if context.fields[name].problem(value):
                continue
            earlier, other = given.get((day, name), (where, value))
            if other != value:
                shown = f"{other:g}" if isinstance(other, float) else str(other)
                yield Rejection(earlier, name, shown, f"{where} gives {day} another value")
            given[day, name] = (where, value)
        yield Day(day, values, where)


def near_miss(member: Member, fields: Mapping[str, Field]) -> str | None:
    """What to rename in a dated table that has no evidence column."""
    header = Layout(_DATE).header(member)
    names = [cell for cell in header.cells if cell and key_of(cell) != "date"] if header else []
    if not any(_nearest(name, fields) for name in names):
        return None
    return f"If it is a daily CSV, rename its columns: {_with_nearest(names, fields)}."


def _value(field: Field, value: Any, day: date, context: Context) -> Value:
    if isinstance(value, str):
        return value.lower() if field.choices else _FORMULA_GUARD.sub("", value)
    if field.kind == "clock":
        return f"{value:%H:%M}"
    if isinstance(value, time):
        evening_before = field.name == "sleep_start" and value.hour >= 12 and day > date.min
        return datetime.combine(day - timedelta(evening_before), value.replace(tzinfo=None))
    if isinstance(value, datetime):
        # UTC is how programs write an instant. Any other offset is the place where one slept.
        is_utc = value.utcoffset() == timedelta(0) and 1 < value.year < 9999
        return (value.astimezone(context.zone) if is_utc else value).replace(tzinfo=None)
    number: float = value
    return number


def _with_nearest(names: list[str], fields: Mapping[str, Field]) -> str:
    listed = [
        f"{name[:40]} (did you mean {near}?)" if (near := _nearest(name, fields)) else name[:40]
        for name in names[:_NAMED_AT_MOST]
    ]
    more = len(names) - len(listed)
    return ", ".join(listed) + (f" and {more} more" if more else "")


def _nearest(name: str, fields: Mapping[str, Field]) -> str | None:
    key, by_key = key_of(name), {key_of(field): field for field in fields}
    begun = [known for known in by_key if len(key) > 2 and known.startswith(key)]
    close = begun or get_close_matches(key, by_key, n=1, cutoff=0.7)
    return by_key[close[0]] if close else None


READER = Reader("daily CSV", Feed(DAILY_CSV, "csv", editable=True), layout(FIELDS).matches, read)
