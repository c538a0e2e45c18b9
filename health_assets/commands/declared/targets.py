from dataclasses import asdict
from typing import Annotated, Literal

import typer

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.commands.registry import Reply, command


@command("targets accept", mutation="writes-config", idempotent="no", agent_safe=False)
def accept(
    home: Home,
    goal: Annotated[Literal["maintain", "lose", "gain"], typer.Argument(help="Which offer.")],
) -> Reply:
    """Make an offer of `hai weight` your calorie and protein targets.

    Example: hai targets accept maintain
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports import weight
    from health_assets.settings.edit import change
    from health_assets.settings.load import load_settings

    with fresh_store(home) as store:
        offer = weight.offered(
            weight.weight_on(store, load_settings(home), clock.today(home)), goal
        )
    settings = change(home, weight.as_settings(offer))
    return Reply(asdict(offer), f"Your targets are set. {weight.offer_text(offer, settings)}.")
