"""A plan's parts under the JSON keys that health-agent-infra's scripts read."""

from dataclasses import asdict

from health_assets.base.home import DEFAULT_USER_ID
from health_assets.plans.document import Plan
from synthesis.morning.records import Firing, Recommendation


def default_proposal_id(plan: Plan, domain: str, user_id: str) -> str:
    return f"prop_{plan.date}_{user_id}_{domain}_00"


def proposal_json(
    plan: Plan, item: Recommendation, user_id: str = DEFAULT_USER_ID
) -> dict[str, object]:
    """It passes `hai propose`, so an agent can start from it."""
    proposal, user_id = item.proposal, plan.user_id or user_id
    return asdict(proposal) | {
        "schema_version": f"{item.domain}_proposal.v1",
        "proposal_id": proposal.proposal_id or default_proposal_id(plan, item.domain, user_id),
        "user_id": user_id,
        "for_date": plan.date,
        "domain": item.domain,
        "bounded": True,
        "produced_at": plan.issued_at,
        "validated_at": plan.issued_at,
    }


def planned_json(plan: Plan, item: Recommendation) -> dict[str, object]:
    proposal = item.proposal
    return {
        "schema_version": "planned_recommendation.v1",
        "planned_id": item.recommendation_id and f"planned_{item.recommendation_id}",
        "proposal_id": proposal.proposal_id,
        "domain": item.domain,
        "action": proposal.action,
        "action_detail": proposal.action_detail,
        "confidence": proposal.confidence,
        "captured_at": plan.issued_at,
    }


def recommendation_json(plan: Plan, item: Recommendation) -> dict[str, object]:
    """It passes `hai review schedule`."""
    kind = "training" if item.domain == "recovery" else item.domain
    own = {name: value for name, value in asdict(item).items() if name != "proposal"}
    return own | {
        "schema_version": f"{kind}_recommendation.v1",
        "daily_plan_id": plan.daily_plan_id,
        "user_id": plan.user_id,
        "for_date": plan.date,
        "issued_at": plan.issued_at,
        "bounded": True,
        "policy_decisions": [asdict(decision) for decision in item.proposal.policy_decisions],
        "follow_up": {key: own[key] for key in ("review_event_id", "review_at", "review_question")},
    }


def firings_json(plan: Plan, phase: str) -> list[dict[str, object]]:
    return [_firing_json(plan, firing) for firing in plan.firings if firing.phase == phase]


def _firing_json(plan: Plan, firing: Firing) -> dict[str, object]:
    card, detail = plan.rules.get(firing.rule_id), {"reason_token": firing.reason_token}
    mutation = {"action": firing.action, "action_detail": detail} if firing.action else None
    return {
        "firing_id": firing.firing_id,
        "rule_id": firing.rule_id,
        "public_name": card and card.slug,
        "human_explanation": card and card.sentence,
        "phase": firing.phase.upper(),
        "tier": firing.tier,
        "state": firing.state,
        "affected_domain": firing.domain,
        "trigger_note": firing.note,
        "reading": firing.reading,
        "threshold": firing.threshold,
        "origin": firing.origin,
        "source_signals": {firing.metric: firing.reading} if firing.metric else {},
        "mutation": mutation,
        "recommended_mutation": mutation,
        "fired_at": plan.issued_at,
        "orphan": False,
    }
