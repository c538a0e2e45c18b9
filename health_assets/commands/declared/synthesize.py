from typing import Annotated

import typer

from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.base.output import terminal_width
from health_assets.commands import options
from health_assets.commands.documents import Document, document_option
from health_assets.commands.registry import Reply, command
from sources.errors import Exit, InputError


@command("synthesize", idempotent="yes-with-supersede", agent_safe=True, also_exits=Exit.INTERNAL)
def synthesize(
    home: Home,
    as_of: options.AsOf = None,
    drafts_json: Annotated[
        Document | None, document_option(help="Other words for the recommendations.")
    ] = None,
    bundle_only: Annotated[
        bool, typer.Option("--bundle-only", help="Print what a draft needs, and issue nothing.")
    ] = False,
    domains: options.Domains = None,
    supersede: options.Supersede = False,
    agent_version: options.AgentVersion = None,
    user_id: options.UserId = DEFAULT_USER_ID,
) -> Reply:
    """Issue a day's plan from stored evidence and proposals, without pulling.

    Example: hai synthesize
    """
    from checks.proposal import check_drafts
    from health_assets.actions.issue import issue
    from health_assets.plans import records, text
    from health_assets.plans.account import account_for
    from health_assets.reports.agent_view.snapshot import bundle
    from health_assets.store.database import open_store

    day = options.day_or_today(home, as_of)
    if bundle_only and (drafts_json or supersede):
        raise InputError("--bundle-only issues nothing. Leave out --drafts-json and --supersede.")
    if bundle_only:
        with open_store(home) as store:
            return Reply(bundle(store, day, user_id), None)
    drafts = check_drafts(drafts_json.read()) if drafts_json else []
    # As in health-agent-infra, it takes whichever proposals there are, unless told what to expect.
    expected = options.expected_domains(domains) if domains else []
    issued = issue(
        home, day, expected=expected, drafts=drafts, user_id=user_id, agent_version=agent_version
    )
    if issued.gate.hint:
        raise InputError(issued.gate.hint, invariant="proposals_present")
    with open_store(home) as store:
        account = account_for(store, day)
    firings = {f"phase_{p}_firings": records.firings_json(issued.plan, p) for p in "ab"}
    return Reply(issued.as_json() | firings, text.plain(account, terminal_width()))
