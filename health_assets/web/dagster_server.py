"""The child of `hai ui`: Dagster's web app and its daemons, on one instance and one code server."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache

from dagster import DagsterInstance, __version__
from dagster._core.errors import DagsterUserCodeUnreachableError
from dagster._core.remote_representation.code_location import GrpcServerCodeLocation
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import ModuleTarget
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster_webserver.webserver import DagsterWebserver
from graphql import GraphQLError
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.orchestration import history, upkeep
from health_assets.orchestration.current import keep_current
from health_assets.orchestration.instance import open_instance
from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.load import settings_or_defaults
from health_assets.store import stamp
from health_assets.web import server
from sources.errors import HaiError

LOCATION = "health_assets.definitions"
_UPKEEP_EVERY_S, _REVIVE_EVERY_S = 5, 30
log = logging.getLogger(__name__)


class _Webserver(DagsterWebserver):  # type: ignore[type-arg]
    def _determine_status_code(
        self, resolver_errors: list[GraphQLError] | None, captured_errors: list[Exception]
    ) -> int:
        """A partition tag that is no date is the caller's mistake, and the reply says so."""
        faults = [error for error in captured_errors if not isinstance(error, ValueError)]
        return super()._determine_status_code(resolver_errors, faults)


def main(port: int) -> None:
    home = Home.resolve()
    stop = threading.Event()
    threading.Thread(target=_follow_parent, args=(stop,), daemon=True).start()
    # The refresh tells the partitions of the first evidence. A fault is for the checks to show.
    with suppress(HaiError), fresh_store(home):
        pass
    with open_instance(home) as instance, _workspace(instance) as workspace:
        dagster = _Webserver(workspace).create_asgi_app()
        web = server.create_server(server.secured_app(home, _up_to_date(home, instance, dagster)))
        serving = threading.Thread(target=web.run, args=([server.listen(port)],), daemon=True)
        serving.start()
        print(server.LISTENING, flush=True)
        _keep_up(home, workspace, stop, serving)
        web.should_exit = True


def _up_to_date(home: Home, instance: DagsterInstance, dagster: ASGIApp) -> ASGIApp:
    """A query must not tell of a plan that has changed since the sensor last looked."""

    @lru_cache(maxsize=1)
    def report(_inputs: object) -> None:
        keep_current(home, instance)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST":
            # A fault in the home is for the checks to show.
            with suppress(HaiError, OSError):
                files = stamp.of_files(home, clock.today(home))
                await run_in_threadpool(report, (files, home.journal_path.stat().st_mtime_ns))
        await dagster(scope, receive, send)

    return app


def _definitions_rest_on(home: Home) -> object:
    return history.first_partition(home), clock.zone(home), settings_or_defaults(home)


def _follow_parent(stop: threading.Event) -> None:
    """Standard input closes when `hai ui` ends, however it does."""
    while os.read(0, 1):
        pass
    stop.set()
    time.sleep(server.STOP_WAIT_S)
    server.kill_group(os.getpid())


@contextmanager
def _workspace(instance: DagsterInstance) -> Iterator[WorkspaceProcessContext]:
    # Only this server launches runs without a lock, so at its start none can be on its way.
    upkeep.sweep(instance, grace_s=0)
    target = ModuleTarget(LOCATION, None, instance.root_directory, LOCATION)
    with ExitStack() as stack:
        workspace = stack.enter_context(WorkspaceProcessContext(instance, target, __version__))
        daemons = [stack.enter_context(each) for each in create_daemons_from_instance(instance)]
        stack.enter_context(DagsterDaemonController(workspace, daemons))
        yield workspace


def _code_answers(workspace: WorkspaceProcessContext) -> bool:
    """The code server ends itself after 45 s without a heartbeat, and so whenever a laptop sleeps.

    The scheduler keeps trying a tick that could not reach it, which makes up the missed run.
    """
    location = workspace.get_current_workspace().code_location_entries[LOCATION].code_location
    with suppress(DagsterUserCodeUnreachableError):
        return isinstance(location, GrpcServerCodeLocation) and bool(location.client.ping("ready"))
    return False


def _keep_up(
    home: Home, workspace: WorkspaceProcessContext, stop: threading.Event, serving: threading.Thread
) -> None:
    """Sweeps and prunes, and reloads the code if its server has gone or what it rests on moved."""
    loaded, revive_after = _definitions_rest_on(home), 0.0
    while serving.is_alive() and not stop.wait(_UPKEEP_EVERY_S):
        try:
            upkeep.sweep(workspace.instance)
            upkeep.prune(workspace.instance)
            if (wanted := _definitions_rest_on(home)) != loaded:
                workspace.reload_code_location(LOCATION)
                loaded = wanted
            elif not _code_answers(workspace) and time.monotonic() >= revive_after:
                log.warning("Dagster's code server has stopped, and is being started again.")
                revive_after = time.monotonic() + _REVIVE_EVERY_S
                workspace.reload_code_location(LOCATION)
        except Exception:
            log.exception("Upkeep failed, and will be tried again.")


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]))
    except Exception:
        log.exception("The server failed.")
    finally:
        server.kill_group(os.getpid())
