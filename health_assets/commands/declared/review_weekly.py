"""`hai review weekly` and `hai review adjust`."""

from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.options import Actor, AsOf, day_or_today
from health_assets.commands.registry import Reply, command, reads


@reads("review weekly")
def weekly(home: Home, as_of: AsOf = None) -> Reply:
    """Review a week: done against advised, the long session, lifts, and one thing for next week.

    Example: hai review weekly
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.weekly import weekly_report, weekly_text

    day = day_or_today(home, as_of)
    with fresh_store(home) as store:
        report = weekly_report(store, day)
    return Reply(report.as_json(), weekly_text(report))


@command("review adjust", idempotent="yes-with-supersede", agent_safe=True)
def adjust(
    home: Home,
    dimension: Annotated[str, typer.Option(help="output, health, mental or habits.")],
    points: Annotated[float, typer.Option(help="Up to a tenth of its weight, either way.")],
    reason: Annotated[str, typer.Option(help="Why. It is shown with the score.")],
    as_of: AsOf = None,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Adjust one dimension of a week's score. A later adjustment replaces it; 0 withdraws it.

    Example: hai review adjust --dimension output --points 2 --reason "Two days of teaching"
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports import weekly as scoring
    from synthesis.weekly import Adjustment

    day = day_or_today(home, as_of)
    with fresh_store(home) as store:
        entry = scoring.adjust(store, day, dimension, Adjustment(points, reason), actor)
        report = scoring.weekly_report(store, day)
    data = {"adjustment_id": entry.id, "supersedes": entry.supersedes} | report.as_json()
    return Reply(data, scoring.weekly_text(report))
