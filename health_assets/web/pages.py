"""The pages under /health: their routes, their files, and what every reply carries."""

import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from health_assets.base.home import Home
from health_assets.web import plotly_js
from health_assets.web.visit import Visit
from sources.errors import HaiError, InputError, NotFoundError, TransientError

# A view is imported at its first visit, so that the server starts at once.
VIEWS = (
    ("GET", "/", "today.show"),
    ("POST", "/check-in", "today.check_in"),
    ("POST", "/review", "today.review"),
    ("POST", "/override", "today.override"),
    ("POST", "/sleep", "entries.correct_sleep"),
    ("POST", "/status", "entries.record_status"),
    ("POST", "/undo", "entries.take_back"),
    ("POST", "/sync", "today.sync"),
    ("GET", "/ahead", "ahead.show"),
    ("POST", "/ahead/add", "ahead.add"),
    ("POST", "/ahead/change", "ahead.change"),
    ("POST", "/ahead/draft", "programme.draft"),
    ("POST", "/ahead/programme", "programme.change"),
    ("GET", "/trends", "trends.show"),
    ("POST", "/targets", "trends.accept_targets"),
    ("GET", "/lifts", "lifts.show"),
    ("GET", "/log", "log.show"),
    ("POST", "/log", "log.save"),
    ("GET", "/day", "day.show"),
    ("POST", "/day/undo", "day.take_back"),
    ("GET", "/week", "week.show"),
    ("GET", "/what-if", "what_if.show"),
    ("POST", "/what-if", "what_if.save"),
    ("GET", "/settings", "settings.show"),
    ("POST", "/settings", "settings.save"),
    ("POST", "/share", "settings.share"),
    ("POST", "/import", "imports.import_files"),
    ("GET", "/imported", "imports.report"),
    ("POST", "/forget", "imports.forget"),
)
# The hash is that of no text: Plotly adds empty style elements, and fills them by script.
_POLICY = (
    "default-src 'none'; script-src 'self'; img-src 'self'; form-action 'self'; "
    "style-src 'self' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    # Not no-referrer, under which a form's origin is sent as null.
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}
_STATUS = {InputError: 400, NotFoundError: 404, TransientError: 503}
log = logging.getLogger(__name__)


def create_app(home: Home) -> Starlette:
    routes: list[BaseRoute] = [
        *(Route(path, _endpoint(view), methods=[method]) for method, path, view in VIEWS),
        Route("/static/plotly.js", _plotly),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(_with_headers)],
        exception_handlers={HTTPException: _refused},
    )
    app.state.home, app.state.dagster = home, False
    return app


def _endpoint(view: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        async with request.form() as form:
            return await run_in_threadpool(_answer, view, Visit.of(request, form))

    return endpoint


def _answer(view: str, visit: Visit) -> Response:
    module, _, name = view.partition(".")
    try:
        response: Response = getattr(import_module(f"{__package__}.views.{module}"), name)(visit)
    except HaiError as error:
        return visit.problem(error.message, _STATUS.get(type(error), 500))
    except OSError as error:
        return visit.problem(f"{error.strerror}: {error.filename or 'a write failed'}.", 500)
    except Exception as error:
        log.error("%s failed (%s: %s)", view, type(error).__name__, error)
        return visit.problem(f"Internal error ({type(error).__name__}). Run `hai doctor`.", 500)
    return response


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    known = {404: "There is no such page.", 405: "This address only takes a form."}
    return Visit.of(request).problem(known.get(error.status_code, error.detail), error.status_code)


def _plotly(_: Request) -> Response:
    return FileResponse(plotly_js.script_path(), headers={"cache-control": "max-age=86400"})


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def adding(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, adding)

    return wrapped
