from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import terminal_width
from health_assets.commands.registry import Reply, reads


@reads("lineage")
def lineage(
    home: Home, column: Annotated[str, typer.Argument(metavar="TABLE.COLUMN", help="Any asset's.")]
) -> Reply:
    """Show what a column means, and follow it back to the readings that it is made from.

    Example: hai lineage synthesis.verdict
    """
    from health_assets.reports.lineage import trail
    from health_assets.settings.load import load_settings

    found = trail(column, load_settings(home))
    return Reply(found.data(), found.text(terminal_width()))
