"""A plan traced from planned to adapted to performed. No rule is run again for an issued one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from typing import Literal

from domains.wording import number
from health_assets.base import clock
from health_assets.ledger import memory
from health_assets.pipeline.refresh import refresh
from health_assets.plans import records
from health_assets.plans.alarms import advice_given
from health_assets.plans.document import Plan
from health_assets.plans.reading import plan_versions
from health_assets.plans.today import advice_json
from health_assets.plans.why import why
from health_assets.store.database import Store
from health_assets.store.journal import Entry
from sources.errors import InputError, NotFoundError
from synthesis.morning.records import Recommendation, RuleCard

_RECORDED = (
    *("training_load", "run_distance_m", "run_duration_s", "run_vigorous_min"),
    *("strength_volume_kg", "calories_kcal", "protein_g", "hydration_l"),
)


@dataclass(frozen=True)
class RuleLine:
    """One rule meeting the day. `state` is `quiet` for a domain's rule that did not fire."""

    rule_id: str
    kind: Literal["breaker", "x_rule", "r_rule"]
    domains: list[str]
    state: str
    slug: str
    sentence: str | None
    note: str
    metric: str | None
    reading: float | None
    threshold: float | None
    setting: str | None
    citation: str | None
    origin: str | None = None


@dataclass(frozen=True)
class Trace:
    """`recorded` is what the sources hold of the day itself: what was run, lifted and eaten."""

    plan: Plan
    versions: list[Plan]
    rules: list[RuleLine]
    outcomes: list[Entry]
    notes: list[Entry]
    recorded: dict[str, float]

    @property
    def later(self) -> Plan | None:
        own = self.plan.daily_plan_id
        return next((plan for plan in self.versions if own and plan.supersedes == own), None)

    def outcome_of(self, item: Recommendation) -> Entry | None:
        """A re-linked outcome answers both the version that it named and the one it landed on."""
        keys = ("recommendation_id", "re_linked_from_recommendation_id")
        named = (
            outcome
            for outcome in reversed(self.outcomes)
            if item.recommendation_id and item.recommendation_id in map(outcome.data.get, keys)
        )
        return next(named, None)


def trace(store: Store, plan: Plan) -> Trace:
    day = plan.date
    outcomes, notes = (store.entries(kind, day, day) for kind in ("outcome", "note"))
    versions = plan_versions(store, day)
    return Trace(plan, versions, rule_lines(plan), outcomes, notes, _recorded(store, day))


def day_of(store: Store, daily_plan_id: str) -> date:
    day: date | None = store.value(
        "SELECT date FROM issued_plans WHERE daily_plan_id = ?", daily_plan_id
    )
    if day is None:
        raise NotFoundError(f"No plan has the id {daily_plan_id!r}. `hai export plans` lists them.")
    return day


def has_evidence(store: Store, day: date) -> bool:
    """Whether the day lies between the first evidence and today."""
    refresh(store)
    query = "SELECT count(*) FROM clean WHERE date <= ? AND field_sources <> '{}'"
    return day <= clock.today(store.home) and bool(store.value(query, day))


def rule_lines(plan: Plan) -> list[RuleLine]:
    """Breakers, then cross-domain rules, then each domain's own."""
    return [*_breakers(plan), *_cross_domain(plan), *_own_rules(plan)]


def explain_json(store: Store, traced: Trace, user_id: str) -> dict[str, object]:
    plan, items = traced.plan, traced.plan.recommendations
    earlier = next((v for v in traced.versions if v.daily_plan_id == plan.supersedes), None)
    firings = {f"phase_{phase}": records.firings_json(plan, phase) for phase in "ab"}
    advice = advice_given(plan)
    return {
        "plan": {
            "daily_plan_id": plan.daily_plan_id,
            "for_date": plan.date,
            "user_id": plan.user_id or user_id,
            "origin": plan.origin,
            "verdict": plan.verdict,
            "decided_by": plan.decided_by,
            "synthesized_at": plan.issued_at,
            "agent_version": plan.agent_version,
            "settings_hash": plan.settings_hash,
            "supersedes": plan.supersedes,
            "superseded_by": traced.later and traced.later.daily_plan_id,
            "x_rules_fired": sorted({firing.rule_id for firing in plan.firings}),
            "synthesis_meta": {f"{name}_count": len(found) for name, found in firings.items()}
            | {"supersede": plan.supersedes is not None},
        },
        "why": asdict(why(plan)),
        "advice": [advice_json(row) for row in plan.advice],
        "proposals": [records.proposal_json(plan, item, user_id) for item in items],
        "planned_recommendations": [records.planned_json(plan, item) for item in items],
        "x_rule_firings": firings,
        "breakers": [asdict(b) | {"advice": advice.get(b.breaker)} for b in plan.breakers],
        "overrides": [asdict(override) for override in plan.overrides],
        "recommendations": [
            records.recommendation_json(plan, item)
            | {"supersedes": _id_in(earlier, item), "superseded_by": _id_in(traced.later, item)}
            for item in items
        ],
        "reviews": [_review(traced, item) for item in items if item.review_event_id],
        "recorded": traced.recorded,
        "rules": [asdict(line) for line in traced.rules],
        "signals": plan.signals,
        "lines": {name: asdict(line) for name, line in plan.lines.items()},
        "user_memory": memory.held_on(store, plan.date, user_id),
    }


def _review(traced: Trace, item: Recommendation) -> dict[str, object]:
    keys = ("domain", "recommendation_id", "review_event_id", "review_at", "review_question")
    outcome = traced.outcome_of(item)
    outcomes = [outcome.data | {"outcome_id": outcome.id}] if outcome else []
    return {key: getattr(item, key) for key in keys} | {"outcomes": outcomes}


def _id_in(plan: Plan | None, item: Recommendation) -> str | None:
    other = plan.of(item.domain) if plan else None
    return other.recommendation_id if other else None


def _recorded(store: Store, day: date) -> dict[str, float]:
    # An issued plan explains itself even while the settings cannot be read.
    with suppress(InputError):
        refresh(store)
        for row in store.rows(f"SELECT {', '.join(_RECORDED)} FROM clean WHERE date = ?", day):
            return {name: value for name, value in row.items() if value is not None}
    return {}


def _breakers(plan: Plan) -> Iterator[RuleLine]:
    for b in plan.breakers:
        note = (
            f"{b.metric} is {number(b.reading, 3)}, which is {b.operator} {number(b.threshold, 3)}."
        )
        note += f" Lifted by your {b.lifted_by}." if b.lifted_by else ""
        note += f" Exit: {b.exit}." if b.exit else ""
        gauge = (b.metric, b.reading, b.threshold, b.origin)
        yield _line(plan, b.breaker, "breaker", list(b.ceilings or ()), b.state, note, gauge)


def _cross_domain(plan: Plan) -> Iterator[RuleLine]:
    for f in plan.firings:
        gauge = (f.metric, f.reading, f.threshold, f.origin)
        yield _line(plan, f.rule_id, "x_rule", [f.domain], f.state, f.note, gauge)


def _own_rules(plan: Plan) -> Iterator[RuleLine]:
    for item in plan.recommendations:
        proposal = item.proposal
        for d in proposal.policy_decisions:
            state = "quiet" if d.decision == "allow" else "applied"
            if d.rule_id == proposal.escalation and proposal.escalation_state:
                state = proposal.escalation_state
            gauge = (d.metric, d.reading, d.threshold, d.origin)
            yield _line(plan, d.rule_id, "r_rule", [item.domain], state, d.note, gauge)


def _line(
    plan: Plan,
    rule_id: str,
    kind: Literal["breaker", "x_rule", "r_rule"],
    domains: list[str],
    state: str,
    note: str,
    gauge: tuple[str | None, float | None, float | None, str | None],
) -> RuleLine:
    # A plan imported from health-agent-infra has no cards.
    card = plan.rules.get(rule_id) or RuleCard(rule_id, "")
    metric, reading, threshold, origin = gauge
    return RuleLine(
        *(rule_id, kind, domains, state, card.slug, card.sentence or None, note),
        *(metric or card.metric, reading, threshold, card.setting, card.citation, origin),
    )
