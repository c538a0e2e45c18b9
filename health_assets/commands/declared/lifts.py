from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("lifts")
def lifts(
    home: Home,
    exercise: Annotated[
        str | None, typer.Argument(help="A lift or a muscle: bench, leg press. Default: all.")
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(help="The rest of its name.")] = None,
    as_of: AsOf = None,
    every: Annotated[bool, typer.Option("--all", help="Print every lift, as JSON does.")] = False,
) -> Reply:
    """What to lift next, and how your lifts are going: records, stalls and sets by muscle.

    Example: hai lifts bench press
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.lifts.answer import as_text, lifting
    from health_assets.settings.load import load_settings
    from sources.units import mass

    day, settings = day_or_today(home, as_of), load_settings(home)
    with fresh_store(home) as store:
        found = lifting(store, day, settings, exercise and " ".join((exercise, *(more or ()))))
    return Reply(found.data(), as_text(found, mass(settings.profile.units), every))
