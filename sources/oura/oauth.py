"""Oura's OAuth2 code flow, for an app that the person registered themselves."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from sources.errors import InputError
from sources.http import Api, Refused, unexpected_reply
from sources.mappings import Item
from sources.settings import HttpService

SCOPES = "daily workout spo2 heart_health tag"
CONSENT_WAIT_S = 300
_CONSENT = ("https://cloud.ouraring.com", "/oauth/authorize")
# Apps from Oura's newer portal are refused at the first, and need the second.
_TOKEN_URLS = (
    ("https://api.ouraring.com", "/oauth/token"),
    ("https://moi.ouraring.com", "/oauth/v2/ext/oauth-token"),
)
_CALLBACK = "/callback"


@dataclass(frozen=True)
class App:
    client_id: str = field(repr=False)
    client_secret: str = field(repr=False)


@dataclass(frozen=True)
class Grant:
    access_token: str = field(repr=False)
    refresh_token: str = field(repr=False)
    lasts_s: float | None


def redirect_uri(port: int) -> str:
    return f"http://localhost:{port}{_CALLBACK}"


def authorize(service: HttpService, app: App, port: int, visit: Callable[[str], None]) -> Grant:
    """Have the person `visit` Oura's consent page, and trade the code that it sends back."""
    with _Listener(port) as listener:
        redirect = redirect_uri(listener.server_port)
        query = {"response_type": "code", "client_id": app.client_id, "redirect_uri": redirect}
        query |= {"scope": SCOPES, "state": listener.state}
        Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        try:
            visit(f"{service.base_url or _CONSENT[0]}{_CONSENT[1]}?{urlencode(query)}")
            listener.answered.wait(CONSENT_WAIT_S)
        finally:
            listener.shutdown()
    if not listener.code:
        cause = "Access was not granted" if listener.answered.is_set() else "Oura did not answer"
        raise InputError(
            f"{cause}. Check that your Oura app lists the redirect URI {redirect}, and run "
            "`hai auth oura` again."
        )
    form = {"grant_type": "authorization_code", "code": listener.code, "redirect_uri": redirect}
    return _grant(service, app, form)


def refresh(service: HttpService, app: App, refresh_token: str) -> Grant:
    """Spends the refresh token: save the grant before using it."""
    return _grant(service, app, {"grant_type": "refresh_token", "refresh_token": refresh_token})


def _grant(service: HttpService, app: App, form: dict[str, str]) -> Grant:
    form = form | {"client_id": app.client_id, "client_secret": app.client_secret}
    for origin, path in _TOKEN_URLS:
        try:
            with Api.at("Oura", origin, service) as api:
                reply = Item(api.post(path, form), "token")
        except Refused:
            continue
        if not (access_token := reply.text("access_token")):
            raise unexpected_reply("Oura")
        refresh_token = reply.text("refresh_token") or form.get("refresh_token", "")
        return Grant(access_token, refresh_token, reply.number("expires_in"))
    raise InputError(
        "Oura refused to issue a token: access was withdrawn, or the app's id or secret is wrong. "
        "Run `hai auth oura`."
    )


class _Listener(ThreadingHTTPServer):
    """Threads, because a browser opens connections that it leaves silent."""

    def __init__(self, port: int) -> None:
        self.state = secrets.token_urlsafe(24)
        self.answered = Event()
        self.code: str | None = None
        try:
            super().__init__(("127.0.0.1", port), _Callback)
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}: {error.strerror}. Give another with --port, and "
                "add its redirect URI to your Oura app."
            ) from None

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that hangs up is no fault of the sign-in."""


class _Callback(BaseHTTPRequestHandler):
    server: _Listener

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        ours = secrets.compare_digest(query.get("state", "").encode(), self.server.state.encode())
        if url.path != _CALLBACK or not ours or self.server.answered.is_set():
            self._say(400, "This is not the sign-in that hai is waiting for.")
            return
        self.server.code = query.get("code")
        try:
            self._say(200, "You can close this page and return to the terminal.")
        finally:
            self.server.answered.set()

    def _say(self, status: int, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """The request line holds the code."""
