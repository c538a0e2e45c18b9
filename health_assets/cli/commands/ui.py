from typing import Annotated

import typer

from health_assets.cli.output import columns
from health_assets.cli.registry import Reply, command
from health_assets.home import Home


@command("ui", mutation="interactive", idempotent="n/a", agent_safe=False, piped="text")
def ui(
    home: Home,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, help="On 127.0.0.1. 0 takes any free port.")
    ] = 3000,
    pages_only: Annotated[
        bool, typer.Option("--pages-only", help="Leave Dagster out, and start at once.")
    ] = False,
) -> Reply:
    """Serve your pages, and Dagster's UI, GraphQL and daemon, until Ctrl-C.

    Any program on this machine can use them as you can.

    Example: hai ui --port 3000
    """
    from health_assets.web import server

    def announce(address: str) -> None:
        rows = [("Your pages", f"{address}{server.PAGES_PATH}/")]
        if not pages_only:
            rows += [("Dagster", address), ("GraphQL", f"{address}/graphql")]
        print(f"{columns(rows)}\nCtrl-C stops it.", flush=True)

    if pages_only:
        server.serve_pages(home, port, announce)
    else:
        from health_assets.settings.load import load_settings

        load_settings(home)  # a broken file is reported here, not in the server's log
        server.serve_all(home, port, announce)
    return Reply(None, None)
