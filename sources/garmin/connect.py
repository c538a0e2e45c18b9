"""Garmin Connect's unofficial API: four calls for each day, and two for each range."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any

from sources.errors import HaiError
from sources.feeds import Feed
from sources.garmin import replies, values
from sources.garmin.multisport import with_legs
from sources.garmin.session import Forbidden, NotOffered, Session, Unreachable
from sources.http import retrying, unexpected_reply
from sources.live import Answer, Span
from sources.mappings import Item
from sources.records import Hint, Pulled, Record
from sources.settings import Service

FEED = Feed("garmin", "connect", rank=10, editable=True)
_DAYS_PER_ANSWER = 14
_REFUSALS_TO_GIVE_UP = 3
_DAILY_CALLS: dict[str, Callable[[Any], Iterator[Record]]] = {
    "get_user_summary": replies.user_summary,
    "get_sleep_data": replies.sleep,
    "get_hrv_data": replies.hrv,
    "get_training_readiness": values.readiness,
}
Call = Callable[..., Any]


def fetch(session: Session, service: Service, spans: Sequence[Span]) -> Iterator[Answer]:
    # A 429 is never tried again, whatever the settings say: Garmin answers with a longer ban.
    call = retrying(service, Unreachable)(session.call)
    optional = _Optional(call)
    for span in spans:
        yield from _span(call, optional, span)
    if names := sorted(name.removeprefix("get_").replace("_", " ") for name in optional.refused):
        yield Answer(FEED, [Hint(f"Garmin refused these (HTTP 403): {', '.join(names)}.")])


class _Optional:
    """Calls that a pull can do without. `in_a_row` counts each one's latest refusals."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.in_a_row: Counter[str] = Counter()
        self.refused: set[str] = set()

    def __call__(self, method: str, *arguments: object) -> Any:
        if self.in_a_row[method] >= _REFUSALS_TO_GIVE_UP:
            return None
        try:
            reply = self._call(method, *arguments)
        except NotOffered:
            reply = None
        except Forbidden:
            self.in_a_row[method] += 1
            self.refused.add(method)
            if all(self.in_a_row[name] for name in _DAILY_CALLS):
                raise  # it is we who are refused, and such days must not count as pulled
            return None
        self.in_a_row[method] = 0
        return reply


def _span(call: Call, optional: _Optional, span: Span) -> Iterator[Answer]:
    """Newest day first: it is the one that today's plan needs."""
    ends = span.first.isoformat(), span.last.isoformat()
    activities = call("get_activities_by_date", *ends)
    if not isinstance(activities, list):
        raise unexpected_reply("Garmin")
    activities = list(with_legs(activities, partial(optional, "get_activity")))
    ranged = list(span.keep(replies.activities(activities)))
    records, newest = list(ranged), span.last
    try:
        ranged += (weighed := list(span.keep(replies.weigh_ins(optional("get_weigh_ins", *ends)))))
        records += weighed
        for count, day in enumerate(reversed(span.days()), 1):
            for method, read in _DAILY_CALLS.items():
                records += span.keep(read(optional(method, day.isoformat())))
            records += _lifts(optional, activities, day)
            # A day loses what its answer does not repeat.
            records += [*Span(day, day).dated(ranged), Pulled(day, day)]
            if count % _DAYS_PER_ANSWER == 0 or day == span.first:
                # What Garmin would not show, it may still hold.
                yield Answer(FEED, records, None if optional.refused else Span(day, newest))
                records, newest = [], day - timedelta(1)
    except HaiError:
        yield Answer(FEED, records)
        raise


def _lifts(optional: _Optional, activities: list[Any], day: date) -> Iterator[Record]:
    for activity in activities:
        item = Item(activity, "activities")
        started, activity_id = item.text("startTimeLocal"), item.get("activityId")
        lifted = item.text("activityType", "typeKey") == "strength_training"
        if lifted and started.startswith(day.isoformat()) and isinstance(activity_id, int):
            reply = optional("get_activity_exercise_sets", activity_id)
            yield from replies.lifts(reply, day, started)
