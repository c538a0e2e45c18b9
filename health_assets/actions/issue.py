"""Giving a plan to the user. It is one journal line, so it commits whole or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from domains.vocabulary import DOMAIN_NAMES
from health_assets.base import clock
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.plans.document import Plan
from health_assets.plans.gate import Gate
from health_assets.plans.numbering import with_ids
from health_assets.plans.reading import plan_versions, reconstructed
from health_assets.sharing.inbox import publish
from health_assets.store import stamp
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from sources.errors import InputError

if TYPE_CHECKING:
    from checks.proposal import Draft

KIND = "plan"


@dataclass(frozen=True)
class Issued:
    """Until the gate is complete, `plan` is only a reconstruction."""

    plan: Plan
    is_new: bool
    gate: Gate

    def as_json(self) -> dict[str, object]:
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


@dataclass(frozen=True)
class Computed:
    """A plan from a run's own frames, which have passed their checks."""

    plan: Plan
    made_from: stamp.Stamp


def issue(
    home: Home,
    day: date,
    *,
    computed: Computed | None = None,
    expected: Sequence[str] = DOMAIN_NAMES,
    drafts: "Sequence[Draft]" = (),
    user_id: str = DEFAULT_USER_ID,
    agent_version: str | None = None,
) -> Issued:
    """The same decision again changes nothing. A different one supersedes the day's plan.

    A `computed` plan is issued unless an input has changed since. Otherwise the tables are
    refreshed and checked under the lock that they are read under, so no route avoids the checks.
    """
    from health_assets.pipeline.checks import first_failure

    with open_store(home) as store:
        if computed and computed.made_from.inputs == stamp.take(store, clock.today(home)).inputs:
            plan = computed.plan
        else:
            plan = reconstructed(store, day)
            if failure := first_failure(store, day):
                raise failure
        earlier = plan_versions(store, day)
        gate = Gate(sorted(expected), sorted(item.domain for item in plan.recommendations))
        if gate.status != "complete":
            return Issued(plan, False, gate)
        plan = with_ids(home, replace(plan, agent_version=agent_version), earlier, user_id)
        plan = _overlaid(plan, drafts, earlier)
        is_new = not earlier or _differs(plan, earlier[-1], drafts)
        if is_new:
            assert plan.daily_plan_id
            store.append(Entry(plan.daily_plan_id, KIND, day, plan.as_json(), plan.supersedes))
    publish(home, day)
    return Issued(plan if is_new else earlier[-1], is_new, gate)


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
