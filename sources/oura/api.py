"""Oura's API, version 2."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sources.errors import HaiError, InputError
from sources.feeds import Feed
from sources.http import Api, Refused, unexpected_reply
from sources.live import Answer, Span
from sources.mappings import Item
from sources.oura import replies
from sources.oura.records import COLLECTIONS, EXTRAS
from sources.records import Hint, Pulled, Record
from sources.settings import HttpService

FEED = Feed("oura", "api", rank=10, editable=True)
# Apart, since each answer replaces all that it holds of those days.
REST_MODE_FEED = Feed("oura", "api_rest_mode", rank=10, editable=True)
_REST_MODE = "rest_mode_period"
_WORKOUT = "workout"
# A person may withhold these. Oura then answers 401, though its spec says 403. They are asked for
# after the daily ones, which have shown the token to be good.
_OWN_SCOPE = (_WORKOUT, _REST_MODE, *EXTRAS)
# A period that is still open may have begun long before the days asked for.
_REST_MODE_REACH = timedelta(365)
MAX_PAGES = 1000
_LABEL = "Oura"
_REFUSALS = {
    401: "Oura refused the token (HTTP 401). Run `hai auth oura`, or renew HAI_OURA_TOKEN if you "
    "have set it.",
    403: "Oura refused access (HTTP 403): the membership has lapsed, or daily data was not "
    "allowed. Check the membership, then run `hai auth oura`.",
}
_NO_WORKOUTS = "Oura shares no workouts. To add them, allow that in `hai auth oura`."

# Gives an access token. Told which one was refused, it gives a newer one if it can.
Tokens = Callable[[str | None], str]


def fetch(service: HttpService, tokens: Tokens, spans: Sequence[Span]) -> Iterator[Answer]:
    with Api.at(_LABEL, "https://api.ouraring.com", service) as api:
        client = _Client(api, tokens)
        for span in spans:
            yield from _days(client, span)
            yield _workouts(client, span)
            yield from _extras(client, span)
        first, last = min(span.first for span in spans), max(span.last for span in spans)
        # Oura does not say which scope this needs, so a refusal costs only rest mode.
        with suppress(Refused):
            span = Span(first - _REST_MODE_REACH, last)
            found = list(replies.collection(_REST_MODE, client.rows(_REST_MODE, span)))
            yield Answer(REST_MODE_FEED, found, replaces=span)


def _days(client: "_Client", span: Span) -> Iterator[Answer]:
    """Gives all daily data in one answer, so that a reading Oura no longer has is dropped."""
    records: list[Record] = []
    try:
        for name in COLLECTIONS:
            if name not in _OWN_SCOPE:
                records += span.keep(replies.collection(name, client.rows(name, span)))
    except HaiError as error:
        yield Answer(FEED, records)
        if isinstance(error, Refused):
            raise InputError(_REFUSALS.get(error.status, error.message)) from None
        raise
    yield Answer(FEED, records, replaces=span)


def _workouts(client: "_Client", span: Span) -> Answer:
    try:
        found = span.keep(replies.collection(_WORKOUT, client.rows(_WORKOUT, span)))
    except Refused as error:
        if error.status not in (401, 403, 404):
            raise
        return Answer(FEED, [Hint(_NO_WORKOUTS)], unlisted=span)
    return Answer(FEED, [*found, Pulled(span.first, span.last)])


def _extras(client: "_Client", span: Span) -> Iterator[Answer]:
    for name in EXTRAS:
        with suppress(Refused):
            found = list(span.keep(replies.collection(name, client.rows(name, span))))
            feed = Feed("oura", f"api_{name.lower()}", rank=10, editable=True)
            yield Answer(feed, found, replaces=span)


class _Client:
    def __init__(self, api: Api, tokens: Tokens) -> None:
        self._api, self._tokens, self._token = api, tokens, tokens(None)

    def rows(self, name: str, span: Span) -> list[Any]:
        # Either end has been seen to act as exclusive.
        ends = span.first - timedelta(1), span.last + timedelta(1)
        query = {"start_date": str(ends[0]), "end_date": str(ends[1])}
        rows: list[Any] = []
        seen: set[str] = set()
        while len(seen) < MAX_PAGES:
            page = Item(self._get(name, query), name)
            if not isinstance(page.get("data"), list):
                break
            rows += page.get("data")
            if not (following := page.text("next_token")):
                return rows
            if following in seen:
                break
            seen.add(following)
            query["next_token"] = following
        raise unexpected_reply(_LABEL)

    def _get(self, name: str, query: dict[str, str]) -> Any:
        path = f"/v2/usercollection/{name}"
        try:
            return self._api.get(path, query, f"Bearer {self._token}")
        except Refused as error:
            refused = None if name in _OWN_SCOPE else self._token
            if error.status != 401 or (renewed := self._tokens(refused)) == self._token:
                raise
        self._token = renewed
        return self._api.get(path, query, f"Bearer {self._token}")
