from datetime import date
from typing import Annotated, Literal

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import columns
from health_assets.commands import options
from health_assets.commands.registry import Reply, reads

Kept = Literal[
    "recovery",
    "running",
    "sleep",
    "stress",
    "gym",
    "strength",
    "nutrition",
    "notes",
    "recommendations",
    "reviews",
    "goals",
]


@reads("state read")
def read(
    home: Home,
    domain: Annotated[Kept, typer.Option(help="Which rows.")],
    since: Annotated[date, options.date_option("--since", help="The first day.")],
    until: Annotated[
        date | None, options.date_option("--until", help="The last day. Default: the first.")
    ] = None,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """One domain's stored rows over a range of days.

    Example: hai state read --domain sleep --since 2026-03-01 --until 2026-03-14
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.agent_view import rows

    first, last = options.span(since, until or since, ("--since", "--until"))
    with fresh_store(home) as store:
        found = rows.read(store, domain, first, last, user_id)
    data = {"domain": domain, "as_of_range": [first, last], "user_id": user_id, "rows": found}
    if not found:
        return Reply(data, f"No {domain} rows from {first} to {last}.")
    keys = [k for k, v in found[0].items() if k != "user_id" and not isinstance(v, list | dict)]
    keys = [key for key in keys if key != "payload_json"]
    return Reply(data, columns([keys, *([row.get(key) for key in keys] for row in found)]))


@reads("state snapshot")
def snapshot(
    home: Home,
    as_of: options.AsOf = None,
    lookback_days: Annotated[
        int, typer.Option(min=1, max=3660, help="Days of history, with that day.")
    ] = 14,
    evidence_json: options.EvidenceJson = None,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """All that an agent needs to propose: each domain's signals, bands, forced action and cap.

    Example: hai state snapshot
    """
    from domains.vocabulary import DOMAIN_NAMES
    from health_assets.reports.agent_view.snapshot import snapshot as take
    from health_assets.store.database import open_store

    day = options.day_or_today(home, as_of)
    with open_store(home) as store:
        data = take(store, day, user_id, lookback_days)
    lines = [
        (name, ", ".join(proposal["rationale"]), "->", proposal["action"])
        for name in DOMAIN_NAMES
        for proposal in [data[name]["default_proposal"]]
    ]
    return Reply(data, f"{day}; --json gives all of it.\n{columns(lines)}")
