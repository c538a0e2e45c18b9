"""The JSON replies of intervals.icu's API, live or saved to a file."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.intervals_icu import calendar, records
from sources.items import each, keys_in, load, opening
from sources.records import Record


def wellness(reply: object) -> Iterator[Record]:
    return each(reply, "wellness", records.wellness)


def activities(reply: object) -> Iterator[Record]:
    return each(reply, "activities", records.activity)


def _kind(member: Member, today: date = date.max) -> Callable[[object], Iterator[Record]] | None:
    keys = keys_in(member, b"[")
    if "start_date_local" not in keys:
        typical = {"sleepSecs", "restingHR", "hrvSDNN", "ctlLoad", "rampRate"}
        return wellness if "id" in keys and keys & typical else None
    if "category" in keys and "source" not in keys:
        return partial(calendar.plans, today=today)
    # Strava's own replies have `start_date_local` too.
    ours = any(key.startswith("icu_") for key in keys) or b'"STRAVA"' in opening(member.head)
    return activities if ours else None


def _read(member: Member, context: Context) -> Iterable[Record]:
    read = _kind(member, context.today)
    return records.less_planned_load(read(load(member)) if read else (), context.today)


READER = Reader(
    "intervals.icu API replies (JSON)",
    Feed("intervals_icu", "saved_replies", rank=20),
    _kind,
    _read,
)
