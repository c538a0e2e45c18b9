"""Oura, with this home's tokens."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from health_assets import clock, credentials
from health_assets.credentials import OURA, Place, Secrets
from health_assets.home import Home
from sources.errors import InputError
from sources.live import Answer, Span
from sources.oura import api, oauth
from sources.settings import HttpService, SourceSettings

FEED = api.FEED


def answers(
    home: Home, settings: SourceSettings, spans: Sequence[Span]
) -> Generator[Answer, None, None]:
    yield from api.fetch(settings.pull.oura, _Tokens(home, settings.pull.oura), spans)


def save(home: Home, app: oauth.App, grant: oauth.Grant) -> Place:
    tokens = Secrets(client_id=app.client_id, client_secret=app.client_secret)
    tokens |= {"access_token": grant.access_token, "refresh_token": grant.refresh_token}
    if grant.lasts_s is not None:
        tokens["expires_at"] = str(int(clock.now().timestamp() + grant.lasts_s))
    return credentials.save_tokens(home, OURA, tokens)


@dataclass(frozen=True)
class _Tokens:
    home: Home
    service: HttpService

    def __call__(self, refused: str | None) -> str:
        """Renews only a token that no other process has replaced since it was `refused`."""
        if given := OURA.from_environment().get("token"):
            return given.strip()
        with credentials.exclusive(self.home, OURA):
            saved = credentials.load(self.home, OURA, "tokens")
            if not saved.keys() >= {"client_id", "client_secret", "access_token", "refresh_token"}:
                raise InputError(f"The saved tokens for Oura are gone. {OURA.advice}")
            expired = clock.now().timestamp() >= float(saved.get("expires_at", "inf"))
            if not expired and saved["access_token"] != refused:
                return saved["access_token"]
            app = oauth.App(saved["client_id"], saved["client_secret"])
            grant = oauth.refresh(self.service, app, saved["refresh_token"])
            save(self.home, app, grant)
            return grant.access_token
