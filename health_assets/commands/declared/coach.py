from datetime import date
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.base.output import terminal_width
from health_assets.commands import options
from health_assets.commands.registry import Reply, command, reads
from health_assets.ledger.agent import OVER_MCP
from sources.errors import Exit

_AGENTS_ROOM_BYTES = 7000


@reads("coach draft")
def draft(
    home: Home,
    sport: Annotated[str | None, typer.Option(help="run or ride. Default: your own.")] = None,
    days: Annotated[str | None, typer.Option(help="As tue,thu,sun. Default: your own.")] = None,
    long_day: Annotated[str | None, typer.Option(help="As sun.")] = None,
    weeks: Annotated[int | None, typer.Option(help="With no race. Default: 8.")] = None,
    race: Annotated[
        str | None,
        typer.Option(help='As half, 10k or "Leeds marathon". Default: your next A race.'),
    ] = None,
    race_date: Annotated[
        date | None, options.date_option(help="Default: the Sunday after 12 weeks.")
    ] = None,
    distance_km: Annotated[float | None, typer.Option(help="Default: by the race's name.")] = None,
    goal_time: Annotated[str | None, typer.Option(metavar="H:MM:SS", help="The race's.")] = None,
) -> Reply:
    """Plan the weeks to a race and a goal time, or weeks of steady progress. Saves nothing.

    Example: hai coach draft --race half --goal-time 1:40:00 --days tue,thu,sun
    """
    from health_assets.actions import coach
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.plans import coach_text
    from health_assets.plans.coach import Ask, weekday

    ask = Ask(
        sport and sport.strip().lower(),
        tuple(sorted({weekday(day, "days") for day in options.comma_list(days)})),
        None if long_day is None else weekday(long_day, "long_day"),
        weeks,
        race_date,
        None if distance_km is None else round(1000 * distance_km, 1),
        goal_time and goal_time.strip(),
        race and " ".join(race.split()),
    )
    with fresh_store(home) as store:
        outline = coach.draft(store, ask)
    data = coach_text.draft_json(outline, _AGENTS_ROOM_BYTES if OVER_MCP.get() else None)
    return Reply(data, coach_text.draft_text(outline, terminal_width()))


@command("coach accept", idempotent="yes", agent_safe=False, also_exits=Exit.NOT_FOUND)
def accept(
    home: Home, id: Annotated[str, typer.Argument(metavar="ID", help="From `hai coach draft`.")]
) -> Reply:
    """Start a drafted programme tomorrow, in place of any that is under way.

    Example: hai coach accept ID
    """
    from health_assets.actions import coach
    from health_assets.plans import coach_text

    outline = coach.accept(home, id)
    told = (
        f"Accepted: {coach_text.title(outline)}. Each morning's plan will have its session, and "
        "`hai coach show` has the week."
    )
    return Reply(coach_text.show_json(outline) | {"message": told}, told)


@command("coach stop", idempotent="yes", agent_safe=False)
def stop(home: Home) -> Reply:
    """Stop the programme. Its past weeks and your race stay in the calendar.

    Example: hai coach stop
    """
    from health_assets.actions import coach

    stopped = coach.stop(home)
    told = "Stopped. Your usual week is back." if stopped else "No programme was under way."
    return Reply({"stopped": stopped, "message": told}, told)


@reads("coach show")
def show(home: Home) -> Reply:
    """The programme's week and the next, why they are as they are, and how the goal looks.

    Example: hai coach show
    """
    from health_assets.actions import coach
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.plans import coach_text

    with fresh_store(home) as store:
        outline = coach.under_way(store)
    if outline is None:
        data = {"id": None, "weeks": [], "sessions": [], "notes": [coach_text.NONE]}
        return Reply(data, coach_text.NONE)
    return Reply(coach_text.show_json(outline), coach_text.show_text(outline, terminal_width()))
