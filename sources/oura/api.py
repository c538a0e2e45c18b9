"""Oura's API, version 2."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from sources.errors import InputError
from sources.feeds import Feed
from sources.http import Api, Refused, unexpected_reply
from sources.items import Item
from sources.live import Answer, Span
from sources.oura import replies
from sources.oura.records import COLLECTIONS
from sources.records import Hint, Pulled
from sources.settings import HttpService

FEED = Feed("oura", "api", rank=10, editable=True)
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
            # Workouts come last, since `Pulled` vouches for the whole range.
            for name in sorted(COLLECTIONS, key=lambda name: name == "workout"):
                yield _answer(client, name, span)


def _answer(client: "_Client", name: str, span: Span) -> Answer:
    try:
        records = list(span.keep(replies.collection(name, client.rows(name, span))))
    except Refused as error:
        # Workouts have a scope of their own, which a person may withhold.
        if name == "workout" and error.status in (401, 403, 404):
            return Answer(FEED, [Hint(_NO_WORKOUTS)])
        raise InputError(_REFUSALS.get(error.status, error.message)) from None
    return Answer(FEED, [*records, Pulled(span.first, span.last)] if name == "workout" else records)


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
            if error.status != 401 or (renewed := self._tokens(self._token)) == self._token:
                raise
        self._token = renewed
        return self._api.get(path, query, f"Bearer {self._token}")
