"""`hai ui`: the pages alone in this process, or with Dagster in a child that cannot outlive it."""

import errno
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout
from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp

from health_assets.base.files import private
from health_assets.base.home import Home
from health_assets.web import pages
from health_assets.web.access import Access, TokenGate, access_to
from health_assets.web.guard import PAGES_PATH, Guard
from sources.errors import HaiError, InputError

HOST = "127.0.0.1"
STOP_WAIT_S = 5
LISTENING = "The server is listening."
_POLL_S = 0.1

Announce = Callable[[str], None]


def secured_app(home: Home, dagster: ASGIApp | None = None) -> ASGIApp:
    """What `hai ui` serves: `create_app`, behind the home's token."""
    return create_app(home, dagster, access_to(home))


def create_app(home: Home, dagster: ASGIApp | None = None, access: Access | None = None) -> ASGIApp:
    """The pages, and Dagster on every other path if it is given. `state.dagster` tells which."""
    health = pages.create_app(home)
    health.state.dagster = dagster is not None
    to_pages = RedirectResponse(f"{PAGES_PATH}/")
    routes: list[BaseRoute] = [Route(PAGES_PATH, to_pages), Mount(PAGES_PATH, health)]
    routes.append(Mount("", dagster) if dagster else Route("/", to_pages))
    app, access = Starlette(routes=routes), access or Access()
    return Guard(TokenGate(app, access.token) if access.token else app, access.host)


def create_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise InputError(
            f"Port {port} {cause}. If `hai ui` is running already, open http://{HOST}:{port}; "
            "otherwise choose another with --port."
        ) from None


def serve_pages(home: Home, port: int, announce: Announce) -> None:
    """Until Ctrl-C or SIGTERM. `announce` gets the server's address once it is listening."""
    with _stop_signals() as stop, listen(port) as listener:
        server = create_server(secured_app(home))
        announce(f"http://{HOST}:{listener.getsockname()[1]}")
        if not stop.is_set():
            server.run([listener])


def serve_all(home: Home, port: int, announce: Announce) -> None:
    """As `serve_pages`, with Dagster's UI, GraphQL and daemon."""
    with listen(port) as listener:
        port = listener.getsockname()[1]
    log_path = home.root / "logs" / "ui.log"
    with _stop_signals() as stop, _only_daemon(home), _child(home, port, log_path) as child:
        ready = False
        while not stop.wait(_POLL_S):
            if child.poll() is not None:
                raise HaiError(f"Dagster's server stopped by itself. {log_path} says why.")
            # Whoever answers on the port may be another user, who must not be sent the token.
            if not ready and (ready := LISTENING.encode() in log_path.read_bytes()):
                announce(f"http://{HOST}:{port}")


@contextmanager
def _stop_signals() -> Iterator[threading.Event]:
    # Set outright: a shell starts its background jobs with SIGINT ignored.
    stop = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, lambda *_: stop.set()) for number in numbers]
    try:
        yield stop
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


@contextmanager
def _only_daemon(home: Home) -> Iterator[None]:
    home.create()
    try:
        held = FileLock(home.root / "ui.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"`hai ui` is running already for {home.root}. Use that one, or stop it first."
        ) from None
    with held:
        yield


@contextmanager
def _child(home: Home, port: int, log_path: Path) -> Iterator[subprocess.Popen[bytes]]:
    """The child leads a process group, which it ends when its standard input closes."""
    log_path.parent.mkdir(mode=0o700, exist_ok=True)
    with open(log_path, "wb", opener=private) as log:
        child = subprocess.Popen(
            [sys.executable, "-m", "health_assets.web.dagster_server", str(port)],
            # Or Dagster's own children would import the scripts in the user's working folder.
            env=os.environ | home.environ() | {"PYTHONSAFEPATH": "1"},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
            umask=0o077,  # Dagster's code server has a socket in the shared temporary folder.
        )
    try:
        yield child
    finally:
        with suppress(subprocess.TimeoutExpired):
            child.communicate(timeout=STOP_WAIT_S + 1)
        kill_group(child.pid)
        child.wait()


def kill_group(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
