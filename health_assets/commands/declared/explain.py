from contextlib import suppress
from datetime import date
from typing import Annotated, Literal

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import terminal_width
from health_assets.commands import options
from health_assets.commands.registry import Reply, reads
from sources.errors import Exit, InputError, NotFoundError


@reads("explain", also_exits=Exit.NOT_FOUND)
def explain(
    home: Home,
    daily_plan_id: Annotated[str | None, typer.Option(help="One version of a plan.")] = None,
    for_date: Annotated[
        date | None, options.date_option("--for-date", "--as-of", help="The day. Default: today.")
    ] = None,
    plan_version: Annotated[
        Literal["latest", "first", "all"], typer.Option(help="With all, the JSON is an array.")
    ] = "latest",
    brief: Annotated[
        bool,
        typer.Option("--brief", help="Only what decided the verdict, and what would change it."),
    ] = False,
    operator: Annotated[bool, typer.Option("--operator", help="Text, with every id.")] = False,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Say why a day got its verdict. --brief gives the answer in 1 kB; else every rule follows.

    Example: hai explain --brief
    """
    from health_assets.plans import explain as tracing
    from health_assets.plans.account import account_for, told_from
    from health_assets.plans.explain_text import explain_text, opening
    from health_assets.plans.reading import plan_versions, reconstructed
    from health_assets.plans.today import brief_json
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
        accounts = []
        if plan_version == "latest" and not daily_plan_id:
            # An issued plan explains itself even while the settings cannot be read.
            with suppress(InputError):
                accounts = [account_for(store, day)]
        accounts = accounts or [told_from(store, plan) for plan in plans]
        width = terminal_width()
        if brief:
            data = [brief_json(account) for account in accounts]
            texts = [opening(account, width) for account in accounts]
        else:
            data = [tracing.explain_json(store, tracing.trace(store, p), user_id) for p in plans]
            texts = [
                explain_text(tracing.trace(store, account.plan), account, width, ids=operator)
                for account in accounts
            ]
            if accounts[0].replaces:
                data[0]["overtaken_by"] = brief_json(accounts[0])
    text = "\n\n\n".join(texts)
    return Reply(None if operator else data if plan_version == "all" else data[0], text)
