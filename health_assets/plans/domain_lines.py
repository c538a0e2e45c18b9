"""A short line for each domain. None advises more than the verdict, or repeats the headline."""

from dataclasses import dataclass

from domains import vocabulary as v
from domains.catalogue import ACTION_WORDS, TERMS
from domains.training.words import ACTIVITIES
from health_assets.plans import bedtime
from health_assets.plans.document import Plan
from health_assets.plans.extras import EXTRAS
from health_assets.plans.facts import Telling, sentence
from health_assets.plans.gaps import follow_up
from synthesis.morning.records import Recommendation
from synthesis.morning.remarks import is_tracked, nearly_enough_protein

_ESCALATED = {
    "stress": "Clear some time to unwind, and look at what keeps it high",
    "nutrition": "Eat full meals today, or correct the diary if it is wrong",
}
_ALLOWED = {
    "less_work": "The session, with less work",
    "tempo": "Tempo at most",
    "easy": "Keep it easy",
    "mobility": ACTION_WORDS[v.MOBILITY],
    "walk": "Rest",
    "nothing": "Rest",
}
# These say more than "keep it easy" does, and allow no more.
_STRICTER = (v.CROSS_TRAIN, v.MODERATE_LOAD, v.TECHNIQUE, v.REST)


@dataclass(frozen=True)
class DomainLine:
    """Where the domain defers, `detail` asks for what it lacks."""

    domain: str
    advice: str
    detail: str
    confidence: str


def domain_lines(telling: Telling) -> list[DomainLine]:
    """Only the lines that add something. The headline has said what to train."""
    plan, found = telling.plan, []
    for item in plan.recommendations:
        if not plan.verdict:
            found.append(line_of(telling, item))
        elif item.domain in v.TRAINING_DOMAINS:
            if said := _extras(telling, item):
                found.append(DomainLine(item.domain, "", said, item.confidence))
        elif is_tracked(plan, item):
            line = line_of(telling, item)
            is_idle = item.action in (v.DEFER, v.MAINTAIN_ROUTINE) or (
                item.action == v.MAINTAIN_SCHEDULE and not (plan.tonight and plan.tonight.kind)
            )
            is_unasked = item.action == v.DEFER and (
                item.domain == "stress" or plan.verdict == "no_call"
            )
            if (line.detail or not is_idle) and not is_unasked:
                found.append(line)
    return found


def line_of(telling: Telling, item: Recommendation) -> DomainLine:
    plan = telling.plan
    if item.action == v.DEFER:
        parts = (_extras(telling, item), follow_up(plan, item) if plan.verdict else "")
    else:
        token, terms = str((item.action_detail or {}).get("reason_token")), TERMS[item.domain]
        signals = terms.because.get(item.action) or terms.because.get(token) or terms.shown
        parts = (sentence(telling.fresh(signals, at_most=2)), _extras(telling, item))
    detail = " ".join(filter(None, parts))
    return DomainLine(item.domain, f"{advice(plan, item)}.", detail, item.confidence)


def advice(plan: Plan, item: Recommendation) -> str:
    """The domain's final action, in the words that every view of the plan gives it."""
    words = ACTION_WORDS.get(item.action, item.action)
    if not plan.verdict:
        return words
    if item.domain in v.TRAINING_DOMAINS:
        return _training(plan, item, words)
    if item.domain == "sleep":
        return bedtime.advice(plan.tonight) or words
    if item.action == v.ESCALATE:
        return _ESCALATED.get(item.domain, words)
    return _food(plan, item, words) if item.domain == "nutrition" else words


def other_sport(plan: Plan) -> str | None:
    """As "riding", if the day has an endurance sport besides running that the person does."""
    does = plan.endurance and plan.readings.endurance_days_28d
    return ACTIVITIES[plan.endurance.sport] if plan.endurance and does else None


def allowed(plan: Plan) -> str:
    """The most that the day allows, in any sport."""
    if plan.verdict == "no_call":
        return "No call"
    planned = "As planned" if any(row.was_planned for row in plan.advice) else "Ready to train"
    return _ALLOWED.get(plan.allows or "", planned)


def _training(plan: Plan, item: Recommendation, words: str) -> str:
    has_voted = item.domain == "recovery" and plan.verdict != "no_call"
    if plan.verdict == "no_call" or (item.action == v.DEFER and not has_voted):
        return allowed(plan) if plan.verdict == "rest" else ACTION_WORDS[v.DEFER]
    if plan.verdict == "rest" or plan.allows == "less_work":
        return allowed(plan)
    if item.action == v.ESCALATE:
        return "Nothing hard until the alarm clears"
    is_held = item.action not in (v.PROCEED, v.RUN, v.DEFER) and plan.allows == "any"
    return words if item.action in _STRICTER or is_held else allowed(plan)


def _extras(telling: Telling, item: Recommendation) -> str:
    extras = EXTRAS.get(item.domain, ()) if telling.plan.verdict else ()
    return " ".join(filter(None, (extra(telling, item) for extra in extras)))


def _food(plan: Plan, item: Recommendation, words: str) -> str:
    if item.action == v.DEFER and "fast_weight_loss" in item.proposal.uncertainty:
        return "Eat more over the week"
    if item.action == v.MORE_PROTEIN and nearly_enough_protein(plan):
        words = "Nearly there: add a little protein"
    if (item.proposal.action_detail or {}).get("caveat") == "calorie_surplus_trend":
        words = "Go back to your targets today"
    needs_more = "protein_target_multiplier" in (item.action_detail or {})
    if not needs_more or plan.verdict != "go" or item.action == v.DEFER:
        return words
    if item.action == v.MORE_PROTEIN:
        return f"{words}, above all after today's session"
    return f"{words}, with extra protein for today's session"
