"""One of its plans as our plan document. No rule is run again: the plan stays as it was issued."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from domains.vocabulary import DOMAIN_NAMES
from health_assets.ingest.reference_db import rows
from health_assets.plans.document import Plan
from synthesis.morning.records import Decision, Firing, Proposal, Recommendation


@dataclass(frozen=True)
class Parts:
    plan: rows.Plan
    proposals: Sequence[rows.Proposal]
    planned: Sequence[rows.Planned]
    firings: Sequence[rows.Firing]
    recommendations: Sequence[rows.Recommendation]
    events: Mapping[str, rows.ReviewEvent]


def document(parts: Parts, supersedes: str | None) -> Plan:
    """It gave no verdict, stored no signals and had no breakers."""
    plan = parts.plan
    recommendations = [_recommendation(row, parts) for row in parts.recommendations]
    return Plan(
        plan.for_date,
        sorted(recommendations, key=lambda item: DOMAIN_NAMES.index(item.domain)),
        origin="issued",
        firings=[firing(row) for row in parts.firings],
        daily_plan_id=plan.daily_plan_id,
        supersedes=supersedes,
        issued_at=plan.synthesized_at,
        user_id=plan.user_id,
        agent_version=plan.agent_version,
    )


def _recommendation(row: rows.Recommendation, parts: Parts) -> Recommendation:
    final, event = row.payload_json, parts.events.get(row.recommendation_id)
    proposal = _proposal(final, parts)
    causes = [
        fired.rule_id
        for fired in map(firing, parts.firings)
        if (fired.domain, fired.action) == (final.domain, final.action)
    ]
    return Recommendation(
        final.domain,
        final.action,
        final.confidence,
        proposal,
        final.action_detail,
        final.rationale,
        final.uncertainty,
        changed_by=causes[0] if causes and final.action != proposal.action else None,
        recommendation_id=row.recommendation_id,
        review_event_id=event.review_event_id if event else None,
        review_at=event.review_at if event else None,
        review_question=event.review_question if event else None,
    )


def _proposal(final: rows.Argued, parts: Parts) -> Proposal:
    """Plans of its early releases have no planned row, and the proposal then stands in."""
    logged = next((p for p in parts.proposals if p.payload_json.domain == final.domain), None)
    planned = next((p for p in parts.planned if p.domain == final.domain), None)
    argued, named = logged.payload_json if logged else final, planned or logged
    return Proposal(
        (planned or argued).action,
        (planned or argued).confidence,
        planned.action_detail_json if planned else argued.action_detail,
        named.proposal_id if named else None,
        "agent",
        argued.rationale,
        argued.uncertainty,
        [Decision(**decision.model_dump()) for decision in argued.policy_decisions],
    )


def firing(row: rows.Firing) -> Firing:
    action = (row.mutation_json or {}).get("action")
    phase = "b" if row.tier == "adjust" else "a"
    return Firing(
        row.x_rule_id,
        row.affected_domain,
        phase,
        row.tier,
        row.trigger_note,
        action=action if isinstance(action, str) else None,
    )
