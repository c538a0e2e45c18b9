from typing import Annotated, Literal

import typer

from health_assets.base.home import Home
from health_assets.commands.options import First, Last
from health_assets.commands.registry import Reply, reads


@reads("report")
def report(
    home: Home,
    first: First = None,
    last: Last = None,
    by: Annotated[
        Literal["week", "month"] | None, typer.Option(help="Also give each week or month.")
    ] = None,
    form: Annotated[
        Literal["markdown", "plain", "json"] | None,
        typer.Option("--format", help="Default: plain on a terminal, else json."),
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Means --format markdown.")] = False,
) -> Reply:
    """How the last 28 days were beside the 28 before, and whether you are getting fitter.

    Example: hai report --from 2026-01-01 --by month
    """
    from health_assets.base import clock
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.period import text
    from health_assets.reports.period.report import period_of
    from health_assets.settings.load import load_settings

    period, settings = period_of(first, last, clock.today(home)), load_settings(home)
    with fresh_store(home) as store:
        found = text.report_on(store, settings, period, by)
    if markdown or form == "markdown":
        return Reply(None, text.as_markdown(found, settings))
    if form == "json":
        return Reply(found.data(), None)
    return Reply(None if form else found.data(), text.plain(found, settings))
