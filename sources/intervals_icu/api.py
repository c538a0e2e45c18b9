"""intervals.icu's API: for each range, one request each for wellness, activities and calendar."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sources.errors import HaiError, InputError
from sources.feeds import Feed
from sources.http import Api, Refused, unexpected_reply
from sources.intervals_icu import calendar, replies
from sources.live import Answer, Span
from sources.records import Hint, Pulled
from sources.settings import HttpService

FEED = Feed("intervals_icu", "api", rank=10, editable=True)
CALENDAR_FEED = Feed("intervals_icu", "calendar", rank=10, editable=True)
KEY_OWNER = "0"
_LABEL = "intervals.icu"
_AGAIN = "run `hai auth intervals-icu` (or mend HAI_INTERVALS_API_KEY and HAI_INTERVALS_ATHLETE_ID)"
_REFUSALS = {
    401: "refused the API key (HTTP 401). Copy it from Settings > Developer Settings",
    403: "refused the API key for this athlete (HTTP 403). Check the key and the athlete id",
    404: "knows no such athlete (HTTP 404). Check the athlete id",
}


def checked_athlete_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", text.strip()):
        raise InputError("The intervals.icu athlete id must look like i12345, or be left out.")
    return text.strip()


def fetch(
    service: HttpService, athlete_id: str, api_key: str, spans: Sequence[Span]
) -> Iterator[Answer]:
    path = f"/api/v1/athlete/{checked_athlete_id(athlete_id)}"
    basic = base64.b64encode(f"API_KEY:{api_key.strip()}".encode(errors="replace")).decode()

    def get(name: str, span: Span) -> list[Any]:
        # Whether a bare date takes in that day's activities is not documented.
        newest = f"{span.last}T23:59:59" if name == "activities" else str(span.last)
        reply = api.get(
            f"{path}/{name}", {"oldest": str(span.first), "newest": newest}, f"Basic {basic}"
        )
        if not isinstance(reply, list):
            raise unexpected_reply(_LABEL)
        return reply

    with Api.at(_LABEL, "https://intervals.icu", service) as api:
        try:
            for span in spans:
                yield Answer(FEED, list(span.keep(replies.wellness(get("wellness", span)))))
                workouts = span.keep(replies.activities(get("activities", span)))
                yield Answer(FEED, [*workouts, Pulled(span.first, span.last)])
                yield _planned(get, span)
        except Refused as error:
            if cause := _REFUSALS.get(error.status):
                raise InputError(f"{_LABEL} {cause}, then {_AGAIN}.") from None
            raise


def _planned(get: Callable[[str, Span], list[Any]], span: Span) -> Answer:
    """The calendar is an extra: without it the plan comes from the check-in or the week."""
    try:
        return Answer(CALENDAR_FEED, list(span.keep(calendar.plans(get("events", span)))), span)
    except HaiError:
        return Answer(CALENDAR_FEED, [Hint("The calendar's planned workouts could not be read.")])
