"""What the person said of each rule. An outcome answers the plan as issued, so that is read."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from pydantic import JsonValue

from health_assets.plans.document import Plan
from health_assets.store.database import Store

_OUTCOMES = """
SELECT r.daily_plan_id, r.domain, e.data FROM entry_history e
JOIN recommendations r ON r.recommendation_id = (e.data ->> 'recommendation_id')
WHERE e.kind = 'outcome' AND NOT e.superseded ORDER BY e.seq
"""
_DOCUMENTS = (
    "SELECT daily_plan_id, document FROM issued_plans WHERE list_contains(?, daily_plan_id)"
)


@dataclass
class Reviews:
    """Days. One counts as followed if no reviewed domain that the rule met was ignored."""

    reviewed: set[date] = field(default_factory=set)
    ignored: set[date] = field(default_factory=set)
    disagreed: set[date] = field(default_factory=set)


def reviews_by_rule(store: Store) -> dict[str, Reviews]:
    """Keyed by the rule's id in lower case, since people type the ids that they disagree with."""
    outcomes: dict[str, dict[str, dict[str, JsonValue]]] = defaultdict(dict)
    for row in store.rows(_OUTCOMES):
        outcomes[row["daily_plan_id"]][row["domain"]] = json.loads(row["data"])
    found: dict[str, Reviews] = defaultdict(Reviews)
    for row in store.rows(_DOCUMENTS, list(outcomes)) if outcomes else ():
        plan, by_domain = Plan.from_json(row["document"]), outcomes[row["daily_plan_id"]]
        for rule_id, domain in _held(plan):
            if outcome := by_domain.get(domain):
                found[rule_id.lower()].reviewed.add(plan.date)
                if outcome.get("followed_recommendation") is not True:
                    found[rule_id.lower()].ignored.add(plan.date)
        for outcome in by_domain.values():
            named = outcome.get("disagreed_firing_ids")
            for firing_id in named if isinstance(named, list) else ():
                found[str(firing_id).partition(":")[0].lower()].disagreed.add(plan.date)
    return found


def _held(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each rule that stood in the plan, with a domain that it met."""
    yield from ((f.rule_id, f.domain) for f in plan.firings if f.state != "overridden")
    for breaker in plan.breakers:
        if breaker.state != "overridden":
            yield from ((breaker.breaker, domain) for domain in breaker.ceilings or ())
    for item in plan.recommendations:
        proposal = item.proposal
        overridden = proposal.escalation if proposal.escalation_state == "overridden" else None
        for decision in proposal.policy_decisions:
            if decision.decision != "allow" and decision.rule_id != overridden:
                yield decision.rule_id, item.domain
