"""A plan as it will be issued: its ids, and the questions that its review asks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from domains.catalogue import TERMS
from domains.vocabulary import DEFER, ESCALATE
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.plans.alarms import name_of
from health_assets.plans.document import Plan
from health_assets.plans.reading import plan_versions, reconstructed
from health_assets.plans.records import default_proposal_id
from health_assets.settings.load import load_settings
from health_assets.store.database import Store
from synthesis.morning.records import Recommendation

REVIEW_TIME = time(7)


def upcoming(store: Store, day: date, user_id: str) -> Plan:
    """The day's plan as it would be issued now, with the ids that drafts name."""
    plan, earlier = reconstructed(store, day), plan_versions(store, day)
    if earlier and plan.decision() == earlier[-1].decision():
        return earlier[-1]
    return with_ids(store.home, plan, earlier, user_id)


def with_ids(home: Home, plan: Plan, earlier: Sequence[Plan], user_id: str) -> Plan:
    stem = f"{plan.date}_{user_id}"
    version = f"_v{len(earlier) + 1}" if earlier else ""
    review_at = datetime.combine(plan.date + timedelta(1), REVIEW_TIME, clock.zone(home))

    def numbered(item: Recommendation) -> Recommendation:
        name = f"rec_{stem}_{item.domain}_01{version}"
        proposal_id = item.proposal.proposal_id or default_proposal_id(plan, item.domain, user_id)
        return replace(
            item,
            proposal=replace(item.proposal, proposal_id=proposal_id),
            recommendation_id=name,
            review_event_id=f"rev_{stem}_{name}",
            review_at=review_at.isoformat(),
            review_question=_question(plan, item),
        )

    return replace(
        plan,
        recommendations=[numbered(item) for item in plan.recommendations],
        origin="issued",
        daily_plan_id=f"plan_{stem}{version}",
        supersedes=earlier[-1].daily_plan_id if earlier else None,
        issued_at=clock.now().isoformat(timespec="seconds"),
        user_id=user_id,
        settings_hash=load_settings(home).digest(),
    )


def _question(plan: Plan, item: Recommendation) -> str:
    if plan.overrides and item.domain in ("recovery", plan.voting_sport):
        causes = " and ".join(dict.fromkeys(name_of(override.cause) for override in plan.overrides))
        return f"You overrode the {causes} alarm. Did you feel fine afterwards?"
    if item.action == DEFER:
        return f"There was too little data on {item.domain}. Is there anything to add?"
    if item.action == ESCALATE:
        return f"The plan asked you to check your {item.domain}. What did you decide?"
    return TERMS[item.domain].review_question
