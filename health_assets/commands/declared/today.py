from dataclasses import replace
from typing import Annotated, Literal

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import terminal_width
from health_assets.commands.options import AsOf, Domain, UserId, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("today", piped="text")
def today(
    home: Home,
    as_of: AsOf = None,
    form: Annotated[
        Literal["markdown", "plain", "json"], typer.Option("--format", help="How to print it.")
    ] = "plain",
    domain: Annotated[Domain | None, typer.Option(help="Show one domain's line only.")] = None,
    user_id: UserId = DEFAULT_USER_ID,
) -> Reply:
    """What to do today, and why.

    Example: hai today
    """
    from health_assets.plans import text
    from health_assets.plans.account import account_for
    from health_assets.plans.domain_lines import line_of
    from health_assets.plans.facts import Telling
    from health_assets.plans.today import today_json
    from health_assets.store.database import open_store

    day = day_or_today(home, as_of)
    with open_store(home) as store:
        account = account_for(store, day)
    data = today_json(account, user_id, domain)
    if domain and (item := account.plan.of(domain)):
        account = replace(account, domains=[line_of(Telling(account.plan), item)])
    if form == "json":
        return Reply(data, None)
    told = (
        text.as_markdown(account) if form == "markdown" else text.plain(account, terminal_width())
    )
    return Reply(data, told)
