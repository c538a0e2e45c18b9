from typing import Annotated, Literal

import typer

from health_assets.cli.registry import Reply, command
from health_assets.home import Home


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
