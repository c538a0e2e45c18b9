"""Oura, with this home's tokens."""

import sys
import webbrowser
from collections.abc import Generator, Sequence
from functools import partial

from health_assets.base import clock, credentials
from health_assets.base.credentials import PLACES, Place
from health_assets.base.home import Home
from health_assets.base.output import say
from health_assets.ingest.live.asking import ask
from health_assets.settings.load import load_settings
from sources.accounts import ACCOUNTS, Secrets
from sources.errors import InputError
from sources.live import Answer, Span
from sources.oura import api, oauth
from sources.settings import HttpService

FEED = api.FEED
OURA = ACCOUNTS[FEED.source]
_PORTAL = "https://developer.ouraring.com"
_AGREEMENT = (
    "Read Oura's API agreement first: https://cloud.ouraring.com/legal/api-agreement\n"
    "It is reported to limit storing Oura's data and giving it to AI models. hai stores what it "
    "pulls, and an agent that you connect can read that."
)


def answers(home: Home, service: HttpService, spans: Sequence[Span]) -> Generator[Answer]:
    yield from api.fetch(service, partial(_token, home, service), spans)


def connect(home: Home, client_id: str | None, secret: str | None, port: int) -> str:
    service = load_settings(home).pull.oura
    say(_AGREEMENT)
    if not client_id:
        say(
            "Oura no longer issues personal tokens, so register an app of your own at "
            f"{_PORTAL}, with the redirect URI {oauth.redirect_uri(port)}"
        )
    client_id = client_id or ask("Client id", "Give --client-id")
    advice = "Give --client-secret-stdin or --client-secret-env"
    secret = secret or ask("Client secret", advice, hidden=True)
    app = oauth.App(client_id.strip(), secret.strip())
    grant = oauth.authorize(service, app, port, _visit)
    with credentials.exclusive(home, OURA):
        return f"Signed in to Oura. The tokens are in {PLACES[save(home, app, grant)]}."


def _visit(url: str) -> None:
    say(f"Open this page on this machine, and allow access:\n{url}")
    if sys.stdin.isatty():
        webbrowser.open(url)


def save(home: Home, app: oauth.App, grant: oauth.Grant) -> Place:
    tokens = Secrets(client_id=app.client_id, client_secret=app.client_secret)
    tokens |= {"access_token": grant.access_token, "refresh_token": grant.refresh_token}
    if grant.lasts_s is not None:
        tokens["expires_at"] = str(int(clock.now().timestamp() + grant.lasts_s))
    return credentials.save_tokens(home, OURA, tokens)


def _token(home: Home, service: HttpService, refused: str | None) -> str:
    """Renews only a token that no other process has replaced since it was `refused`."""
    if given := OURA.from_environment().get("token"):
        return given.strip()
    with credentials.exclusive(home, OURA):
        saved = credentials.load(home, OURA, "tokens")
        if not saved.keys() >= {"client_id", "client_secret", "access_token", "refresh_token"}:
            raise InputError(f"The saved tokens for Oura are gone. {OURA.advice}")
        expired = clock.now().timestamp() >= float(saved.get("expires_at", "inf"))
        if not expired and saved["access_token"] != refused:
            return saved["access_token"]
        app = oauth.App(saved["client_id"], saved["client_secret"])
        grant = oauth.refresh(service, app, saved["refresh_token"])
        save(home, app, grant)
        return grant.access_token
