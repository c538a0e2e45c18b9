from datetime import date
from typing import Annotated, Literal

import typer

from health_assets.cli import options
from health_assets.cli.output import terminal_width
from health_assets.cli.registry import Reply, command
from health_assets.home import DEFAULT_USER_ID, Home
from sources.errors import Exit, InputError, NotFoundError


@command(
    "explain",
    mutation="read-only",
    idempotent="n/a",
    agent_safe=True,
    exits=(Exit.OK, Exit.USER_INPUT, Exit.NOT_FOUND),
)
def explain(
    home: Home,
    daily_plan_id: Annotated[str | None, typer.Option(help="One version of a plan.")] = None,
    for_date: Annotated[
        date | None, options.date_option("--for-date", "--as-of", help="The day. Default: today.")
    ] = None,
    plan_version: Annotated[
        Literal["latest", "first", "all"], typer.Option(help="With all, the JSON is an array.")
    ] = "latest",
    operator: Annotated[bool, typer.Option("--operator", help="Text, with every id.")] = False,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Trace a plan from planned to adapted to performed, with each rule's reading and threshold.

    Example: hai explain --plan-version all
    """
    from health_assets.plans import explain as tracing
    from health_assets.plans.explain_text import explain_text
    from health_assets.plans.reading import plan_versions, reconstructed
    from health_assets.store.database import open_store

    if daily_plan_id and for_date:
        raise InputError("Give --daily-plan-id or --for-date, not both.")
    with open_store(home) as store:
        if daily_plan_id:
            versions = plan_versions(store, tracing.day_of(store, daily_plan_id))
            plans = [
                p for p in versions if plan_version == "all" or p.daily_plan_id == daily_plan_id
            ]
        else:
            day = for_date or options.day_or_today(home, None)
            versions = plan_versions(store, day)
            if not versions and not tracing.has_evidence(store, day):
                raise NotFoundError(
                    f"{day} has no plan, and no evidence to make one from. `hai sources` shows "
                    "which days you have; `hai import FILE` adds more."
                )
            chosen = {"latest": versions[-1:], "first": versions[:1], "all": versions}
            plans = chosen[plan_version] or [reconstructed(store, day)]
        traces = [tracing.trace(store, plan) for plan in plans]
        data = [tracing.explain_json(store, traced, user_id) for traced in traces]
    text = "\n\n\n".join(explain_text(t, terminal_width(), ids=operator) for t in traces)
    return Reply(None if operator else data if plan_version == "all" else data[0], text)
