from typing import Annotated

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import terminal_width
from health_assets.commands import options
from health_assets.commands.registry import Reply, command


@command("daily", idempotent="yes-with-supersede", agent_safe=True)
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
    from health_assets.orchestration import daily as morning_run
    from health_assets.plans import text
    from health_assets.plans.next_actions import next_actions

    day, expected = options.day_or_today(home, as_of), options.expected_domains(domains)
    only = source or ("garmin_live" if live else None)
    request = morning_run.Request(
        day, not skip_pull, only, history_days, expected, user_id, agent_version
    )
    morning = morning_run.daily(home, request)
    data, gate, account = morning_run.as_json(home, morning), morning.issued.gate, morning.account
    if auto:
        data["next_actions_manifest"] = next_actions(day, user_id, gate, morning.gaps)
    note = morning.stored_data_note
    if note and not any("stored data" in notice for notice in account.notices):
        account.closing.insert(0, note)
    if dropped := morning.fetched.dropped:
        account.closing[:0] = dropped.left_out()
    return Reply(data, gate.hint or text.plain(account, terminal_width()))
