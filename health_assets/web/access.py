"""The token that keeps other local users out of `hai ui`, and the host that it lets in."""

import html
import secrets
import threading
import webbrowser
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from health_assets.base.credentials import FOLDER
from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.settings.load import settings_or_defaults
from health_assets.store.database import locked
from health_assets.web.guard import is_loopback

_COOKIE_LASTS_S = 365 * 86_400
_STYLE = Path(__file__).with_name("static") / "base.css"
# The style is in the page, since nothing else is served without the token.
_ASK = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{title} · health-assets</title><style>{style}</style>
<main><form class="card start"><h1>{title}</h1>
<p>Open the address that <code>hai ui</code> printed, or paste its token here. It is also in your
home's <code>credentials/ui-token</code>.</p>
<div class="field"><label for="token">Token</label>
<input id="token" name="token" type="password" required autofocus></div>
<button class="primary">Open</button>
<p class="hint">A program sends the header <code>Authorization: token TOKEN</code>.</p>
</form></main>
"""
_LEAD_ON = """<!doctype html>
<meta charset="utf-8"><meta http-equiv="refresh" content="0; url={address}">
<title>health-assets</title><a href="{address}">Open your pages</a>
"""


@dataclass(frozen=True)
class Access:
    """There is a `host` only with a `token`."""

    token: str | None = None
    host: str | None = None


def access_to(home: Home) -> Access:
    """The token lasts until its file is deleted, so that a phone stays signed in."""
    path = home.root / FOLDER / "ui-token"
    ui = settings_or_defaults(home).ui
    if not ui.require_token:
        return Access()
    with locked(home):
        if not (path.exists() and path.read_text().strip()):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            write_atomically(path, secrets.token_urlsafe(32).encode())
        return Access(path.read_text().strip(), ui.allowed_host or None)


def open_browser(home: Home, address: str) -> None:
    """Through a private file, since any user can read the command line that starts a browser."""
    home.create()
    page = home.root / FOLDER / "ui-open.html"
    page.parent.mkdir(mode=0o700, exist_ok=True)
    write_atomically(page, _LEAD_ON.format(address=html.escape(address)).encode())
    # Some browsers' commands return only when the window closes.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


class TokenGate:
    """Takes the token from the address, the Authorization header, or the cookie that it sets."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        # A cookie is shared by all ports of a host, and each home has its own token.
        cookie = f"hai_token_{(request.scope.get('server') or ('', ''))[1]}"
        scheme, _, sent = request.headers.get("authorization", "").partition(" ")
        if self._is_right(request.query_params.get("token", "")):
            return self._sign_in(request, cookie) if _is_navigation(request) else self.app
        in_header = scheme.lower() in ("token", "bearer") and self._is_right(sent.strip())
        if in_header or self._is_right(request.cookies.get(cookie, "")):
            return self.app
        if request.scope["type"] == "websocket":
            return _close
        tried = sent or request.query_params.get("token") or request.cookies.get(cookie)
        title = "That token is wrong" if tried else "Token needed"
        page = _ASK.format(title=title, style=_STYLE.read_text(encoding="utf-8"))
        return HTMLResponse(page, 401, {"www-authenticate": "Bearer", "cache-control": "no-store"})

    def _is_right(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.token.encode())

    def _sign_in(self, request: HTTPConnection, cookie: str) -> Response:
        """Leads on to the same address without the token, which then stays out of bookmarks."""
        rest = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        )
        path = quote("/" + request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
        proxied = not is_loopback(request.headers["host"]) or "x-forwarded-proto" in request.headers
        response.set_cookie(cookie, self.token, _COOKIE_LASTS_S, secure=proxied, httponly=True)
        return response


def _is_navigation(request: HTTPConnection) -> bool:
    """A program that keeps no cookie could not follow the redirect."""
    return request.scope.get("method") == "GET" and "text/html" in request.headers.get("accept", "")


async def _close(_: Scope, __: Receive, send: Send) -> None:
    await send({"type": "websocket.close", "code": 1008, "reason": "The token is needed."})
