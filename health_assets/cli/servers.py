"""The two commands that start the other ways in, which no lower layer may import."""

import os
import sys
from typing import Annotated, Literal

import typer

from health_assets.base.home import Home
from health_assets.base.output import columns
from health_assets.commands.registry import Reply, command


@command("ui", mutation="interactive", idempotent="n/a", agent_safe=False, piped="text")
def ui(
    home: Home,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, help="On 127.0.0.1. 0 takes any free port.")
    ] = 3000,
    pages_only: Annotated[
        bool, typer.Option("--pages-only", help="Leave Dagster out, and start at once.")
    ] = False,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the address, and open no browser.")
    ] = False,
) -> Reply:
    """Serve your pages, and Dagster's UI, GraphQL and daemon, until Ctrl-C.

    It opens your browser, signed in. A program needs the token in credentials/ui-token.

    Example: hai ui --port 3000
    """
    from health_assets.web import server
    from health_assets.web.access import access_to, open_browser
    from health_assets.web.guard import PAGES_PATH

    def announce(address: str) -> None:
        access = access_to(home)
        token = f"?token={access.token}" if access.token else ""
        rows = [("Your pages", f"{address}{PAGES_PATH}/{token}")]
        if access.host:
            rows.append(("By your proxy", f"https://{access.host}{PAGES_PATH}/{token}"))
        if not pages_only:
            rows += [
                ("Dagster", f"{address}/{token}" if token else address),
                ("GraphQL", f"{address}/graphql"),
            ]
        print(f"{columns(rows)}\nCtrl-C stops it.", flush=True)
        if not no_browser and _has_browser():
            open_browser(home, rows[0][1])

    if pages_only:
        server.serve_pages(home, port, announce)
    else:
        from health_assets.settings.load import load_settings

        load_settings(home)  # a broken file is reported here, not in the server's log
        server.serve_all(home, port, announce)
    return Reply(None, None)


def _has_browser() -> bool:
    """A script gets none unless it names one, and a text browser must not take the terminal."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(os.environ.get("BROWSER") or (has_screen and sys.stdout.isatty()))


@command("mcp", mutation="interactive", idempotent="n/a", agent_safe=False)
def mcp(
    home: Home,
    role: Annotated[
        Literal["companion", "operator"],
        typer.Option(
            "--role", help="A companion gets what you share; an operator has your access."
        ),
    ] = "companion",
) -> Reply:
    """Serve an assistant over MCP, on standard input and output.

    Example: hai mcp --role operator
    """
    if role == "operator":
        from health_assets.mcp.operator import serve
    else:
        from health_assets.mcp.companion import serve

    serve(home)
    return Reply(None, None)
