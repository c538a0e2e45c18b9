from datetime import date
from typing import Annotated

import typer

from health_assets.base.home import Home
from health_assets.commands.documents import Document, document_option
from health_assets.commands.options import Domain, day_or_today
from health_assets.commands.registry import Reply, command


@command("propose", idempotent="yes-with-replace", agent_safe=True)
def propose(
    home: Home,
    domain: Annotated[Domain, typer.Option(help="The domain that it is for.")],
    proposal_json: Annotated[Document, document_option(help="The proposal.")],
    replaces: Annotated[bool, typer.Option("--replace", help="Revise an earlier one.")] = False,
) -> Reply:
    """Replace a domain's default proposal. It cannot undo a forced action or a cap.

    Example: hai propose --domain running --proposal-json proposal.json
    """
    from checks.proposal import check_proposal

    proposal = check_proposal(proposal_json.read(), domain)
    day = day_or_today(home, date.fromisoformat(proposal.for_date), "for_date")

    from health_assets.actions import propose as proposals

    accepted = proposals.propose(home, proposal, replaces=replaces)
    proposal_id = accepted.entry.data["proposal_id"]
    data = {
        "proposal_id": proposal_id,
        "domain": domain,
        "for_date": day,
        "user_id": proposal.user_id,
        "revision": accepted.revision,
        "changed": accepted.is_new,
        "superseded_by_proposal_id": None,
        "idempotency_key": proposal_id,
        "performed_at": accepted.entry.recorded_at,
        "writeback_path": home.journal_path,
        "db_projection_status": "ok",
    }
    return Reply(data, f"Recorded {proposal_id}. `hai synthesize` issues the plan with it.")
