"""intervals.icu, with this home's key."""

from collections.abc import Generator, Sequence

from health_assets import credentials
from health_assets.credentials import INTERVALS
from health_assets.home import Home
from sources.errors import InputError
from sources.intervals_icu import api
from sources.live import Answer, Span
from sources.settings import SourceSettings

FEED = api.FEED


def answers(
    home: Home, settings: SourceSettings, spans: Sequence[Span]
) -> Generator[Answer, None, None]:
    login = credentials.login(home, INTERVALS)
    if not INTERVALS.is_complete(login):
        raise InputError(f"The API key for intervals.icu is missing. {INTERVALS.advice}")
    athlete_id = login.get("athlete_id", api.KEY_OWNER)
    yield from api.fetch(settings.pull.intervals_icu, athlete_id, login["api_key"], spans)
