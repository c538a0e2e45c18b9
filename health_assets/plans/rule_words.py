"""A rule's meeting with a day, as `hai explain` and the day's page word it."""

from dataclasses import dataclass, replace

from domains.catalogue import ACTION_WORDS
from domains.signals.declared import SIGNALS
from domains.wording import words
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import advice, allowed, other_sport
from health_assets.plans.explain import RuleLine, Trace
from health_assets.plans.gauges import Gauge, gauge
from synthesis.morning.records import Recommendation
from synthesis.morning.remarks import is_tracked, seldom_runs
from synthesis.rulebook import domain_rules, effect_of
from synthesis.x_rules import X_RULES

# By slug. A rule that is not here is called by its slug, with spaces.
_TITLES = {
    "sleep-debt-softens-hard": "Short night: no hard session",
    "sleep-debt-blocks-hard": "Very short night: hard sessions wait",
    "underfuelling-softens-hard": "Too little food: no hard session",
    "load-spike-softens-hard": "Big week: no hard session",
    "load-spike-blocks-hard": "Very big week: hard sessions wait",
    "lower-body-sequencing-softens-run": "Heavy legs yesterday: easy run",
    "endurance-fatigue-softens-strength": "Hard run yesterday: light legs",
    "body-battery-low-softens-hard": "Low body battery: no hard session",
    "body-battery-depleted-blocks-hard": "Empty body battery: rest",
    "stress-elevated-caps-confidence": "High stress: a less sure plan",
    "training-intensity-bumps-protein": "Hard session: more protein",
    "too-little-data-defers": "Not enough data yet",
    "new-history-allows-cautious-advice": "Little history: cautious advice",
    "thin-data-caps-confidence": "Some data missing: a less sure plan",
    "unknown-lift-caps-confidence": "Unknown lift: a less sure plan",
    "resting-hr-spike-escalates": "Resting heart rate high for days",
    "load-spike-escalates": "Load far above your usual",
    "volume-spike-escalates": "Lifting far above your usual",
    "short-nights-force-repayment": "A week of short nights: catch up",
}


@dataclass(frozen=True)
class Fired:
    rule: RuleLine
    title: str
    says: str
    gauge: Gauge | None


@dataclass(frozen=True)
class Idle:
    rule_id: str
    slug: str
    gauge: Gauge


@dataclass(frozen=True)
class States:
    """A domain, or a sport in running's place, from planned to performed.

    `adapted` is None if it is as planned.
    """

    name: str
    item: Recommendation
    planned: str
    adapted: str | None
    adapted_by: str | None
    performed: str | None


def title(rule_id: str) -> str:
    """A rule's name for people. A breaker's id is its name."""
    rule = X_RULES.get(rule_id) or domain_rules().get(rule_id)
    return titled(rule.slug if rule else rule_id)


def titled(slug: str) -> str:
    return _TITLES.get(slug) or words(slug)


def fired(traced: Trace) -> list[Fired]:
    """A rule that met several domains in the same way is told once."""
    merged: dict[tuple[str, str, str], RuleLine] = {}
    lifted = {name for rule in traced.rules if _lifts_block(rule) for name in rule.domains}
    plan = traced.plan
    unkept = {item.domain for item in plan.recommendations if not is_tracked(plan, item)}
    for rule in traced.rules:
        # That there is no data on a domain which the person does not keep is no news.
        if plan.verdict and rule.kind != "breaker" and unkept.issuperset(rule.domains):
            continue
        # A block that was lifted deferred nothing, so the rule that lifted it is told alone.
        if _blocks(rule) and lifted.issuperset(rule.domains):
            continue
        held = merged.get(key := (rule.rule_id, rule.state, rule.note))
        merged[key] = replace(rule, domains=held.domains + rule.domains) if held else rule
    return [_told(traced.plan, rule) for rule in merged.values() if rule.state != "quiet"]


def idle(traced: Trace) -> list[Idle]:
    """Each rule that had a reading to go by and did not fire, with the day's own line."""
    plan, met = traced.plan, {rule.rule_id for rule in traced.rules if rule.state != "quiet"}
    kept = {
        line.rule_id: (line.slug, gauge(plan, line.metric, line.value, line.origin))
        for line in plan.lines.values()
        if line.rule_id and line.slug
    }
    return [
        Idle(rule_id, slug, measured)
        for rule_id, (slug, measured) in kept.items()
        if rule_id not in met and measured and measured.reading
    ]


def gauge_of(plan: Plan, rule: RuleLine) -> Gauge | None:
    return gauge(plan, rule.metric, rule.threshold, rule.origin)


def states(traced: Trace) -> list[States]:
    """The final action has the words that Today gives it."""
    plan, rows = traced.plan, []
    for item in plan.recommendations:
        final, card = advice(plan, item), plan.rules.get(item.changed_by or "")
        name, performed = item.domain, _performed(traced, item)
        is_news = performed or item.proposal.author == "agent" or not plan.verdict
        if not (is_news or is_tracked(plan, item) or (name == "running" and other_sport(plan))):
            continue
        if name == "running" and (sport := other_sport(plan)):
            rows.append(States(sport, item, allowed(plan), None, None, performed))
            # What an agent or a rule did to running stays on show.
            untouched = item.action == item.proposal.action and item.proposal.author != "agent"
            if untouched and seldom_runs(plan):
                continue
        if item.action == item.proposal.action:
            rows.append(States(name, item, final, None, None, performed))
            continue
        planned = ACTION_WORDS.get(item.proposal.action, words(item.proposal.action))
        by = card.slug if card else item.changed_by
        rows.append(States(name, item, planned, final, by and titled(by), performed))
    return rows


def _blocks(rule: RuleLine) -> bool:
    own = domain_rules().get(rule.rule_id)
    return own is not None and own.decision == "block"


def _lifts_block(rule: RuleLine) -> bool:
    own = domain_rules().get(rule.rule_id)
    return own is not None and own.lifts_block and rule.state != "quiet"


def _told(plan: Plan, rule: RuleLine) -> Fired:
    says, measured = _says(plan, rule), gauge_of(plan, rule)
    # The length of a history is no reading of the person, so it is not held against a line.
    return Fired(rule, titled(rule.slug), says, None if _lifts_block(rule) else measured)


def _says(plan: Plan, rule: RuleLine) -> str:
    if rule.kind != "breaker":
        has_no_figure = rule.kind == "r_rule" and rule.threshold is None
        return rule.note if has_no_figure or not rule.sentence else rule.sentence
    breaker = next(each for each in plan.breakers if each.breaker == rule.rule_id)
    metric = "sleep_hours" if breaker.metric == "sleep_duration" else breaker.metric
    reads = SIGNALS[metric].description if metric in SIGNALS else words(metric)
    limits = bool(breaker.ceilings or breaker.recommended_ceilings or breaker.state != "enforced")
    lifted = f" Lifted by your {breaker.lifted_by}." if breaker.lifted_by else ""
    return f"{reads}. Past the line, {effect_of(breaker.authority, limits=limits)}.{lifted}"


def _performed(traced: Trace, item: Recommendation) -> str | None:
    outcome = traced.outcome_of(item)
    if outcome is None:
        return None
    felt: dict[object, str] = {True: ", felt better", False: ", no better"}
    if traced.plan.overrides:
        felt = {True: ", felt fine after the override", False: ", not fine after the override"}
    followed = "Followed" if outcome.data.get("followed_recommendation") else "Not followed"
    relinked = " (re-linked)" if outcome.data.get("re_linked_from_recommendation_id") else ""
    return followed + felt.get(outcome.data.get("self_reported_improvement"), "") + relinked
