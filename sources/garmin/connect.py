"""Garmin Connect's unofficial API: four calls for each day, and two for each range."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import stamina

from sources.errors import HaiError
from sources.feeds import Feed
from sources.garmin import replies, values
from sources.garmin.session import NotOffered, Session, Unreachable
from sources.http import MAX_RETRY_AFTER_S, unexpected_reply
from sources.items import Item
from sources.live import Answer, Span
from sources.records import Pulled, Record
from sources.settings import Service

FEED = Feed("garmin", "connect", rank=10, editable=True)
_DAYS_PER_ANSWER = 14
_DAILY_CALLS: dict[str, Callable[[Any], Iterator[Record]]] = {
    "get_user_summary": replies.user_summary,
    "get_sleep_data": replies.sleep,
    "get_hrv_data": replies.hrv,
    "get_training_readiness": values.readiness,
}
Call = Callable[..., Any]


def fetch(session: Session, service: Service, spans: Sequence[Span]) -> Iterator[Answer]:
    # A 429 is never tried again, whatever the settings say: Garmin answers with a longer ban.
    call = stamina.retry(
        on=Unreachable,
        attempts=service.max_attempts,
        timeout=None,
        wait_initial=service.base_delay_seconds,
        wait_max=min(service.max_delay_seconds, MAX_RETRY_AFTER_S),
        wait_jitter=service.base_delay_seconds / 2,
    )(session.call)
    for span in spans:
        yield from _span(call, span)


def _span(call: Call, span: Span) -> Iterator[Answer]:
    """Newest day first: it is the one that today's plan needs."""
    ends = span.first.isoformat(), span.last.isoformat()
    activities = call("get_activities_by_date", *ends)
    if not isinstance(activities, list):
        raise unexpected_reply("Garmin")
    workouts = list(span.keep(replies.activities(activities)))
    records = list(workouts)
    try:
        records += span.keep(replies.weigh_ins(_optional(call, "get_weigh_ins", *ends)))
        for count, day in enumerate(reversed(span.days()), 1):
            for method, read in _DAILY_CALLS.items():
                records += span.keep(read(_optional(call, method, day.isoformat())))
            records += _lifts(call, activities, day)
            # A day marked as pulled loses the workouts that its answer does not repeat.
            records += [*Span(day, day).dated(workouts), Pulled(day, day)]
            if count % _DAYS_PER_ANSWER == 0:
                yield Answer(FEED, records)
                records = []
    except HaiError:
        yield Answer(FEED, records)
        raise
    yield Answer(FEED, records)


def _lifts(call: Call, activities: list[Any], day: date) -> Iterator[Record]:
    for activity in activities:
        item = Item(activity, "activities")
        started, activity_id = item.text("startTimeLocal"), item.get("activityId")
        lifted = item.text("activityType", "typeKey") == "strength_training"
        if lifted and started.startswith(day.isoformat()) and isinstance(activity_id, int):
            reply = _optional(call, "get_activity_exercise_sets", activity_id)
            yield from replies.lifts(reply, day, started)


def _optional(call: Call, method: str, *arguments: object) -> Any:
    with suppress(NotOffered):
        return call(method, *arguments)
    return None
