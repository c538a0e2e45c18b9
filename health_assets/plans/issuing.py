"""Giving a plan to the user. It is one journal line, so it commits whole or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any

from domains.vocabulary import DEFER, DOMAIN_NAMES, ESCALATE
from health_assets import clock
from health_assets.home import DEFAULT_USER_ID, Home
from health_assets.plans.document import Plan, Recommendation
from health_assets.plans.reading import plan_versions, reconstructed
from health_assets.plans.records import default_proposal_id
from health_assets.settings.load import load_settings
from health_assets.sharing.inbox import publish
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry
from sources.errors import InputError

if TYPE_CHECKING:
    from checks.proposal import Draft

KIND = "plan"
REVIEW_TIME = time(7)
_QUESTIONS = {
    "recovery": "Did you keep to the day's effort, and do you feel better for it?",
    "running": "Did you run as advised, and how did it feel?",
    "sleep": "Did you follow the sleep advice, and was the night better?",
    "stress": "Did you follow the advice on stress, and did it ease?",
    "strength": "Did you lift as advised, and how did it feel?",
    "nutrition": "Did you eat and drink as advised, and how was your energy?",
}


@dataclass(frozen=True)
class Gate:
    """Whether each expected domain has a proposal."""

    expected: list[str]
    present: list[str]

    @property
    def missing(self) -> list[str]:
        return [domain for domain in self.expected if domain not in self.present]

    @property
    def status(self) -> str:
        if not self.present:
            return "awaiting_proposals"
        return "incomplete" if self.missing else "complete"

    @property
    def hint(self) -> str | None:
        if self.status == "complete":
            return None
        missing = ", ".join(self.missing) or "any domain"
        return (
            f"No plan was issued: there is no proposal for {missing}. Give each with "
            "`hai propose`, expect fewer with --domains, or `hai config set proposals default`."
        )


@dataclass(frozen=True)
class Issued:
    """Until the gate is complete, `plan` is only a reconstruction."""

    plan: Plan
    is_new: bool
    gate: Gate

    def as_json(self) -> dict[str, Any]:
        plan, phases = self.plan, [firing.phase for firing in self.plan.firings]
        return {
            "daily_plan_id": plan.daily_plan_id,
            "verdict": plan.verdict,
            "changed": self.is_new,
            "superseded_prior": plan.supersedes if self.is_new else None,
            "proposal_ids": [item.proposal.proposal_id for item in plan.recommendations],
            "recommendation_ids": [item.recommendation_id for item in plan.recommendations],
            "phase_a_count": phases.count("a"),
            "phase_b_count": phases.count("b"),
        }


def issue(
    home: Home,
    day: date,
    *,
    expected: Sequence[str] = DOMAIN_NAMES,
    drafts: "Sequence[Draft]" = (),
    user_id: str = DEFAULT_USER_ID,
    agent_version: str | None = None,
) -> Issued:
    """The same decision again changes nothing. A different one supersedes the day's plan."""
    with open_store(home) as store:
        plan, earlier = reconstructed(store, day), plan_versions(store, day)
        gate = Gate(sorted(expected), sorted(item.domain for item in plan.recommendations))
        if gate.status != "complete":
            return Issued(plan, False, gate)
        plan = _numbered(home, replace(plan, agent_version=agent_version), earlier, user_id)
        plan = _overlaid(plan, drafts, earlier)
        is_new = not earlier or _differs(plan, earlier[-1], drafts)
        if is_new:
            assert plan.daily_plan_id
            store.append(Entry(plan.daily_plan_id, KIND, day, plan.as_json(), plan.supersedes))
    publish(home, day)
    return Issued(plan if is_new else earlier[-1], is_new, gate)


def upcoming(store: Store, day: date, user_id: str) -> Plan:
    """The day's plan as it would be issued now, with the ids that drafts name."""
    plan, earlier = reconstructed(store, day), plan_versions(store, day)
    if earlier and plan.decision() == earlier[-1].decision():
        return earlier[-1]
    return _numbered(store.home, plan, earlier, user_id)


def _numbered(home: Home, plan: Plan, earlier: Sequence[Plan], user_id: str) -> Plan:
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
        causes = " and ".join(dict.fromkeys(override.cause for override in plan.overrides))
        return f"You overrode the {causes} alarm. How did it go, and was that the right call?"
    if item.action == DEFER:
        return f"There was too little data on {item.domain}. Is there anything to add?"
    if item.action == ESCALATE:
        return f"The plan asked you to check your {item.domain}. What did you decide?"
    return _QUESTIONS[item.domain]


def _overlaid(plan: Plan, drafts: "Sequence[Draft]", earlier: Sequence[Plan]) -> Plan:
    """A draft may name a domain's recommendation in any version of the day's plan."""
    domains = {
        item.recommendation_id: item.domain
        for version in (*earlier, plan)
        for item in version.recommendations
    }
    items = {item.domain: item for item in plan.recommendations}
    for draft in drafts:
        item = items.get(domains.get(draft.recommendation_id, ""))
        if item is None:
            known = ", ".join(str(item.recommendation_id) for item in plan.recommendations)
            raise InputError(
                f"The plan has no {draft.recommendation_id!r}. Use one of {known}.",
                invariant="recommendation_id_known",
            )
        items[item.domain] = replace(item, **draft.changes())
    return replace(plan, recommendations=list(items.values()))


def _differs(plan: Plan, held: Plan, drafts: "Sequence[Draft]") -> bool:
    def words(version: Plan) -> list[object]:
        return [(i.rationale, i.uncertainty, i.review_question) for i in version.recommendations]

    return plan.decision() != held.decision() or (bool(drafts) and words(plan) != words(held))
