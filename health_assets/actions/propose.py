"""An agent's proposal: checked against the day's evidence, then recorded."""

from dataclasses import dataclass
from datetime import date

from checks.proposal import DomainProposal
from domains.vocabulary import CONFIDENCES
from health_assets.base.home import Home
from health_assets.ledger.agent import AGENT
from health_assets.ledger.submitter import Submitter
from health_assets.pipeline.bounds import default_proposals
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry
from sources.errors import InputError

KIND = "proposal"


@dataclass(frozen=True)
class Accepted:
    entry: Entry
    revision: int
    is_new: bool


def propose(home: Home, proposal: DomainProposal, *, replaces: bool) -> Accepted:
    day, data = date.fromisoformat(proposal.for_date), proposal.model_dump()
    with open_store(home) as store:
        _refuse_out_of_bounds(store, day, proposal)
        history = store.entries(KIND, day, day, superseded=True)
        chain = [entry for entry in history if entry.data["domain"] == proposal.domain]
        held, revision = chain[-1] if chain else None, len(chain) + 1
        if held and not replaces:
            raise InputError(
                f"{held.data['proposal_id']} stands for that day. Give --replace to revise it.",
                invariant="replace_required",
            )
        if held and held.data | {"proposal_id": proposal.proposal_id} == data:
            return Accepted(held, len(chain), is_new=False)
        # An id that is taken, or that marks a default, gives way to the revision's own.
        taken = {entry.data["proposal_id"] for entry in history}
        if proposal.proposal_id in taken or proposal.proposal_id.endswith("_00"):
            data["proposal_id"] = f"prop_{day}_{proposal.user_id}_{proposal.domain}_{revision:02d}"
        entry = Submitter(home, day, AGENT).entry(KIND, data, held)
        store.append(entry)
    return Accepted(entry, revision, is_new=True)


def _refuse_out_of_bounds(store: Store, day: date, proposal: DomainProposal) -> None:
    bounds = default_proposals(store, day)[proposal.domain]
    forced, cap = bounds["forced_action"], bounds["capped_confidence"]
    if forced and proposal.action != forced:
        raise InputError(
            f"The rules force {forced} for {proposal.domain} on {day}. Propose that action; "
            "`hai explain` says why.",
            invariant="forced_action_respected",
        )
    if cap and CONFIDENCES.index(proposal.confidence) > CONFIDENCES.index(cap):
        raise InputError(
            f"The rules cap confidence at {cap} for {proposal.domain} on {day}. Lower it.",
            invariant="confidence_cap_respected",
        )
