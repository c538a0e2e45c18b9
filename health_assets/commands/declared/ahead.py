from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import terminal_width
from health_assets.commands.registry import Reply, reads
from sources.sessions import MAX_DAYS_AWAY


@reads("ahead")
def ahead(
    home: Home,
    days: Annotated[int, typer.Option(min=1, max=MAX_DAYS_AWAY, help="From today on.")] = 14,
) -> Reply:
    """The coming days and next week: sessions, projected fitness and form, and suggested changes.

    Example: hai ahead --days 28
    """
    from health_assets.plans import ahead_text
    from health_assets.plans.ahead import ahead
    from health_assets.store.database import open_store

    with open_store(home) as store:
        found = ahead(store, days)
    return Reply(ahead_text.as_json(found), ahead_text.as_text(found, terminal_width()))
