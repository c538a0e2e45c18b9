from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from health_assets.cli.options import Domain, day_or_today
from health_assets.cli.registry import Reply, command
from health_assets.files import read_json
from health_assets.home import Home


@command("propose", mutation="writes-state", idempotent="yes-with-replace", agent_safe=True)
def propose(
    home: Home,
    domain: Annotated[Domain, typer.Option(help="The domain that it is for.")],
    proposal_json: Annotated[Path, typer.Option(help="The proposal.")],
    replaces: Annotated[bool, typer.Option("--replace", help="Revise an earlier one.")] = False,
) -> Reply:
    """Replace a domain's default proposal. It cannot undo a forced action or a cap.

    Example: hai propose --domain running --proposal-json proposal.json
    """
    from checks.proposal import check_proposal

    proposal = check_proposal(read_json(proposal_json), domain)
    day = day_or_today(home, date.fromisoformat(proposal.for_date), "for_date")

    from health_assets.ledger import proposals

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
