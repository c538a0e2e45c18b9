from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.options import First, Last, span
from health_assets.commands.registry import Reply, reads


@reads("replay")
def replay(
    home: Home,
    config: Annotated[
        Path | None, typer.Option("--config", help="A TOML file of the settings to try.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting to try. May be repeated."),
    ] = None,
    first: First = None,
    last: Last = None,
) -> Reply:
    """Replay your history with other settings, and show what would differ. Changes nothing.

    Example: hai replay --set circuit_breakers.sleep_critical.value=6
    """
    from health_assets.reports import replay as what_if

    result = what_if.replay(home, what_if.overlay_of(config, assignments or []), *span(first, last))
    return Reply(asdict(result), what_if.replay_text(result))
