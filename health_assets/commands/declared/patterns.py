from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("patterns")
def patterns(
    home: Home,
    habit: Annotated[
        str | None, typer.Argument(help="One habit, as `alcohol`, found or not. Default: all.")
    ] = None,
    as_of: AsOf = None,
) -> Reply:
    """Find which habits go with better or worse mornings, over your newest year.

    Example: hai patterns alcohol
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.patterns import find_patterns, newest_year_end

    day = day_or_today(home, as_of)
    with fresh_store(home) as store:
        found = find_patterns(store, day if as_of else newest_year_end(store, day), habit)
    return Reply(found.data(), found.text())
