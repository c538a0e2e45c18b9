from typing import Annotated

import typer

from health_assets.cli import options
from health_assets.cli.output import terminal_width
from health_assets.cli.registry import Reply, command
from health_assets.home import DEFAULT_USER_ID, Home


@command("daily", mutation="writes-state", idempotent="yes-with-supersede", agent_safe=True)
def daily(
    home: Home,
    as_of: options.AsOf = None,
    source: options.Source = None,
    live: options.Live = False,
    history_days: options.HistoryDays = None,
    skip_pull: Annotated[bool, typer.Option("--skip-pull", help="Use stored data only.")] = False,
    domains: options.Domains = None,
    agent_version: options.AgentVersion = None,
    supersede: options.Supersede = False,
    skip_reviews: Annotated[
        bool, typer.Option("--skip-reviews", help="No effect: a plan commits with its reviews.")
    ] = False,
    auto: Annotated[bool, typer.Option("--auto", help="Add an agent's next steps.")] = False,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Pull every source that is set up, run the graph with its checks, and issue the plan.

    Example: hai daily
    """
    from health_assets import daily as morning_run

    day, expected = options.day_or_today(home, as_of), options.expected_domains(domains)
    only = source or ("garmin_live" if live else None)
    request = morning_run.Request(
        day, not skip_pull, only, history_days, expected, user_id, agent_version
    )
    morning = morning_run.daily(home, request)

    from health_assets.plans import text
    from health_assets.plans.account import account_for
    from health_assets.plans.gaps import gaps_json
    from health_assets.plans.next_actions import next_actions
    from health_assets.store.database import open_store

    with open_store(home) as store:
        gaps, account = gaps_json(store, day), account_for(store, day)
    data, gate = morning_run.report(home, morning, gaps), morning.issued.gate
    if auto:
        data["next_actions_manifest"] = next_actions(day, user_id, gate, gaps["gaps"])
    note = morning.stored_data_note
    if note and not any("stored data" in notice for notice in account.notices):
        account.closing.insert(0, note)
    return Reply(data, gate.hint or text.plain(account, terminal_width()))
